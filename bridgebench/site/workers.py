"""Runs jobs on every core. Not with `multiprocessing`, whose workers would run the caller's main script again."""

import gc
import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from threading import Thread
from typing import IO, Any, Generic, Self, TypeVar

Result = TypeVar("Result")

_MOST_WORKERS = 8
_JOBS_A_WORKER = 3
"""Fewer than this are done before a new process has started."""


class Workers(Generic[Result]):
    """Other processes start on the jobs at once; this one joins in at `finish`.

    A job that a worker fails at is repeated here, so that its error is raised here.
    """

    def __init__(self) -> None:
        self._waiting: deque[Callable[[], Result]] = deque()
        self._results: list[Result] = []
        self._workers: list[tuple[subprocess.Popen[bytes], Thread]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: Any) -> None:
        for worker, driver in self._workers:
            worker.kill()
            driver.join()
            worker.wait()

    def start(self, jobs: list[Callable[[], Result]]) -> None:
        """Add jobs that can be pickled."""
        self._waiting += jobs
        wanted = min((os.cpu_count() or 1) - 1, _MOST_WORKERS, len(self._waiting) // _JOBS_A_WORKER)
        program = f"import sys; sys.path[:] = {sys.path!a}; from {__name__} import serve; serve()"
        for _ in range(wanted - sum(driver.is_alive() for _, driver in self._workers)):
            pipe, command = subprocess.PIPE, [sys.executable, "-c", program]
            worker = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
            driver = Thread(target=self._drive, args=(worker.stdin, worker.stdout), daemon=True)
            driver.start()
            self._workers.append((worker, driver))

    def finish(self) -> list[Result]:
        """The results of all jobs, in no fixed order."""
        own = [job() for job in self._claimed()]
        for _, driver in self._workers:
            driver.join()
        return [*own, *self._results, *(job() for job in self._claimed())]

    def _claimed(self) -> Iterator[Callable[[], Result]]:
        with suppress(IndexError):
            while True:
                yield self._waiting.popleft()

    def _drive(self, requests: IO[bytes], answers: IO[bytes]) -> None:
        with suppress(OSError), requests, answers:
            for job in self._claimed():
                try:
                    requests.write(pickle.dumps(job))
                    requests.flush()
                    self._results.append(pickle.load(answers))
                except (OSError, EOFError, pickle.UnpicklingError):
                    self._waiting.append(job)
                    return


def serve() -> None:
    """Be a worker: answer each pickled job on stdin with its pickled result on stdout, until stdin ends."""
    gc.set_threshold(50_000)
    # Opened anew because PYTHONUNBUFFERED leaves stdout raw, where a write may be cut short.
    with os.fdopen(sys.stdin.fileno(), "rb") as requests, os.fdopen(sys.stdout.fileno(), "wb") as answers:
        while requests.peek(1):
            answers.write(pickle.dumps(pickle.load(requests)()))
            answers.flush()

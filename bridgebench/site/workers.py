"""Runs jobs on every core. Not with `multiprocessing`, whose workers would run the caller's main script again."""

import gc
import os
import pickle
import queue
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

_MOST_WORKERS = 8
_JOBS_A_WORKER = 3
"""Fewer than this are done before a new process has started."""


@contextmanager
def in_background(work: Callable[[Job], Result], jobs: Sequence[Job]) -> Iterator[list[Result]]:
    """Do the jobs during the block, and fill the list, in no fixed order, by its end.

    This process joins in once the block is done, and repeats any job that a worker fails at, so errors are raised here.
    """
    results: list[Result] = []
    waiting: queue.SimpleQueue[Job] = queue.SimpleQueue()
    for job in jobs:
        waiting.put(job)

    def claimed() -> Iterator[Job]:
        try:
            while True:
                yield waiting.get_nowait()
        except queue.Empty:
            return

    def drive(worker: subprocess.Popen[bytes]) -> None:
        assert worker.stdin and worker.stdout
        for job in claimed():
            try:
                worker.stdin.write(pickle.dumps((work, job)))
                worker.stdin.flush()
                results.append(pickle.load(worker.stdout))
            except (OSError, EOFError, pickle.UnpicklingError):
                waiting.put(job)
                return

    count = min((os.cpu_count() or 1) - 1, _MOST_WORKERS, len(jobs) // _JOBS_A_WORKER)
    program = f"import sys; sys.path[:] = {sys.path!a}; from {__name__} import serve; serve()"
    with ExitStack() as stack:
        threads = stack.enter_context(ThreadPoolExecutor(_MOST_WORKERS))
        drivers = []
        for _ in range(count):
            pipe = subprocess.PIPE
            worker = subprocess.Popen(
                [sys.executable, "-c", program], stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
            )
            drivers.append(threads.submit(drive, worker))
            stack.callback(_end, worker, drivers[-1].result)
        yield results
        results.extend([work(job) for job in claimed()])
        for driver in drivers:
            driver.result()
        results.extend([work(job) for job in claimed()])


def _end(worker: subprocess.Popen[bytes], wait_for_driver: Callable[[], Any]) -> None:
    worker.kill()
    wait_for_driver()
    worker.communicate()


def serve() -> None:
    """Be a worker: answer each pickled job on stdin with its pickled result on stdout, until stdin ends."""
    gc.set_threshold(50_000)
    while True:
        work, job = pickle.load(sys.stdin.buffer)
        sys.stdout.buffer.write(pickle.dumps(work(job)))
        sys.stdout.buffer.flush()

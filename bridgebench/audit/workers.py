"""Spreads a large journal's chunks over the cores, and gives back their lines in order.

Workers are plain subprocesses rather than `multiprocessing`'s, which would run the caller's main script again.
They only speed things up: this process scans too, and takes over whatever a worker does not deliver.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import suppress
from typing import IO, Self

from bridgebench.audit.scan import Chunk, Scanned, scan_chunk

BYTES_PER_PROCESS = 16 * 1024 * 1024
"""Less than this is scanned before a new process has started."""
MAX_PROCESSES = 8
_IN_FLIGHT = 3
_MOST_AHEAD = 48
"""Chunks that this process scans while it waits for a slow worker. Their lines have to be held in memory."""


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Scanner:
    """Scans chunks. Workers start on entry, so enter before importing anything heavy."""

    def __init__(self, chunks: list[Chunk]) -> None:
        self._chunks = chunks
        self._results: list[Future[bytes | list[Scanned] | None]] = [Future() for _ in chunks]
        self._claimed = 0
        self._claiming = threading.Lock()
        self._workers: list[tuple[subprocess.Popen[bytes], threading.Thread]] = []

    def __enter__(self) -> Self:
        total = sum(chunk.end - chunk.start for chunk in self._chunks)
        if total < 2 * BYTES_PER_PROCESS:
            return self
        # The worker imports what this process would, and nothing from a folder under audit.
        program = f"import sys; sys.path[:] = {sys.path!a}; from bridgebench.audit.scan import serve; serve()"
        for _ in range(min(_cores(), MAX_PROCESSES, total // BYTES_PER_PROCESS) - 1):
            with suppress(OSError):
                pipe = subprocess.PIPE
                worker = subprocess.Popen(
                    [sys.executable, "-c", program], stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
                )
                thread = threading.Thread(target=self._drive, args=(worker.stdin, worker.stdout), daemon=True)
                self._workers.append((worker, thread))
                thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        for worker, thread in self._workers:
            worker.kill()
            thread.join()
            worker.wait()

    def __iter__(self) -> Iterator[Scanned]:
        for number, chunk in enumerate(self._chunks):
            while not self._results[number].done() and (claimed := self._claim(number + _MOST_AHEAD)) is not None:
                self._results[claimed].set_result(scan_chunk(self._chunks[claimed]))
            result, self._results[number] = self._results[number].result(), Future()
            if isinstance(result, bytes):
                yield from pickle.loads(result)
            else:
                yield from scan_chunk(chunk) if result is None else result

    def _claim(self, before: int = sys.maxsize) -> int | None:
        with self._claiming:
            if self._claimed >= min(before, len(self._chunks)):
                return None
            self._claimed += 1
            return self._claimed - 1

    def _drive(self, requests: IO[bytes], answers: IO[bytes]) -> None:
        """Keep one worker busy."""
        sent: deque[int] = deque()
        with suppress(OSError), requests, answers:
            while True:
                while len(sent) < _IN_FLIGHT and (claimed := self._claim()) is not None:
                    sent.append(claimed)
                    requests.write(pickle.dumps(self._chunks[claimed]))
                requests.flush()
                length = int.from_bytes(answers.read(8)) if sent else 0
                if not length or len(answer := answers.read(length)) < length:
                    break
                self._results[sent.popleft()].set_result(answer)
        for number in sent:
            self._results[number].set_result(None)

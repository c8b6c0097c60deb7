"""Limits the calls that one server has at once, when it has shown that it needs a limit."""

import asyncio
import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager


class Gate:
    """Open wide until it is narrowed; then each success widens it a little."""

    def __init__(self) -> None:
        self._limit = math.inf
        self._inside = 0
        self._turn = asyncio.Lock()
        self._left = asyncio.Event()

    def narrow(self) -> None:
        """Admit half as many as were just inside."""
        self._limit = max(1, min(self._limit, self._inside / 2))

    def widen(self) -> None:
        """Admit one more for each full round of successes."""
        self._limit += 1 / self._limit

    @asynccontextmanager
    async def enter(self, *, alone: bool = False) -> AsyncIterator[None]:
        """Wait for room. A call that goes `alone` has the server to itself, so no queue can make it late."""
        async with self._turn:
            while self._inside + 1 > (1 if alone else self._limit):
                self._left.clear()
                await self._left.wait()
            if alone:
                yield
                return
            self._inside += 1
        try:
            yield
        finally:
            self._inside -= 1
            self._left.set()

"""Limits what a run spends while it finds out whether a fault is an outage."""

import asyncio

from bridgebench.gateway.servers import Server
from bridgebench.gateway.spool import CallKey


class Outages:
    """The calls that are in trouble."""

    def __init__(self) -> None:
        self._scouts: dict[Server, CallKey] = {}
        self._faltering: set[CallKey] = set()
        self._ended = asyncio.Event()

    async def scout_or_wait(self, server: Server, key: CallKey) -> None:
        """After a connection is dropped unanswered, one call retries for all: each attempt counts at its worst case."""
        scout = self._scouts.setdefault(server, key)
        while scout != key and self._scouts.get(server) == scout:
            await self._ended.wait()

    def falter(self, key: CallKey) -> None:
        """This call looks likely to stop the run."""
        self._faltering.add(key)

    async def until_steady(self) -> None:
        """Wait while a call falters, since nothing after it could be sealed."""
        while self._faltering:
            await self._ended.wait()

    def end(self, server: Server, key: CallKey) -> None:
        """A call is over, for better or worse."""
        self._faltering.discard(key)
        if self._scouts.get(server) == key:
            del self._scouts[server]
        self._ended.set()
        self._ended.clear()

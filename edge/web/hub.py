"""Carries events and states from the loop to web clients, without ever waiting for one."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import msgspec

from edge.events import Event, encode
from edge.outputs.live_state import LiveState

MOST_CLIENTS = 1000
_MOST_BEHIND = 500


class Hub:
    def __init__(self, board: LiveState) -> None:
        self._board = board
        self._loop: asyncio.AbstractEventLoop | None = None
        self._clients: dict[str, set[asyncio.Queue[bytes]]] = {"events": set(), "state": set()}
        board.watch(self._state_changed)

    def attach(self, loop: asyncio.AbstractEventLoop | None) -> None:
        self._loop = loop

    def send(self, event: Event) -> None:
        if self._clients["events"]:
            self._post("events", encode(event))

    def _state_changed(self) -> None:
        if self._clients["state"]:
            self._post("state", msgspec.json.encode(self._board.state))

    def _post(self, channel: str, body: bytes) -> None:
        if loop := self._loop:
            with suppress(RuntimeError):
                loop.call_soon_threadsafe(self._spread, channel, body)

    def _spread(self, channel: str, body: bytes) -> None:
        """A slow client gets only the newest state. One far behind on events is cut off by an empty one."""
        for queue in self._clients[channel]:
            if channel == "state" and not queue.empty():
                queue.get_nowait()
            if queue.qsize() <= _MOST_BEHIND:
                queue.put_nowait(body if queue.qsize() < _MOST_BEHIND else b"")

    def is_full(self) -> bool:
        return sum(map(len, self._clients.values())) >= MOST_CLIENTS

    @contextmanager
    def listening(self, channel: str) -> Iterator[asyncio.Queue[bytes]]:
        queue: asyncio.Queue[bytes] = asyncio.Queue()
        self._clients[channel].add(queue)
        if channel == "state":
            queue.put_nowait(msgspec.json.encode(self._board.state))
        try:
            yield queue
        finally:
            self._clients[channel].discard(queue)

"""Viewers' reactions: how often each may send one, and whom it is for."""

import time

import msgspec
from aiohttp import web

from edge.commands import React
from edge.web.backend import Backend
from edge.web.guard import refusal, reply
from edge.web.lately_shown import LatelyShown

_PER_S, _BURST, _MOST_SENDERS = 2, 6, 10_000
_MOST_BYTES = 2048


class ReactionsApi:
    def __init__(self, backend: Backend, lately_shown: LatelyShown) -> None:
        self._backend, self._lately_shown = backend, lately_shown
        self._rested_s: dict[str | None, float] = {}

    def routes(self) -> list[web.RouteDef]:
        return [web.post("/api/react", self._react)]

    def _admits(self, sender: str | None) -> bool:
        now_s = time.monotonic()
        rested_s = max(self._rested_s.pop(sender, 0), now_s)
        is_allowed = rested_s - now_s < _BURST / _PER_S
        self._rested_s[sender] = rested_s + 1 / _PER_S if is_allowed else rested_s
        if len(self._rested_s) > _MOST_SENDERS:
            del self._rested_s[next(iter(self._rested_s))]
        return is_allowed

    async def _react(self, request: web.Request) -> web.Response:
        if not self._admits(request.remote):
            return refusal(429, "too many reactions: wait a moment")
        if (request.content_length or 0) > _MOST_BYTES:
            return refusal(413, "that is too long for a reaction")
        asked = msgspec.json.decode(await request.read(), type=React)
        card = self._lately_shown.meant_by(asked)
        counted = React(asked.emoji, card.name, card.team, card.number) if card else React(asked.emoji)
        self._backend.react(counted)
        return reply(counted)

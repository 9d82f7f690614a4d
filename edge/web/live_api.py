"""What is on now and what has happened; commands and reactions; health and metrics."""

import asyncio
import time
from collections.abc import Iterator

import msgspec
from aiohttp import web
from prometheus_client import CollectorRegistry, generate_latest
from prometheus_client.core import GaugeMetricFamily

from edge.commands import React, parse_command
from edge.errors import InputError
from edge.events import event_types
from edge.journal import store
from edge.journal.matches import history
from edge.media import Effort
from edge.web.hub import Hub
from edge.web.server import Site

_MOST_HISTORY = 20_000
_KEEP_ALIVE_S, _HUNG_S = 10, 5
_REACTIONS_PER_S, _REACTION_BURST, _MOST_SENDERS = 2, 6, 10_000


def reply(value: object, status: int = 200) -> web.Response:
    return web.Response(body=msgspec.json.encode(value), status=status, content_type="application/json")


class LiveApi:
    def __init__(self, site: Site, hub: Hub) -> None:
        self._site, self._hub, self._board = site, hub, site.board
        self._rested_s: dict[str | None, float] = {}
        self._registry = CollectorRegistry()
        self._registry.register(self)  # type: ignore[arg-type]

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/api/state", self._state),
            web.get("/api/events", self._events),
            web.get("/api/stats", self._stats),
            web.post("/api/command", self._command),
            web.post("/api/react", self._react),
            web.get("/metrics", self._metrics),
            web.get("/healthz", self._health),
        ]

    async def _state(self, request: web.Request) -> web.StreamResponse:
        return await self._stream(request, "state") if _wants_stream(request) else reply(self._board.state)

    async def _events(self, request: web.Request) -> web.StreamResponse:
        if _wants_stream(request):
            return await self._stream(request, "events")
        limit = request.query.get("limit", "1000")
        if not (limit.isdecimal() and len(limit) < 9 and int(limit) <= _MOST_HISTORY):
            raise InputError(f"limit must be a number up to {_MOST_HISTORY}")
        path, types = self._site.settings.data_folder / store.FILE_NAME, request.query.get("type")
        bodies = await asyncio.to_thread(
            history, path, self._board.record_keys, event_types(types), int(limit)
        )
        return web.Response(text=f"[{','.join(bodies)}]", content_type="application/json")

    async def _stream(self, request: web.Request, channel: str) -> web.StreamResponse:
        if self._hub.is_full():
            return reply({"error": "too many clients are connected"}, 503)
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        with self._hub.listening(channel) as queue:
            await response.prepare(request)
            await response.write(b"retry: 1000\n\n")
            while True:
                try:
                    body = await asyncio.wait_for(queue.get(), _KEEP_ALIVE_S)
                except asyncio.TimeoutError:
                    await response.write(b":\n\n")
                    continue
                if not body:
                    return response
                await response.write(b"data: " + body + b"\n\n")

    async def _stats(self, request: web.Request) -> web.Response:
        return reply(
            {"device": self._site.settings.device_name, "run": self._board.run, **self._board.figures}
        )

    async def _command(self, request: web.Request) -> web.Response:
        await asyncio.to_thread(self._site.desk.obey, parse_command(await request.read()))
        return reply({})

    async def _react(self, request: web.Request) -> web.Response:
        now_s = time.monotonic()
        rested_s = max(self._rested_s.pop(request.remote, 0), now_s)
        allowed = rested_s - now_s < _REACTION_BURST / _REACTIONS_PER_S
        self._rested_s[request.remote] = rested_s + allowed / _REACTIONS_PER_S
        if len(self._rested_s) > _MOST_SENDERS:
            del self._rested_s[next(iter(self._rested_s))]
        if not allowed:
            return reply({"error": "too many reactions: wait a moment"}, 429)
        reaction = msgspec.json.decode(await request.clone(client_max_size=1024).read(), type=React)
        # Viewers choose among the names shown; they cannot put words of their own on a screen.
        is_shown = any(card.name == reaction.player for card in self._board.state.cards)
        self._site.post(React(reaction.emoji, reaction.player if is_shown else None))
        return reply({})

    async def _health(self, request: web.Request) -> web.Response:
        is_running = time.monotonic() - self._board.ticked_s < _HUNG_S
        return reply({"ok": is_running, "inputs": self._board.state.inputs}, 200 if is_running else 503)

    async def _metrics(self, request: web.Request) -> web.Response:
        return web.Response(body=generate_latest(self._registry), content_type="text/plain", charset="utf-8")

    def collect(self) -> Iterator[GaugeMetricFamily]:
        state, figures = self._board.state, dict(self._board.figures)
        figures["effort"] = Effort[figures.get("effort", "full").upper()]
        figures |= {"excitement": state.excitement, "players": len(state.players)}
        for name, value in figures.items():
            if value is not None:
                yield GaugeMetricFamily(f"touchline_{name}", name.replace("_", " "), value=float(value))
        inputs = GaugeMetricFamily("touchline_input_up", "whether an input is up", labels=["input"])
        for name, condition in state.inputs.items():
            inputs.add_metric([name], condition == "up")
        yield inputs


def _wants_stream(request: web.Request) -> bool:
    return "text/event-stream" in request.headers.get("Accept", "") or "live" in request.query

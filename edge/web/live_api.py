"""What is on now and what has happened; commands; health and metrics."""

import asyncio
from collections.abc import Iterator

from aiohttp import web
from prometheus_client import CollectorRegistry, generate_latest
from prometheus_client.core import GaugeMetricFamily

from edge.commands import Correct, parse_command
from edge.errors import InputError
from edge.events import event_classes, event_types
from edge.journal import store
from edge.journal.matches import history
from edge.match.rosters.teams import find_team
from edge.media import Effort
from edge.web.backend import Backend
from edge.web.guard import reply
from edge.web.streams import Streams, wants_stream

_MOST_HISTORY = 20_000
_HUNG_S = 5


class LiveApi:
    def __init__(self, backend: Backend, streams: Streams) -> None:
        self._backend, self._live, self._streams = backend, backend.live, streams
        self._registry = CollectorRegistry()
        self._registry.register(self)  # type: ignore[arg-type]

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/api/state", self._state),
            web.get("/api/events", self._events),
            web.get("/api/stats", self._stats),
            web.post("/api/command", self._command),
            web.get("/metrics", self._metrics),
            web.get("/healthz", self._health),
        ]

    async def _state(self, request: web.Request) -> web.StreamResponse:
        if wants_stream(request):
            return await self._streams.server_sent(request, {"state"})
        return reply(self._live.state)

    async def _events(self, request: web.Request) -> web.StreamResponse:
        types = event_types(request.query.get("type") or event_classes())
        if wants_stream(request):
            return await self._streams.server_sent(request, {f"event/{name}" for name in types})
        limit = request.query.get("limit", "1000")
        if not (limit.isdecimal() and len(limit) < 9 and int(limit) <= _MOST_HISTORY):
            raise InputError(f"limit must be a number up to {_MOST_HISTORY}")
        path = self._backend.settings.data_folder / store.FILE_NAME
        bodies = await asyncio.to_thread(history, path, self._live.record_keys, types, int(limit))
        return web.Response(text=f"[{','.join(bodies)}]", content_type="application/json")

    async def _stats(self, request: web.Request) -> web.Response:
        return reply(self._backend.stats)

    async def _command(self, request: web.Request) -> web.Response:
        command = parse_command(await request.read())
        if isinstance(command, Correct):
            command.team = self._team_of(command)
        await asyncio.to_thread(self._backend.editor.obey, command)
        return reply({})

    def _team_of(self, command: Correct) -> str:
        """As the loop names it. The loop cannot answer, so a correction to nobody is refused here."""
        teams = self._live.lineup.teams
        team = find_team(command.team, teams) or next((team for team in teams if not team.name), None)
        if not team or not team.wearer(command.number):
            raise InputError(f"today's teams have no number {command.number} of {command.team}")
        return team.name

    async def _health(self, request: web.Request) -> web.Response:
        is_running = self._backend.since_tick_s < _HUNG_S
        return reply({"ok": is_running, "inputs": self._live.state.inputs}, 200 if is_running else 503)

    async def _metrics(self, request: web.Request) -> web.Response:
        return web.Response(body=generate_latest(self._registry), content_type="text/plain", charset="utf-8")

    def collect(self) -> Iterator[GaugeMetricFamily]:
        state, figures = self._live.state, dict(self._live.figures)
        figures["effort"] = Effort[figures.get("effort", "full").upper()]
        figures |= {"excitement": state.excitement, "players": len(state.players)}
        for name, value in figures.items():
            if value is not None:
                yield GaugeMetricFamily(f"touchline_{name}", name.replace("_", " "), value=float(value))
        inputs = GaugeMetricFamily("touchline_input_up", "whether an input is up", labels=["input"])
        for name, condition in state.inputs.items():
            inputs.add_metric([name], condition == "up")
        yield inputs

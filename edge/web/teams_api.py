"""The guide and the rosters over REST."""

import asyncio
from collections.abc import Callable
from datetime import datetime, timezone
from typing import Annotated, Literal

import msgspec
from aiohttp import web
from msgspec import Meta, Struct

from edge.commands import Text
from edge.errors import InputError
from edge.events import Box
from edge.match.guide.fixtures import teams_in
from edge.match.guide.xmltv import local_copy, read_schedule
from edge.match.rosters.library import ImportMode, LibraryContents, WouldRemoveMost, named
from edge.match.rosters.roster import parse_roster
from edge.match.rosters.squad_edits import with_kit, with_player
from edge.match.rosters.teams import Team
from edge.text import parse_when
from edge.vision.kits import colour_of
from edge.web.backend import Backend
from edge.web.guard import refusal, reply
from edge.web.publisher import Publisher

_Share = Annotated[float, Meta(ge=0, le=1)]
_PATCH = 0.012


class _Today(Struct):
    teams: Annotated[list[Text], Meta(max_length=2)]


class _Wearer(Struct):
    name: Annotated[str, Meta(max_length=100)]
    was: Text | None = None


class _Kit(Struct):
    """A colour as typed, or a point of the live picture to take it from."""

    kit: Literal["home", "away", "goalkeeper"] = "home"
    colour: Text = ""
    point: tuple[_Share, _Share] | None = None


class _Upload(Struct):
    file: Text = "Team.csv"
    mode: ImportMode | None = None
    preview: str = "0"


class TeamsApi:
    def __init__(self, backend: Backend, publisher: Publisher) -> None:
        self._backend, self._editor, self._publisher = backend, backend.editor, publisher

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/api/programme", self._programme),
            web.get("/api/teams", self._teams),
            web.post("/api/teams", self._upload),
            web.post("/api/teams/undo", self._undo),
            web.put("/api/today", self._pick),
            web.get("/api/teams/{team}", self._team),
            web.put("/api/teams/{team}/players/{number}", self._set_player),
            web.put("/api/teams/{team}/kit", self._set_kit),
        ]

    async def _programme(self, request: web.Request) -> web.Response:
        settings, schedule = self._backend.settings, self._backend.schedule()
        if not settings.guide.source:
            raise InputError("this box has no guide. Start it with --guide")
        # A plus sign that nobody escaped arrives as a space.
        at = request.query.get("at", "")
        when = parse_when(at[:16] + at[16:].replace(" ", "+")) if at else datetime.now(timezone.utc)
        if (channel := request.query.get("channel", settings.guide.channel)) != settings.guide.channel:
            guide = await asyncio.to_thread(local_copy, settings.guide.source, settings.data_folder)
            schedule = await asyncio.to_thread(read_schedule, guide, channel, settings.guide.timezone)
        if not (listing := schedule.at(when)):
            return refusal(404, "the guide lists nothing then")
        teams = teams_in(listing, self._editor.rosters.library)
        return reply({"title": listing.title, "start": listing.start, "stop": listing.stop, "teams": teams})

    async def _teams(self, request: web.Request, **more: object) -> web.Response:
        self._publisher.refresh()
        return reply(self._backend.teams | more)

    async def _team(self, request: web.Request) -> web.Response:
        teams = [*self._editor.today(self._backend.live.record), *self._editor.known_teams()]
        each_once = {team.name: team for team in reversed(teams)}
        try:
            return reply(LibraryContents(teams=list(each_once.values())).team(request.match_info["team"]))
        except InputError as error:
            return refusal(404, str(error))

    async def _upload(self, request: web.Request) -> web.Response:
        options = msgspec.convert(dict(request.query), _Upload)
        sheet = await asyncio.to_thread(parse_roster, await request.read(), options.file)
        teams, record = named(sheet.teams, options.file), self._backend.live.record
        if options.preview.lower() not in ("0", "false", "no"):
            planned = await asyncio.to_thread(self._editor.preview_sheet, record, teams, options.mode)
            return reply({"teams": teams, "warnings": sheet.warnings, **msgspec.structs.asdict(planned)})
        try:
            done = await asyncio.to_thread(self._editor.import_sheet, record, teams, options.mode)
        except WouldRemoveMost as error:
            raise InputError(f"{error.problem}. Say mode=add to add its players, or mode=replace") from None
        return await self._teams(request, warnings=sheet.warnings, changes=done.changes)

    async def _undo(self, request: web.Request) -> web.Response:
        await asyncio.to_thread(self._editor.undo)
        return await self._teams(request)

    async def _pick(self, request: web.Request) -> web.Response:
        today = msgspec.json.decode(await request.read(), type=_Today)
        await asyncio.to_thread(self._editor.pick, today.teams)
        return await self._teams(request)

    async def _amend(self, request: web.Request, what: str, change: Callable[[Team], Team]) -> web.Response:
        record = self._backend.live.record
        await asyncio.to_thread(self._editor.amend, record, request.match_info["team"], what, change)
        return await self._teams(request)

    async def _set_player(self, request: web.Request) -> web.Response:
        wearer = msgspec.json.decode(await request.read(), type=_Wearer)
        number, name = request.match_info["number"], " ".join(wearer.name.split())
        return await self._amend(request, "player", lambda team: with_player(team, number, name, wearer.was))

    async def _set_kit(self, request: web.Request) -> web.Response:
        kit = msgspec.json.decode(await request.read(), type=_Kit)
        if kit.point:
            if not (shot := self._backend.live.shot):
                raise InputError("there is no picture to take a colour from")
            patch: Box = (kit.point[0] - _PATCH / 2, kit.point[1] - _PATCH / 2, _PATCH, _PATCH)
            kit.colour = colour_of(shot.frame.picture.sample(8, 8, patch))
        return await self._amend(request, "kit", lambda team: with_kit(team, kit.kit, kit.colour))

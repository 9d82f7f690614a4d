"""The guide and the rosters over REST."""

import asyncio
from datetime import datetime, timezone
from typing import Annotated, Literal

import msgspec
from aiohttp import web

from edge.commands import Text
from edge.errors import InputError
from edge.events import Box
from edge.match.guide.fixtures import teams_in
from edge.match.guide.xmltv import local_copy, read_schedule
from edge.match.rosters.library import LibraryContents, named
from edge.text import parse_when
from edge.vision.kits import colour_of
from edge.web.live_api import reply
from edge.web.server import Site

_Share = Annotated[float, msgspec.Meta(ge=0, le=1)]
_PATCH = 0.012


class _Today(msgspec.Struct):
    teams: Annotated[list[Text], msgspec.Meta(max_length=2)]


class _Wearer(msgspec.Struct):
    name: Annotated[str, msgspec.Meta(max_length=100)]


class _Kit(msgspec.Struct):
    """A colour as typed, or a point of the live picture to take it from."""

    kit: Literal["home", "away", "goalkeeper"] = "home"
    colour: Text = ""
    point: tuple[_Share, _Share] | None = None


class MatchApi:
    def __init__(self, site: Site) -> None:
        self._site, self._desk = site, site.desk

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/api/programme", self._programme),
            web.get("/api/teams", self._teams),
            web.post("/api/teams", self._upload),
            web.put("/api/today", self._pick),
            web.get("/api/teams/{team}", self._team),
            web.put("/api/teams/{team}/players/{number}", self._set_player),
            web.put("/api/teams/{team}/kit", self._set_kit),
        ]

    async def _programme(self, request: web.Request) -> web.Response:
        settings, schedule = self._site.settings, self._site.schedule()
        if not settings.guide.source:
            raise InputError("this box has no guide. Start it with --guide")
        # A plus sign that nobody escaped arrives as a space.
        at = request.query.get("at", "")
        when = parse_when(at[:16] + at[16:].replace(" ", "+")) if at else datetime.now(timezone.utc)
        if (channel := request.query.get("channel", settings.guide.channel)) != settings.guide.channel:
            guide = await asyncio.to_thread(local_copy, settings.guide.source, settings.data_folder)
            schedule = await asyncio.to_thread(read_schedule, guide, channel, settings.guide.timezone)
        if not (listing := schedule.at(when)):
            return reply({"error": "the guide lists nothing then"}, 404)
        teams = teams_in(listing, self._desk.rosters.library)
        return reply({"title": listing.title, "start": listing.start, "stop": listing.stop, "teams": teams})

    async def _teams(self, request: web.Request) -> web.Response:
        rosters = self._desk.rosters
        today = rosters.picked or named(rosters.sheet, "Team")
        return reply({"today": today, "library": [team.name for team in rosters.library]})

    async def _team(self, request: web.Request) -> web.Response:
        rosters = self._desk.rosters
        teams = [*rosters.picked, *named(rosters.sheet, "Team"), *rosters.library]
        try:
            return reply(LibraryContents(teams=teams).team(request.match_info["team"]))
        except InputError as error:
            return reply({"error": str(error)}, 404)

    async def _upload(self, request: web.Request) -> web.Response:
        await asyncio.to_thread(
            self._desk.upload, await request.read(), request.query.get("file", "Team.csv")
        )
        return await self._teams(request)

    async def _pick(self, request: web.Request) -> web.Response:
        today = msgspec.json.decode(await request.read(), type=_Today)
        await asyncio.to_thread(self._desk.pick, today.teams)
        return await self._teams(request)

    async def _set_player(self, request: web.Request) -> web.Response:
        name, path = msgspec.json.decode(await request.read(), type=_Wearer).name, request.match_info
        await asyncio.to_thread(self._desk.set_player, path["team"], path["number"], " ".join(name.split()))
        return await self._teams(request)

    async def _set_kit(self, request: web.Request) -> web.Response:
        kit = msgspec.json.decode(await request.read(), type=_Kit)
        if kit.point:
            if not (shot := self._site.board.shot):
                raise InputError("there is no picture to take a colour from")
            patch: Box = (kit.point[0] - _PATCH / 2, kit.point[1] - _PATCH / 2, _PATCH, _PATCH)
            kit.colour = colour_of(shot.frame.picture.sample(8, 8, patch))
        await asyncio.to_thread(self._desk.set_kit, request.match_info["team"], kit.kit, kit.colour)
        return await self._teams(request)

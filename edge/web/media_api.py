"""The live preview, highlight clips and the reel."""

import asyncio
from pathlib import Path

import av
from aiohttp import web

from edge.errors import InputError
from edge.export.job import make_reel
from edge.export.records import Record
from edge.journal import store
from edge.journal.matches import read_match
from edge.media import ShotFrame
from edge.outputs.recorder import as_jpeg
from edge.web.live_api import reply
from edge.web.server import Site

_PREVIEW_SIZE = (960, 540)
_REEL_TYPES = ("highlight", "goal", "score", "retract", "correction")


class MediaApi:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._preview: tuple[ShotFrame, bytes] | None = None
        self._making_reel = asyncio.Lock()
        self._reel_made_from: object = None

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/api/preview.jpg", self._show_preview),
            web.get(r"/api/clips/{name:highlight-[0-9a-f]+-\d+\.mp4}", self._clip),
            web.get("/api/reel.mp4", self._reel),
        ]

    async def _show_preview(self, request: web.Request) -> web.Response:
        """Made on request from a frame that analysis chose, once for all who ask."""
        shot = self._site.board.shot
        try:
            if shot and (not self._preview or self._preview[0] is not shot):
                self._preview = shot, await asyncio.to_thread(as_jpeg, shot.frame.picture, _PREVIEW_SIZE)
        except av.FFmpegError:
            self._preview = None
        if not self._preview:
            return reply({"error": "there is no picture yet"}, 404)
        return web.Response(body=self._preview[1], content_type="image/jpeg")

    async def _clip(self, request: web.Request) -> web.FileResponse:
        if not (folder := self._site.settings.clips.folder):
            raise InputError("this box keeps no clips. Start it with --clips")
        return web.FileResponse(Path(folder, request.match_info["name"]))

    async def _reel(self, request: web.Request) -> web.FileResponse:
        path = self._site.settings.data_folder / "reel.mp4"
        await asyncio.shield(self._make_reel(path))
        return web.FileResponse(path, headers={"Content-Disposition": 'attachment; filename="reel.mp4"'})

    async def _make_reel(self, path: Path) -> None:
        async with self._making_reel:
            journal = path.with_name(store.FILE_NAME)
            match, events = await asyncio.to_thread(read_match, journal, key=self._site.board.record_keys[0])
            made_from = match.id, [event.id for event in events if event.type in _REEL_TYPES]
            if made_from != self._reel_made_from:
                await asyncio.to_thread(make_reel, Record(journal, events, match), path, self._site.settings)
                self._reel_made_from = made_from

"""The live preview, highlight clips and the reel."""

import asyncio
from pathlib import Path

import av
from aiohttp import web

from edge.errors import InputError
from edge.events import Correction, Goal, Highlight, Retract, Score
from edge.journal import store
from edge.journal.matches import read_match
from edge.media import ShotFrame
from edge.outputs.recorder import as_jpeg
from edge.web.backend import Backend
from edge.web.guard import refusal

_PREVIEW_SIZE = (960, 540)
_IN_A_REEL = (Highlight, Goal, Score, Retract, Correction)


class MediaApi:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._preview: tuple[ShotFrame, bytes] | None = None
        self._making_reel = asyncio.Lock()
        self._reel_made_from: object = None

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/api/preview.jpg", self._show_preview),
            web.get(r"/api/clips/{name:highlight-[^/]+\.mp4}", self._clip),
            web.get("/api/reel.mp4", self._reel),
        ]

    async def _show_preview(self, request: web.Request) -> web.Response:
        """Made on request from a frame that analysis chose, once for all who ask."""
        shot = self._backend.live.shot
        try:
            if shot and (not self._preview or self._preview[0] is not shot):
                self._preview = shot, await asyncio.to_thread(as_jpeg, shot.frame.picture, _PREVIEW_SIZE)
        except av.FFmpegError:
            self._preview = None
        if not self._preview:
            return refusal(404, "there is no picture yet")
        shown, jpeg = self._preview
        return web.Response(
            body=jpeg, content_type="image/jpeg", headers={"X-Media-Time": str(shown.frame.t)}
        )

    async def _clip(self, request: web.Request) -> web.FileResponse:
        if not (folder := self._backend.settings.clips.folder):
            raise InputError("this box keeps no clips. Start it with --clips")
        if Path(name := request.match_info["name"]).name != name:
            raise InputError("that is not the name of a clip")
        return web.FileResponse(Path(folder, name))

    async def _reel(self, request: web.Request) -> web.FileResponse:
        path = self._backend.settings.data_folder / "reel.mp4"
        await asyncio.shield(self._make_reel(path))
        return web.FileResponse(path, headers={"Content-Disposition": 'attachment; filename="reel.mp4"'})

    async def _make_reel(self, path: Path) -> None:
        async with self._making_reel:
            await asyncio.to_thread(self._write_reel, path)

    def _write_reel(self, path: Path) -> None:
        from edge.export.job import make_reel
        from edge.export.records import Record

        journal = path.with_name(store.FILE_NAME)
        match, events = read_match(journal, key=self._backend.live.record_keys[0])
        made_from = match.id, [event.id for event in events if isinstance(event, _IN_A_REEL)]
        if made_from != self._reel_made_from or not path.exists():
            make_reel(Record(journal, events, match), path, self._backend.settings)
            self._reel_made_from = made_from

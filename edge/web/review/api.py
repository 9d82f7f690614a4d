"""The review page's API. All its work is done on threads, so that the video never waits for an edit."""

import asyncio
import math
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

import msgspec
from aiohttp import web

from edge.config import Settings
from edge.errors import InputError
from edge.web.guard import reply
from edge.web.review.actions import AnyAction, events_for
from edge.web.review.downloads import Download
from edge.web.review.matches import Matches
from edge.web.review.video import plays_as_it_is, prepare, transcoded
from edge.web.review.view import view_of

_MOST_STREAMS = 6
_CHUNK_BYTES = 2**20
_MATCH = r"/api/matches/{key:\d{1,9}}"


def _key(request: web.Request) -> int:
    return int(request.match_info["key"])


class ReviewApi:
    def __init__(self, matches: Matches, settings: Settings) -> None:
        self._matches, self._settings = matches, settings
        self._streams = 0
        self._exporter = ThreadPoolExecutor(1, "export")
        self._share_done = 0.0

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/api/matches", self._list),
            web.get(_MATCH, self._show),
            web.post(f"{_MATCH}/edits", self._edit),
            web.get(f"{_MATCH}/video", self._video),
            web.get(f"{_MATCH}/stream", self._stream),
            web.post(f"{_MATCH}/export", self._export),
            web.get("/api/progress", self._progress),
        ]

    async def _list(self, request: web.Request) -> web.Response:
        return reply(
            {"first": self._matches.first_key, "all": await asyncio.to_thread(self._matches.choices)}
        )

    async def _show(self, request: web.Request) -> web.Response:
        timeline = await asyncio.to_thread(self._matches.read, _key(request))
        view = await asyncio.to_thread(view_of, timeline)
        threading.Thread(target=prepare, args=(timeline.footage, self._settings.source), daemon=True).start()
        return reply(view)

    async def _edit(self, request: web.Request) -> web.Response:
        action = msgspec.json.decode(await request.read(), type=AnyAction)
        edit = partial(self._matches.edit, _key(request), partial(events_for, action))
        return reply(await asyncio.to_thread(lambda: view_of(edit())))

    async def _video(self, request: web.Request) -> web.FileResponse:
        footage = (await asyncio.to_thread(self._matches.as_last_read, _key(request))).footage
        if not await asyncio.to_thread(plays_as_it_is, footage):
            raise InputError("browsers cannot play this recording as it is. Ask for its stream")
        return web.FileResponse(footage.playable[0].path)

    async def _stream(self, request: web.Request) -> web.StreamResponse:
        from_t = msgspec.convert(request.query.get("from", "0"), float, strict=False)
        if not math.isfinite(from_t):
            raise InputError("`from` must be a time in seconds")
        footage = (await asyncio.to_thread(self._matches.as_last_read, _key(request))).footage
        if self._streams >= _MOST_STREAMS:
            return reply({"error": f"{_MOST_STREAMS} pages are playing already. Close one"}, 429)
        chunks, thread = transcoded(footage, from_t, self._settings.source), ThreadPoolExecutor(1, "stream")
        response = web.StreamResponse(headers={"Content-Type": "video/mp4"})
        self._streams += 1
        try:
            while (chunk := await asyncio.wrap_future(thread.submit(next, chunks, None))) is not None:
                await response.prepare(request)
                await response.write(chunk)
        finally:
            self._streams -= 1
            thread.submit(chunks.close)
            thread.shutdown(wait=False)
        return response

    async def _export(self, request: web.Request) -> web.StreamResponse:
        """One at a time. It stops, and its files go, when the page stops waiting."""
        download = msgspec.json.decode(await request.read(), type=Download)
        timeline = await asyncio.to_thread(self._matches.read, _key(request))
        abandoned, folder = threading.Event(), TemporaryDirectory(prefix="touchline-")

        def progress(share: float) -> None:
            self._share_done = share
            if abandoned.is_set():
                raise InputError("the export was abandoned")

        self._share_done = 0.0
        job = self._exporter.submit(download.write, timeline, self._settings, Path(folder.name), progress)
        try:
            return await _send(request, await asyncio.wrap_future(job))
        finally:
            abandoned.set()
            job.add_done_callback(lambda _: folder.cleanup())

    async def _progress(self, request: web.Request) -> web.Response:
        return reply(round(self._share_done, 3))


async def _send(request: web.Request, path: Path) -> web.StreamResponse:
    """Before the handler returns, unlike a FileResponse, so that the file can then be deleted."""
    disposition = f"attachment; filename*=UTF-8''{quote(path.name)}"
    response = web.StreamResponse(headers={"Content-Disposition": disposition})
    response.content_length = path.stat().st_size
    await response.prepare(request)
    with path.open("rb") as file:
        while chunk := file.read(_CHUNK_BYTES):
            await response.write(chunk)
    return response

"""The web application of a live run."""

import time

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from edge.web.access import Tokens
from edge.web.backend import Backend
from edge.web.guard import STATIC, guarded_app, refusal
from edge.web.links_api import LinksApi
from edge.web.live_api import LiveApi
from edge.web.media_api import MediaApi
from edge.web.publisher import Publisher
from edge.web.reactions_api import ReactionsApi
from edge.web.streams import Streams
from edge.web.teams_api import TeamsApi

_PAGES = {
    "/": STATIC / "dashboard.html",
    "/overlay": STATIC / "overlay.html",
    "/watch": STATIC / "watch.html",
}
_FOR_VIEWERS = ("/watch", "/overlay", "/api/state", "/api/socket", "/api/react")


@web.middleware
async def _in_time_or_not_at_all(request: web.Request, handler: Handler) -> web.StreamResponse:
    """A page that has said that a request failed must be sure that it will not take effect later."""
    if "deadline" in request.query:
        deadline_s = msgspec.convert(request.query["deadline"], float, strict=False)
        await request.read()
        if time.monotonic() > deadline_s:
            return refusal(409, "it reached the box too late")
    return await handler(request)


@web.middleware
async def _leave_no_idle_connection(request: web.Request, handler: Handler) -> web.StreamResponse:
    """One may die unnoticed as Wi-Fi fades, and would swallow the browser's next command."""
    response = await handler(request)
    response.force_close()
    return response


def make_app(backend: Backend, publisher: Publisher, tokens: Tokens | None) -> web.Application:
    app = guarded_app(tokens, _PAGES, _FOR_VIEWERS)
    app.middlewares.insert(0, _leave_no_idle_connection)
    app.middlewares.append(_in_time_or_not_at_all)
    streams = Streams(publisher, tokens)
    for api in (
        streams,
        LiveApi(backend, streams),
        ReactionsApi(backend, publisher.lately_shown),
        TeamsApi(backend, publisher),
        MediaApi(backend),
        LinksApi(tokens),
    ):
        app.add_routes(api.routes())
    return app

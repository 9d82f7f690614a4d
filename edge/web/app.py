"""The web application of a live run."""

from aiohttp import web

from edge.web.access import Tokens
from edge.web.guard import STATIC, guarded_app
from edge.web.hub import Hub
from edge.web.live_api import LiveApi
from edge.web.match_api import MatchApi
from edge.web.media_api import MediaApi
from edge.web.server import Site

_PAGES = {
    "/": STATIC / "dashboard.html",
    "/overlay": STATIC / "overlay.html",
    "/watch": STATIC / "watch.html",
}
_FOR_VIEWERS = ("/watch", "/overlay", "/api/state", "/api/react")


def make_app(site: Site, hub: Hub, tokens: Tokens | None) -> web.Application:
    app = guarded_app(tokens, _PAGES, _FOR_VIEWERS)
    app.add_routes([*LiveApi(site, hub).routes(), *MatchApi(site).routes(), *MediaApi(site).routes()])
    return app

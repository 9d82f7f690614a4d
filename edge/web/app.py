"""The web application: its pages, and the guard that every request passes."""

import secrets
from functools import partial
from pathlib import Path

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from edge.errors import InputError
from edge.match.rosters.roster import LIMIT_MB
from edge.web.access import Tokens, is_loopback
from edge.web.hub import Hub
from edge.web.live_api import LiveApi
from edge.web.match_api import MatchApi
from edge.web.media_api import MediaApi
from edge.web.server import Site

_STATIC = Path(__file__).parent / "static"
_PAGES = {"/": "dashboard.html", "/overlay": "overlay.html", "/watch": "watch.html"}
_FOR_VIEWERS = ("/watch", "/overlay", "/api/state", "/api/react")
_POLICY = "default-src 'self'; img-src 'self' blob: data:; base-uri 'none'; form-action 'none'"


def _refusal(request: web.Request, tokens: Tokens | None) -> tuple[int, str] | None:
    if request.path.startswith("/static/"):
        return None
    origin = request.headers.get("Origin")
    is_foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
    if (origin and origin.partition("://")[2] != request.host) or (is_foreign and request.path not in _PAGES):
        return 403, "other sites' pages may not use this box"
    if not tokens:
        # A name that somebody has pointed at 127.0.0.1 would otherwise count as this site.
        return None if is_loopback(request.url.host or "") else (403, "use the address 127.0.0.1")
    given = request.query.get("token") or request.headers.get("Authorization", "").removeprefix("Bearer ")
    is_operator, is_viewer = (
        secrets.compare_digest(given.encode(errors="replace"), token.encode())
        for token in (tokens.operator, tokens.viewer)
    )
    if is_operator or (is_viewer and request.path in _FOR_VIEWERS):
        return None
    if is_viewer:
        return 403, "a viewer's link can only watch and react"
    return 401, "this needs a token. `touchline init --links` on the box shows the links"


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    framing = "" if request.path == "/overlay" else "; frame-ancestors 'none'"
    response.headers["Content-Security-Policy"] = _POLICY + framing
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    response.headers["Cache-Control"] = "no-cache"


async def _page(name: str, request: web.Request) -> web.FileResponse:
    return web.FileResponse(_STATIC / name)


def make_app(site: Site, hub: Hub, tokens: Tokens | None) -> web.Application:
    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            if not (refusal := _refusal(request, tokens)):
                return await handler(request)
        except (InputError, msgspec.DecodeError, UnicodeDecodeError) as error:
            refusal = 400, str(error)
        except ConnectionError:
            refusal = 400, "the connection was lost"
        except OSError as error:
            refusal = 507, f"the box could not save that: {error.strerror}"
        return web.json_response({"error": refusal[1]}, status=refusal[0])

    app = web.Application(middlewares=[guard], client_max_size=LIMIT_MB * 2**20)
    app.on_response_prepare.append(_add_headers)
    app.add_routes([web.get(path, partial(_page, name)) for path, name in _PAGES.items()])
    app.add_routes([*LiveApi(site, hub).routes(), *MatchApi(site).routes(), *MediaApi(site).routes()])
    app.add_routes([web.static("/static", _STATIC)])
    return app

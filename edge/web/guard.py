"""What every request passes, live and in review: access rules, error replies and headers."""

import asyncio
from collections.abc import AsyncIterator, Collection, Mapping
from functools import partial
from pathlib import Path

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from edge.errors import InputError
from edge.match.rosters.roster import LIMIT_MB
from edge.web.access import Role, Tokens, is_loopback

STATIC = Path(__file__).parent / "static"
_POLICY = (
    "default-src 'self'; img-src 'self' blob: data:; media-src 'self' blob:; "
    "base-uri 'none'; form-action 'none'"
)
_RECHECK_S = 0.2
# With no body at all, a browser would put its own error page on air.
_BLANK_PAGE = "<!doctype html><title>This link has ended</title>"


def reply(value: object, status: int = 200) -> web.Response:
    return web.Response(body=msgspec.json.encode(value), status=status, content_type="application/json")


def refusal(status: int, reason: str) -> web.Response:
    return reply({"error": reason}, status)


def role_of(request: web.Request, tokens: Tokens | None) -> Role | None:
    if not tokens:
        return "operator"
    bearer = request.headers.get("Authorization", "").removeprefix("Bearer ")
    return tokens.role_of(request.query.get("token") or bearer)


class _Guard:
    def __init__(self, tokens: Tokens | None, pages: Collection[str], for_viewers: Collection[str]) -> None:
        self._tokens, self._pages, self._for_viewers = tokens, pages, for_viewers
        self._readers: dict[int, web.Request] = {}

    @web.middleware
    async def admit(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.path.startswith("/static/"):
            return await handler(request)
        if problem := self._problem(request):
            return self._refuse(request, *problem)
        if request.method == "GET":
            self._readers[id(request)] = request
        try:
            return await handler(request)
        finally:
            self._readers.pop(id(request), None)

    def _problem(self, request: web.Request) -> tuple[int, str] | None:
        origin = request.headers.get("Origin")
        is_foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
        is_other_origin = origin and origin.partition("://")[2] != request.host
        if is_other_origin or (is_foreign and request.path not in self._pages):
            return 403, "other sites' pages may not use this box"
        # A name that somebody has pointed at 127.0.0.1 would otherwise count as this site.
        if not self._tokens and not is_loopback(request.url.host or ""):
            return 403, "use the address 127.0.0.1"
        if not (role := role_of(request, self._tokens)):
            return 401, "this needs a token. `touchline init --links` on the box shows the links"
        if role == "viewer" and request.path not in self._for_viewers:
            return 403, "a viewer's link can only watch and react"
        return None

    def _refuse(self, request: web.Request, status: int, reason: str) -> web.Response:
        """A person is given a page to read, and a mixer an empty one."""
        is_page = request.path in self._pages and "text/html" in request.headers.get("Accept", "")
        if not is_page:
            return refusal(status, reason)
        if request.path == "/overlay":
            return web.Response(text=_BLANK_PAGE, status=status, content_type="text/html")
        heading = "This link has ended, or is incomplete" if status == 401 else reason.capitalize()
        page = (STATIC / "refused.html").read_text().replace("{heading}", heading)
        return web.Response(text=page, status=status, content_type="text/html")

    async def ending_old_links(self, app: web.Application) -> AsyncIterator[None]:
        task = asyncio.create_task(self._end_old_links())
        yield
        task.cancel()

    async def _end_old_links(self) -> None:
        """Streams and downloads outlast the check that let them in."""
        checked = None
        while tokens := self._tokens:
            if (pair := (tokens.operator, tokens.viewer)) != checked:
                checked = pair
                for request in list(self._readers.values()):
                    if request.transport and self._problem(request):
                        request.transport.abort()
            await asyncio.sleep(_RECHECK_S)


@web.middleware
async def _explain_errors(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except (InputError, msgspec.DecodeError, UnicodeDecodeError) as error:
        return refusal(400, str(error))
    except web.HTTPError as error:
        return refusal(error.status, error.text or error.reason)
    except ConnectionError:
        return refusal(400, "the connection was lost")
    except OSError as error:
        return refusal(507, f"the box could not save that: {error.strerror}")


async def _add_headers(request: web.Request, response: web.StreamResponse) -> None:
    framing = "" if request.path == "/overlay" else "; frame-ancestors 'none'"
    response.headers["Content-Security-Policy"] = _POLICY + framing
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "same-origin"
    response.headers["Cache-Control"] = "no-cache"


async def _page(path: Path, request: web.Request) -> web.FileResponse:
    return web.FileResponse(path)


def guarded_app(
    tokens: Tokens | None, pages: Mapping[str, Path], for_viewers: Collection[str] = ()
) -> web.Application:
    """Serves `pages` and /static. With `tokens`, a viewer may use only the paths `for_viewers`."""
    guard = _Guard(tokens, pages, for_viewers)
    app = web.Application(middlewares=[guard.admit, _explain_errors], client_max_size=LIMIT_MB * 2**20)
    app.on_response_prepare.append(_add_headers)
    app.cleanup_ctx.append(guard.ending_old_links)
    app.add_routes([web.get(path, partial(_page, file)) for path, file in pages.items()])
    app.add_routes([web.static("/static", STATIC)])
    return app

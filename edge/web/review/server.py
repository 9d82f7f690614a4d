"""Serves the review page until it is stopped, under the dashboard's access rules."""

from collections.abc import Callable
from pathlib import Path

from aiohttp import web

from edge.config import Settings
from edge.errors import InputError
from edge.web.access import base_url, is_loopback, listen, load_tokens, parse_address
from edge.web.guard import guarded_app
from edge.web.review.api import ReviewApi
from edge.web.review.matches import Matches

_STATIC = Path(__file__).parent / "static"


def serve(matches: Matches, settings: Settings, announce: Callable[[str], object]) -> None:
    if not (address := parse_address(settings.web.address)):
        raise InputError("review is a web page, so --web cannot be off. Give HOST:PORT")
    tokens = None if is_loopback(address[0]) else load_tokens(settings.data_folder)
    app = guarded_app(tokens, {"/": _STATIC / "review.html"})
    app.add_routes([*ReviewApi(matches, settings).routes(), web.static("/static/review", _STATIC)])
    with listen(address) as listener:
        announce(base_url(*listener.getsockname()[:2]) + (f"?token={tokens.operator}" if tokens else ""))
        web.run_app(
            app, sock=listener, print=None, access_log=None, shutdown_timeout=0.05, handler_cancellation=True
        )

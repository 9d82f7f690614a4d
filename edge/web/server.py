"""Runs the web server on a thread of its own."""

import asyncio
import logging
import os
import select
import socket
from collections.abc import Callable
from dataclasses import dataclass

from edge.config import Settings, load_settings
from edge.errors import InputError
from edge.events import Event
from edge.match.guide.xmltv import Schedule
from edge.match.rosters.editor import RosterEditor
from edge.output import Output
from edge.outputs.live_state import LiveState
from edge.threads import Worker
from edge.web.access import Tokens, base_url, is_loopback, load_tokens, parse_address
from edge.web.hub import Hub

log = logging.getLogger(__name__)


@dataclass
class Site:
    """What the pages and the API work with."""

    settings: Settings
    board: LiveState
    desk: RosterEditor
    schedule: Callable[[], Schedule]
    post: Callable[[object], None]


class Web(Worker, Output):
    def __init__(self, site: Site, listener: socket.socket, tokens: Tokens | None) -> None:
        super().__init__("web", close_timeout_s=0.2)
        self._site, self._listener, self._tokens = site, listener, tokens
        self.url = base_url(*listener.getsockname()[:2])
        self._hub = Hub(site.board)

    def take(self, event: Event) -> None:
        self._hub.send(event)

    def work(self) -> None:
        # The server is loaded only once somebody calls, so a box that nobody visits never pays for it.
        if select.select([self._listener], [], [], 1)[0]:
            asyncio.run(self._serve())

    def finish(self) -> None:
        self._listener.close()

    async def _serve(self) -> None:
        from aiohttp import web

        from edge.web.app import make_app

        app = make_app(self._site, self._hub, self._tokens)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.05, handler_cancellation=True)
        await runner.setup()
        self._hub.attach(asyncio.get_running_loop())
        try:
            await web.SockSite(runner, self._listener.dup(), backlog=512).start()
            while not self.closing.is_set():
                await asyncio.sleep(0.2)
        finally:
            self._hub.attach(None)
            await runner.cleanup()


def open_web(site: Site) -> Web | None:
    settings = site.settings
    if not (address := parse_address(settings.web.address)):
        return None
    tokens = None if is_loopback(address[0]) else load_tokens(settings.data_folder)
    try:
        family = socket.AF_INET6 if ":" in address[0] else socket.AF_INET
        listener = socket.create_server(address, family=family, backlog=512)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
        problem = f"cannot serve on {settings.web.address}: {reason}. Give --web another HOST:PORT, or off"
        if settings.web != load_settings().web:
            raise InputError(problem) from None
        log.warning("%s", problem)
        return None
    web = Web(site, listener, tokens)
    log.info("dashboard: %s%s", web.url, " (`touchline init --links` shows its tokens)" * bool(tokens))
    return web

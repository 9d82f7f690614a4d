"""Runs the web server on a thread of its own, as an output of the loop."""

import asyncio
import logging
import select
import socket
from collections.abc import Callable, Sequence
from contextlib import suppress

from edge.config import load_settings
from edge.errors import InputError
from edge.events import Event
from edge.journal import store
from edge.match.record import MatchRecord
from edge.output import Output
from edge.threads import Worker
from edge.web.access import Tokens, base_url, is_loopback, listen, load_tokens, parse_address
from edge.web.backend import Backend
from edge.web.moments import MatchEvents
from edge.web.publisher import Publisher

log = logging.getLogger(__name__)


class Web(Worker, Output):
    takes = (Event, MatchRecord)

    def __init__(self, backend: Backend, listener: socket.socket, tokens: Tokens | None) -> None:
        super().__init__("web", close_timeout_s=0.2)
        self._backend, self._listener, self._tokens = backend, listener, tokens
        self.url = base_url(*listener.getsockname()[:2])
        self._match_events = MatchEvents(backend.settings.data_folder / store.FILE_NAME)
        self._record_key = backend.live.record.key
        self._serving: tuple[asyncio.AbstractEventLoop, Publisher] | None = None
        backend.live.watch(lambda: self._tell(Publisher.refresh))

    def take_all(self, items: Sequence[Event | MatchRecord]) -> None:
        for item in items:
            if isinstance(item, MatchRecord):
                self._record_key = item.key
            else:
                self._match_events.add(self._record_key, item)
        self._tell(lambda publisher: publisher.take([item for item in items if isinstance(item, Event)]))

    def _tell(self, call: Callable[[Publisher], None]) -> None:
        if serving := self._serving:
            loop, publisher = serving
            with suppress(RuntimeError):
                loop.call_soon_threadsafe(call, publisher)

    def work(self) -> None:
        # The server is loaded only once somebody calls, so a box that nobody visits never pays for it.
        if select.select([self._listener], [], [], 1)[0]:
            asyncio.run(self._serve())

    def finish(self) -> None:
        self._listener.close()

    async def _serve(self) -> None:
        from aiohttp import web

        from edge.web.app import make_app

        publisher = Publisher(self._backend, self._match_events)
        app = make_app(self._backend, publisher, self._tokens)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.05, handler_cancellation=True)
        await runner.setup()
        self._serving = asyncio.get_running_loop(), publisher
        publishing = asyncio.create_task(publisher.run())
        try:
            await web.SockSite(runner, self._listener.dup(), backlog=512).start()
            while not self.closing.is_set():
                if publishing.done():
                    publishing.result()
                await asyncio.sleep(0.2)
        finally:
            self._serving = None
            publishing.cancel()
            await runner.cleanup()


def open_web(backend: Backend) -> Web | None:
    settings = backend.settings
    if not (address := parse_address(settings.web.address)):
        return None
    tokens = None if is_loopback(address[0]) else load_tokens(settings.data_folder)
    try:
        listener = listen(address)
    except InputError as error:
        if settings.web != load_settings().web:
            raise InputError(f"{error}, or off") from None
        log.warning("%s, or off", error)
        return None
    web = Web(backend, listener, tokens)
    log.info("dashboard: %s%s", web.url, " (`touchline init --links` shows its tokens)" if tokens else "")
    return web

"""Live Twitch chat, read anonymously over IRC."""

import re
import secrets
import socket
import ssl
import time
from collections.abc import Callable
from typing import Any

from edge.config import ChatSettings
from edge.errors import InputError, missing_extra
from edge.media import Chat
from edge.sources.clock import RunClock
from edge.sources.feed import Feed
from edge.urls import split_url

_CONNECT_TIMEOUT_S = 10
_PING_S = 30


class TwitchChat(Feed):
    silence_s = 2.5 * _PING_S

    def __init__(self, settings: ChatSettings, clock: RunClock, post: Callable[[object], None]) -> None:
        super().__init__("chat", clock, post)
        try:
            from irc import client
        except ImportError:
            raise missing_extra("twitch", "live Twitch chat") from None
        self._irc, self._offset_s, self._server = client, settings.offset_s, split_url(settings.irc_server)
        self._channel = settings.source.removeprefix("twitch:").lstrip("#").lower()
        if not re.fullmatch(r"[a-z0-9_]{1,25}", self._channel):
            raise InputError(f"'{self._channel}' is not a Twitch channel. Write twitch:CHANNEL")
        self._heard_s = 0.0

    def _connect(self, address: tuple[str, int]) -> socket.socket:
        plain = socket.create_connection(address, _CONNECT_TIMEOUT_S)
        if self._server.scheme == "irc":
            return plain
        return ssl.create_default_context().wrap_socket(plain, server_hostname=address[0])

    def _handle(self, connection: Any, event: Any) -> None:
        if event.type == "disconnect":
            return
        self._heard_s = time.monotonic()
        self.alive()
        if event.type == "welcome":
            connection.join(f"#{self._channel}")
        elif event.type in ("pubmsg", "action"):
            self.post(Chat(self.clock.now() + self._offset_s, event.arguments[0]))

    def read(self) -> None:
        reactor, server = self._irc.Reactor(), self._server
        reactor.add_global_handler("all_events", self._handle)
        connection = reactor.server()
        try:
            # Twitch lets any name of this form read a channel without an account.
            name = f"justinfan{secrets.randbelow(90_000) + 10_000}"
            port = server.port or (6667 if server.scheme == "irc" else 6697)
            connection.connect(server.host, port, name, connect_factory=self._connect)
            connection.buffer.errors = "replace"
            connection.set_keepalive(_PING_S)
            self._heard_s = time.monotonic()
            while connection.is_connected() and time.monotonic() - self._heard_s < self.silence_s:
                if self.closing.is_set():
                    return
                reactor.process_once(0.25)
        except self._irc.IRCError as error:
            raise InputError(str(error)) from None
        finally:
            connection.close()

"""Publishes committed events, the state and stats, and takes chat and commands."""

import logging
import time
from collections import deque
from collections.abc import Callable
from typing import Any

import msgspec
from paho.mqtt.client import Client, MQTTMessage

from edge.commands import Command, parse_chat, parse_command
from edge.config import Settings
from edge.errors import InputError
from edge.events import Position, encode
from edge.journal import store
from edge.journal.outbox import MOST_WAITING, Entry, Opened, Outbox
from edge.output import Output
from edge.outputs import home_assistant
from edge.outputs.broker import Broker, client_id
from edge.outputs.live_state import LiveState
from edge.threads import Worker, is_worth_logging

log = logging.getLogger(__name__)

LIVE_S = 10.0
_RETRY_S, _STATS_S, _UNANSWERED_S, _GOODBYE_S = 1.0, 5.0, 8.0, 0.8
# The backlog may fill only part of the window, so that a live event always finds room.
_MOST_IN_FLIGHT, _BACKLOG_IN_FLIGHT = 200, 40
# Slow enough for a subscriber to keep up, since a broker drops what overflows its queue.
_BACKLOG_BATCH_S = 0.02
_LONGEST_MESSAGE, _MOST_POSITIONS = 4096, 100


class Mqtt(Worker, Output):
    """Events reach it through the journal, so that none is sent before it is stored. Positions never are."""

    takes = (Position,)

    def __init__(
        self,
        settings: Settings,
        outbox: Outbox,
        live: LiveState,
        obey: Callable[[Command], None],
        hear: Callable[[str], None],
    ) -> None:
        super().__init__("mqtt", close_timeout_s=1.2)
        self._settings, self._outbox, self._live = settings, outbox, live
        self._obey, self._hear = obey, hear
        self._broker, self._prefix = Broker(settings.mqtt), f"touchline/{settings.device_name}/"
        self._client_id = client_id(settings.device_name)
        self.wake = outbox.has_news
        self._fresh: deque[Entry] = deque()
        self._positions: deque[Position] = deque(maxlen=_MOST_POSITIONS)
        self._in_flight: dict[int, tuple[Entry, float]] = {}
        self._answered: deque[int] = deque()
        # Undelivered rows up to `_backlog_end` are too old to be live; those to `_backlog_at` are sent.
        self._backlog_at = self._backlog_end = 0
        self._is_connected = self._must_greet = False
        self._refusal = self._complaint = ""
        self._state: object = None
        self._stats_s = self._backlog_s = 0.0
        self._lost = self._refused = 0
        live.watch(self.wake.set)

    def take(self, position: Position) -> None:
        if self._is_connected:
            self._positions.append(position)
            self.wake.set()

    def stats(self) -> dict[str, object]:
        lost = self._lost + self._outbox.lost
        return {"mqtt_connected": self._is_connected, "mqtt_lost": lost, "mqtt_refused": self._refused}

    def work(self) -> None:
        client = self._client()
        try:
            self._broker.connect(client)
            client.loop_start()
            self._serve(client)
        except OSError as error:
            self._refusal = error.strerror or str(error)
        finally:
            self._is_connected = False
            client.disconnect()
            client.on_connect = client.on_disconnect = client.on_publish = None
            client.loop_stop()
            self._note_answers()
            unanswered = [entry for entry, _ in self._in_flight.values() if entry.decided_s]
            self._fresh.extendleft(reversed(unanswered))
            self._in_flight.clear()
            self._backlog_at = 0
        if not self.closing.is_set() and self._refusal != self._complaint:
            broker, self._complaint = self._broker, self._refusal
            log.warning(
                "no MQTT at %s:%d (%s); events wait in the journal", broker.host, broker.port, self._refusal
            )
        self._age()
        self.closing.wait(_RETRY_S)

    def _client(self) -> Client:
        def on_connect(client: Client, _: Any, flags: Any, reason: Any, properties: Any) -> None:
            self._refusal = str(reason) if reason.is_failure else ""
            self._is_connected = self._must_greet = not reason.is_failure
            self.wake.set()

        def on_disconnect(*_: Any) -> None:
            self._refusal = self._refusal or "the connection was lost"
            self.wake.set()

        def on_publish(client: Client, _: Any, mid: int, *rest: Any) -> None:
            self._answered.append(mid)
            if self._backlog_at < self._backlog_end or self._fresh or self.closing.is_set():
                self.wake.set()

        client, self._refusal = self._broker.client(self._client_id), ""
        client.on_connect, client.on_disconnect, client.on_publish = on_connect, on_disconnect, on_publish
        client.on_message = self._on_message
        client.will_set(f"{self._prefix}available", "offline", 1, retain=True)
        return client

    def _serve(self, client: Client) -> None:
        answered_s, leave_s = time.monotonic(), None
        while not self._refusal:
            now_s = time.monotonic()
            self._note_answers()
            self._age()
            if self._is_connected:
                self._publish(client, now_s)
                answered_s = next(iter(self._in_flight.values()), (None, now_s))[1]
            if now_s - answered_s > _UNANSWERED_S:
                self._refusal = "the broker does not answer"
            if self.closing.is_set():
                leave_s = leave_s or now_s + _GOODBYE_S
                if now_s > leave_s or (self._is_connected and not self._in_flight and not self._fresh):
                    break
            self.rest(_BACKLOG_BATCH_S if leave_s or self._backlog_at < self._backlog_end else 1.0)
        if self._is_connected:
            farewell = client.publish(
                f"{self._prefix}available", "stopped" if leave_s else "offline", 1, True
            )
            if leave_s and not farewell.rc:
                farewell.wait_for_publish(0.2)

    def _note_answers(self) -> None:
        while self._answered:
            entry, _ = self._in_flight.pop(self._answered.popleft(), (None, 0))
            if entry and entry.seq:
                self._outbox.delivered.append(entry)

    def _age(self) -> None:
        """Leave stale events to the journal. Those that it could not take wait here, up to a bound."""
        while self._outbox.committed:
            if isinstance(item := self._outbox.committed.popleft(), Entry):
                self._fresh.append(item)
            else:
                self._follow(item)
        stale_s = time.monotonic() - LIVE_S
        while self._fresh and (
            len(self._fresh) > MOST_WAITING or (self._fresh[0].seq and self._fresh[0].decided_s < stale_s)
        ):
            entry = self._fresh.popleft()
            self._backlog_end = max(self._backlog_end, entry.seq or 0)
            if not entry.seq:
                self._lost += 1

    def _follow(self, opened: Opened) -> None:
        """What is in hand came from another file, so it is kept here, and not left to this one."""
        self._backlog_at, self._backlog_end = 0, opened.last_seq
        for entry in (*self._fresh, *(entry for entry, _ in self._in_flight.values())):
            if entry.seq and entry.seq > opened.last_seq:
                entry.seq = None

    def _publish(self, client: Client, now_s: float) -> None:
        if self._must_greet:
            self._greet(client)
        while self._fresh and len(self._in_flight) < _MOST_IN_FLIGHT:
            entry = self._fresh.popleft()
            self._send(client, "event" if now_s - entry.decided_s < LIVE_S else "backlog", entry)
        while self._positions:
            client.publish(f"{self._prefix}position", encode(self._positions.popleft()))
        room = _BACKLOG_IN_FLIGHT - len(self._in_flight)
        if self._backlog_at < self._backlog_end and room > 0 and now_s >= self._backlog_s:
            self._backlog_s = now_s + _BACKLOG_BATCH_S
            self._send_backlog(client, 0 if self.closing.is_set() else room)
        if (state := self._live.state) is not self._state and len(self._in_flight) < _MOST_IN_FLIGHT:
            self._state = state
            client.publish(f"{self._prefix}state", msgspec.json.encode(state), 1, retain=True)
        if self._live.figures and (now_s >= self._stats_s or self.closing.is_set()):
            self._stats_s = now_s + _STATS_S
            client.publish(f"{self._prefix}stats", msgspec.json.encode(self._live.figures))

    def _send_backlog(self, client: Client, most: int) -> None:
        try:
            rows = store.pending(self._outbox.path, self._backlog_at, self._backlog_end, most)
        except InputError as error:
            if store.is_damage(error.__cause__):
                self._outbox.is_unreadable.set()
            self._backlog_s += 5
            return
        for seq, kind, body in rows:
            self._send(client, "backlog", Entry(kind, body, seq=seq))
            self._backlog_at = seq
        if len(rows) < most:
            self._backlog_at = self._backlog_end

    def _send(self, client: Client, branch: str, entry: Entry) -> None:
        mid = client.publish(f"{self._prefix}{branch}/{entry.type}", entry.body, 1).mid
        self._in_flight[mid] = entry, time.monotonic()

    def _greet(self, client: Client) -> None:
        settings, self._must_greet, self._state = self._settings, False, None
        if self._complaint:
            log.info("MQTT is connected")
        self._complaint = ""
        inbound = {"command": settings.mqtt.commands, "chat": settings.chat.source == "mqtt"}
        for name in filter(inbound.get, inbound):
            client.subscribe(self._prefix + name)
        if settings.mqtt.home_assistant:
            for topic, config in home_assistant.announcements(
                settings.device_name, self._prefix, settings.mqtt.commands
            ):
                client.publish(topic, config, 1, retain=True)
        client.publish(f"{self._prefix}available", "online", 1, retain=True)

    def _on_message(self, client: Client, _: Any, message: MQTTMessage) -> None:
        # A retained command would be obeyed again at every reconnection.
        if message.retain or len(message.payload) > _LONGEST_MESSAGE:
            return
        try:
            if message.topic.endswith("/chat"):
                self._hear(parse_chat(bytes(message.payload)))
            else:
                self._obey(parse_command(bytes(message.payload)))
        except (InputError, OSError) as error:
            self._refused += 1
            if is_worth_logging(self._refused):
                log.warning("ignored an MQTT message (%d so far): %.300s", self._refused, error)

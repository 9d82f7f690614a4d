"""What live input adds to the engine: feeds on their own threads, one queue, a ticking clock, shedding."""

import time
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta, timezone

from edge.commands import React
from edge.config import Settings
from edge.engine.driver import WATCHED
from edge.engine.inbox import Inbox
from edge.engine.shedding import LoadShedder
from edge.errors import InputError
from edge.host import EARLIEST_DATE
from edge.media import Chat, Coded, Frame, PlaybackSound, Tick, WallTime
from edge.sources.chat_log import read_chat
from edge.sources.chat_replay import with_chat
from edge.sources.clock import RunClock
from edge.sources.container import Wants
from edge.sources.feed import Ended, Feed
from edge.sources.picture_feed import PictureFeed

_TICK_S = 0.25
# Across a longer gap than this, a change of scene says nothing about a cut.
_GAP_S = 0.4


class LiveInput:
    def __init__(
        self,
        settings: Settings,
        *,
        start_t: float,
        at: datetime | None,
        is_shown: bool,
        show: Callable[[object], None],
    ) -> None:
        """`is_shown` says that people will watch every picture; `show` is given them as they arrive."""
        self._chat, self._at, self._show = settings.chat, at, show
        self._inbox, self._clock, self._shedder = Inbox(), RunClock(start_t), LoadShedder()
        source, has_clips = settings.source, bool(settings.clips.folder)
        wants = Wants(
            sound=not source.microphone,
            packets=has_clips,
            every_picture=is_shown,
            playback=(is_shown or has_clips) and not source.microphone,
            hardware_decoder=source.hardware_decoder,
        )
        self._picture = PictureFeed(source, wants, self._clock, self.post)
        self.feeds = [self._picture, *self._other_feeds(settings)]
        self.source_name = self._picture.source_name
        is_log = self._chat.source not in ("", "mqtt") and not self._chat.source.startswith("twitch:")
        logged = read_chat(self._chat.source, self._chat.offset_s, at) if is_log else ()
        self._chat_log = (Chat(message.t + start_t, message.text) for message in logged)
        self.frames = self._shed_seen = 0
        self._frame_t = start_t

    def _other_feeds(self, settings: Settings) -> Iterator[Feed]:
        if settings.source.microphone:
            from edge.sources.microphone import Microphone

            yield Microphone(settings.source, self._clock, self.post)
        if settings.chat.source.startswith("twitch:"):
            from edge.sources.twitch import TwitchChat

            yield TwitchChat(settings.chat, self._clock, self.post)
        if settings.chat.source == "mqtt" and not settings.mqtt.url:
            raise InputError("--chat mqtt needs a broker. Give --mqtt too")

    def post(self, item: object) -> None:
        """The way into the loop, from any thread."""
        if isinstance(item, WATCHED):
            self._show(item)
        if not isinstance(item, PlaybackSound | Coded):
            self._inbox.put(item)

    def hear(self, text: str) -> None:
        self._inbox.put(Chat(self._clock.now() + self._chat.offset_s, text))

    def items(self, is_stopping: Callable[[], bool]) -> Iterator[object]:
        """Starts the feeds, and yields what comes until the source ends or the run is stopped."""
        self._clock.restart()
        for feed in self.feeds:
            feed.start()
        try:
            yield from with_chat(self._arrivals(is_stopping), self._chat_log)
        finally:
            for feed in self.feeds:
                feed.close(0.1)

    def _arrivals(self, is_stopping: Callable[[], bool]) -> Iterator[object]:
        due_s, ticks = time.monotonic() + _TICK_S, 0
        while not is_stopping():
            item, wait_s = self._inbox.take(due_s - time.monotonic())
            if isinstance(item, Ended):
                yield Tick(item.t)
                return
            if isinstance(item, Frame):
                self._admit(item, wait_s)
            if item is not None:
                yield item
            if time.monotonic() >= due_s:
                due_s, t = time.monotonic() + _TICK_S, max(self._clock.start_t, self._clock.now() - wait_s)
                yield Tick(t)
                if ticks * _TICK_S % 1 == 0:
                    yield from self._wall_time(t)
                ticks += 1
        yield Tick(self._clock.now())

    def _wall_time(self, t: float) -> Iterator[WallTime]:
        if self._at:
            yield WallTime(t, self._at + timedelta(seconds=t - self._clock.start_t))
        elif (now := datetime.now(timezone.utc)) > EARLIEST_DATE:
            yield WallTime(t, now)

    def _frames_shed(self) -> int:
        return self._inbox.shed[Frame] + self._picture.frames_shed

    def _admit(self, frame: Frame, wait_s: float) -> None:
        shed = self._frames_shed()
        if shed > self._shed_seen and frame.t - self._frame_t > _GAP_S:
            frame.after_gap = True
        frame.effort = self._shedder.effort
        self._shedder.note(wait_s)
        self.frames, self._frame_t, self._shed_seen = frame.index + 1, frame.t, shed

    def review(self, temperature_c: float | None) -> dict[str, object]:
        """Call once a second: checks the feeds, sheds or takes up work, and gives figures for `stats`."""
        for feed in self.feeds:
            feed.check()
        self._shedder.review(self._frames_shed(), temperature_c)
        shed = self._inbox.shed
        return {
            "frames": self.frames,
            "frames_shed": self._frames_shed(),
            "frame_age_s": round(self._shedder.wait_s, 3),
            "effort": self._shedder.name,
            "sound_gaps": sum(feed.gaps for feed in self.feeds),
            "messages_shed": shed[Chat] + shed[React],
            "other_input_shed": shed.total() - shed[Frame] - shed[Chat] - shed[React],
        }

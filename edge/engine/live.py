"""One live run, from opening its inputs to closing its outputs."""

import logging
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from datetime import datetime, timedelta, timezone

from edge.commands import React
from edge.config import Settings
from edge.engine.feeds import make_feeds
from edge.engine.inbox import Inbox
from edge.engine.outputs import Outlets
from edge.engine.poller import GuidePoller
from edge.engine.shedding import LoadShedder
from edge.events import Event
from edge.host import EARLIEST_DATE, memory_mb, tell_systemd, temperature_c
from edge.loop import RestartingPipeline
from edge.match.rosters.editor import RosterEditor
from edge.match.rosters.library import Library
from edge.match.rosters.roster import load_roster
from edge.media import Chat, Coded, Frame, PlaybackSound, ShotFrame, SoundSummary, Tick, WallTime
from edge.outputs.live_state import LiveState
from edge.sources.chat_log import read_chat
from edge.sources.clock import RunClock
from edge.sources.feed import Ended
from edge.wiring import Wiring

log = logging.getLogger(__name__)

_TICK_S = 0.25
# Across a longer gap than this, a change of scene says nothing about a cut.
_GAP_S = 0.4


class Run:
    """Everything that can be refused is refused on construction; `play` then runs to the end."""

    def __init__(
        self,
        settings: Settings,
        *,
        write_line: Callable[[bytes], object] | None = None,
        out_video: str = "",
        at: datetime | None = None,
    ) -> None:
        self._settings, self._at = settings, at
        self.board, self.stopping = LiveState(), threading.Event()
        self._inbox, self._clock, self._governor = Inbox(), RunClock(), LoadShedder()
        shown = settings.display.enabled or bool(out_video)
        self._feed, others = make_feeds(settings, shown, self._clock, self._post)
        self._feeds = [self._feed, *others]
        chat = settings.chat
        is_log = chat.source not in ("", "mqtt") and not chat.source.startswith("twitch:")
        self._chat_log = read_chat(chat.source, chat.offset_s)[::-1] if is_log else []
        sheet = load_roster(settings.roster) if settings.roster else ()
        desk = RosterEditor(Library(settings.data_folder), sheet, self._post)
        self._keeper = GuidePoller(settings, desk, self._post)
        wiring = Wiring(settings)
        setup = wiring.setup(live=True)
        self._inbox.put(desk.rosters)
        self._pipeline = RestartingPipeline(wiring.analyzers(setup), setup, self._feed.source_name)
        self.board.run = self._pipeline.run
        self._frames = self._shed_seen = self._reviewed_frames = 0
        self._frame_t = self._reviewed_s = self._cpu_s = 0.0
        with ExitStack() as stack:
            self._outlets = outlets = Outlets(settings, self.board, stack)
            outlets.open_journal(desk, self._hear)
            outlets.open_web(desk, self._keeper, self._post)
            if settings.clips.folder:
                outlets.open_clips()
            if out_video:
                outlets.open_video(out_video)
            if write_line:
                outlets.open_lines(write_line)
            self._display = None
            if settings.display.enabled:
                from edge.outputs.display import Display

                self._display = stack.enter_context(Display(settings.display, self.board))
                outlets.watch(self._display.take)
            self._stack = stack.pop_all()
        self.web_url = outlets.web_url

    def play(self) -> None:
        with self._stack:
            self._outlets.start()
            self._clock.restart()
            for worker in (*self._feeds, self._keeper):
                worker.start()
                self._stack.callback(worker.close, 0.1)
            tell_systemd("READY=1")
            if not self._display:
                self._loop()
                return
            loop = threading.Thread(target=self._loop, name="loop")
            loop.start()
            try:
                self._display.show(self.stopping)
            finally:
                self.stopping.set()
                loop.join()

    def _post(self, item: object) -> None:
        if isinstance(item, Frame | PlaybackSound | Coded):
            self._outlets.tap(item)
        if not isinstance(item, PlaybackSound | Coded):
            self._inbox.put(item)

    def _hear(self, text: str) -> None:
        self._inbox.put(Chat(self._clock.now() + self._settings.chat.offset_s, text))

    def _loop(self) -> None:
        due_s, self._reviewed_s, self._cpu_s = 0.0, time.monotonic(), time.process_time()
        end_t = None
        try:
            while not self.stopping.is_set():
                item, wait_s = self._inbox.take(due_s - time.monotonic())
                if isinstance(item, Ended):
                    end_t = item.t
                    break
                if isinstance(item, Frame):
                    self._admit(item, wait_s)
                if item is not None:
                    self._deliver(self._pipeline.push(item))
                if time.monotonic() >= due_s:
                    due_s = time.monotonic() + _TICK_S
                    self._tick(max(0.0, self._clock.now() - wait_s))
            self._deliver(self._pipeline.push(Tick(self._clock.now() if end_t is None else end_t)))
            self._deliver(self._pipeline.flush())
            self._review()
        finally:
            self.stopping.set()

    def _admit(self, frame: Frame, wait_s: float) -> None:
        shed = self._inbox.shed[Frame] + self._feed.frames_shed
        frame.after_gap |= shed > self._shed_seen and frame.t - self._frame_t > _GAP_S
        frame.effort = self._governor.effort
        self._governor.note(wait_s)
        self._frames, self._frame_t, self._shed_seen = frame.index + 1, frame.t, shed

    def _deliver(self, items: Iterable[object]) -> None:
        for item in items:
            if isinstance(item, Event):
                self._outlets.send(item)
            elif isinstance(item, ShotFrame):
                self.board.shot = item
            elif isinstance(item, SoundSummary):
                self.board.level_db = round(10 * float(item.features[0]), 1)

    def _tick(self, t: float) -> None:
        while self._chat_log and self._chat_log[-1].t < t:
            self._deliver(self._pipeline.push(self._chat_log.pop()))
        self._deliver(self._pipeline.push(Tick(t)))
        self.board.advance(t)
        if time.monotonic() - self._reviewed_s < 1:
            return
        when = self._at + timedelta(seconds=t) if self._at else datetime.now(timezone.utc)
        if self._at or when > EARLIEST_DATE:
            self._deliver(self._pipeline.push(WallTime(t, when)))
        for feed in self._feeds:
            feed.check()
        self._review()
        tell_systemd("WATCHDOG=1")

    def _review(self) -> None:
        now_s, cpu_s, heat_c = time.monotonic(), time.process_time(), temperature_c()
        span_s, shed = now_s - self._reviewed_s, self._inbox.shed
        frames_shed = shed[Frame] + self._feed.frames_shed
        self._governor.review(frames_shed, heat_c)
        self.board.stats = {
            "t": round(self.board.t, 1),
            "frames": self._frames,
            "fps": round((self._frames - self._reviewed_frames) / span_s, 1),
            "frames_shed": frames_shed,
            "frame_age_s": round(self._governor.wait_s, 3),
            "effort": self._governor.name,
            "sound_gaps": sum(feed.gaps for feed in self._feeds),
            "messages_shed": shed[Chat] + shed[React],
            "level_db": self.board.level_db,
            "analyzer_restarts": self._pipeline.restarts,
            "cpu_percent": round(100 * (cpu_s - self._cpu_s) / span_s, 1),
            "memory_mb": round(memory_mb(), 1),
            "temperature_c": heat_c,
            **self._outlets.stats(),
        }
        self._reviewed_s, self._cpu_s, self._reviewed_frames = now_s, cpu_s, self._frames

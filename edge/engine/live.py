"""One live run, from opening its inputs to closing its outputs."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from datetime import datetime
from typing import TYPE_CHECKING

from edge.commands import Command
from edge.config import Settings
from edge.engine.driver import Engine
from edge.engine.live_input import LiveInput
from edge.engine.poller import RosterAndGuidePoller
from edge.host import memory_mb, tell_systemd, temperature_c
from edge.journal.outbox import Outbox
from edge.journal.store import FILE_NAME
from edge.journal.writer import Journal
from edge.loop import RestartingPipeline
from edge.match.roster_editor import RosterEditor
from edge.match.rosters.library import Library
from edge.match.rosters.roster import load_roster
from edge.output import Output
from edge.outputs.live_state import LiveState
from edge.web.backend import Backend
from edge.web.server import open_web
from edge.wiring import Wiring

if TYPE_CHECKING:
    from edge.outputs.display import Display


class Run:
    """Everything that can be refused is refused on construction; `play` then runs to the end."""

    def __init__(
        self,
        settings: Settings,
        outputs: Sequence[Output] = (),
        out_video: str = "",
        at: datetime | None = None,
    ) -> None:
        self.stopping = threading.Event()
        self._settings = settings
        self._display: Display | None = None
        self.web_url = ""
        self._reviewed = time.monotonic(), time.process_time(), 0
        sheet = load_roster(settings.roster) if settings.roster else ()
        with ExitStack() as stack:
            self._outbox = Outbox(settings.data_folder / FILE_NAME) if settings.mqtt.url else None
            self._journal = journal = Journal(settings, self._outbox)
            stack.callback(journal.release)
            is_shown = settings.display.enabled or bool(out_video)
            self._input = LiveInput(
                settings, start_t=journal.start_t, at=at, is_shown=is_shown, show=self._show
            )
            self._input.post(journal.record)
            self._editor = RosterEditor(Library(settings.data_folder), sheet, self._input.post)
            self._poller = RosterAndGuidePoller(settings, self._editor, self._input.post)
            wiring = Wiring(settings)
            setup = wiring.setup(live=True, start_s=journal.start_t)
            self._pipeline = RestartingPipeline(wiring.analyzers(setup), setup, self._input.source_name)
            self.state = LiveState(self._pipeline.run, journal.record, journal.start_t)
            self._engine = Engine(self._pipeline, [*self._outputs(out_video), *outputs], is_live=True)
            self._stack = stack.pop_all()

    def _outputs(self, out_video: str) -> Iterator[Output]:
        """Each is loaded only if wanted. MQTT is closed after the journal, so that the last events go out."""
        settings, state = self._settings, self.state
        yield state
        if self._outbox:
            from edge.outputs.mqtt import Mqtt

            yield Mqtt(settings, self._outbox, state, self.obey, self._input.hear)
        yield self._journal
        backend = Backend(settings, state, self._editor, lambda: self._poller.schedule, self._input.post)
        if web := open_web(backend):
            self.web_url = web.url
            yield web
        if settings.clips.folder:
            from edge.outputs.clip_outputs import LiveClips

            yield LiveClips(settings.clips)
        if out_video:
            from edge.outputs.annotated import LiveAnnotator

            yield LiveAnnotator(out_video, settings, state)
        if settings.display.enabled:
            from edge.outputs.display import Display

            self._display = Display(settings.display, state)
            yield self._display

    def obey(self, command: Command) -> None:
        self._editor.obey(command)

    def play(self) -> None:
        with self._stack, self._engine:
            self._poller.start()
            self._stack.callback(self._poller.close, 0.1)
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

    def _show(self, item: object) -> None:
        self._engine.send([item])

    def _loop(self) -> None:
        try:
            for _ in self._engine.run(self._reviewed_items()):
                pass
            self._review()
        finally:
            self.stopping.set()

    def _reviewed_items(self) -> Iterator[object]:
        self._reviewed = time.monotonic(), time.process_time(), 0
        for item in self._input.items(self.stopping.is_set):
            yield item
            if time.monotonic() - self._reviewed[0] >= 1:
                self._review()
                tell_systemd("WATCHDOG=1")

    def _review(self) -> None:
        now, heat_c = (time.monotonic(), time.process_time(), self._input.frames), temperature_c()
        span_s, cpu_s, frames = (new - old for new, old in zip(now, self._reviewed, strict=True))
        self._reviewed = now
        self.state.figures = {
            "t": round(self.state.t, 1),
            "fps": round(frames / span_s, 1),
            **self._input.review(heat_c),
            "level_db": self.state.level_db,
            "analyzer_restarts": self._pipeline.restarts,
            "cpu_percent": round(100 * cpu_s / span_s, 1),
            "memory_mb": round(memory_mb(), 1),
            "temperature_c": heat_c,
            **self._engine.stats(),
        }

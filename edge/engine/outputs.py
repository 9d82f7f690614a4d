"""Opens the outputs that the settings ask for, and hands them events and media."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from edge.config import Settings
from edge.engine.poller import GuidePoller
from edge.events import Event, Highlight, encode
from edge.journal.writer import Journal
from edge.match.rosters.editor import RosterEditor
from edge.media import Coded, Frame, PlaybackSound
from edge.outputs.live_state import LiveState
from edge.sources.files import read_for_viewing
from edge.threads import Consumer, Worker


class Outlets:
    def __init__(self, settings: Settings, board: LiveState, stack: ExitStack) -> None:
        self._settings, self._board, self._stack = settings, board, stack
        self._workers: list[Worker] = []
        self._senders: list[Callable[[Event], object]] = []
        self._taps: list[Callable[[Frame | PlaybackSound | Coded], object]] = []
        self._reporters: list[Callable[[], dict[str, Any]]] = []
        self.web_url = ""

    def open_journal(self, desk: RosterEditor, hear: Callable[[str], None]) -> None:
        """With MQTT behind it. They are closed in the other order, so that the last events go out."""
        settings = self._settings
        journal = Journal(settings.data_folder, settings.journal.limit_mb, is_outbox=bool(settings.mqtt.url))
        self._stack.callback(journal.release)
        if settings.mqtt.url:
            from edge.outputs.mqtt import Mqtt

            mqtt = Mqtt(settings, journal, self._board, desk.obey, hear)
            self._add(mqtt, timeout_s=1.2)
            self._reporters.append(mqtt.stats)
        self._add(journal)
        self._senders.append(journal.send)
        self._reporters.append(journal.stats)

    def open_web(self, desk: RosterEditor, keeper: GuidePoller, post: Callable[[object], None]) -> None:
        from edge.web.server import Site, open_web

        site = Site(self._settings, self._board, desk, lambda: keeper.schedule, post, read_for_viewing)
        if web := open_web(site):
            self._add(web, timeout_s=0.2)
            self._senders.append(web.send)
            self.web_url = web.url

    def open_clips(self) -> None:
        from edge.outputs.clips import ClipMaker

        maker = ClipMaker(self._settings.clips)
        writer: Consumer[Any] = Consumer("clips", lambda write: write(), 4)
        self._add(writer, timeout_s=60)
        self._taps.append(maker.keep)
        self._senders.append(lambda e: writer.put(maker.order(e)) if isinstance(e, Highlight) else None)

    def open_video(self, target: str) -> None:
        from edge.outputs.annotated import LiveAnnotator

        annotator = LiveAnnotator(target, self._settings, self._board)
        self._add(annotator, timeout_s=5)
        self._taps.append(annotator.put)

    def open_lines(self, write: Callable[[bytes], object]) -> None:
        lines: Consumer[bytes] = Consumer("stdout", write, 10_000)
        self._add(lines, timeout_s=0.2)
        self._senders.append(lambda event: lines.put(encode(event)))

    def watch(self, tap: Callable[[Frame | PlaybackSound | Coded], object]) -> None:
        self._taps.append(tap)

    def _add(self, worker: Worker, timeout_s: float = 0.5) -> None:
        self._workers.append(worker)
        self._stack.callback(worker.close, timeout_s)

    def start(self) -> None:
        for worker in self._workers:
            worker.start()

    def send(self, event: Event) -> None:
        self._board.apply(event)
        for send in self._senders:
            send(event)

    def tap(self, item: Frame | PlaybackSound | Coded) -> None:
        """Called by the feeds, so that what people watch never waits for analysis."""
        for tap in self._taps:
            tap(item)

    def stats(self) -> dict[str, Any]:
        figures = {name: value for report in self._reporters for name, value in report().items()}
        return figures | {"output_restarts": sum(worker.restarts for worker in self._workers)}

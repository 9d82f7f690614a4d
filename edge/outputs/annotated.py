"""Writes the picture with its tags, card and scoreboard burnt in, and its sound, to a file or a stream."""

import logging
import time
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import av

from edge.config import DisplaySettings, Settings
from edge.errors import InputError
from edge.events import Event
from edge.files import refuse_overwrite
from edge.media import Frame, PlaybackSound
from edge.output import Output, QueuedOutput
from edge.outputs.drawing.lettering import check_font
from edge.outputs.drawing.timed_painter import TimedPainter
from edge.outputs.live_state import LiveState
from edge.outputs.recorder import Recorder, fit_into, fit_within
from edge.outputs.video_target import VideoTarget

log = logging.getLogger(__name__)

# Pictures wait this long for the cuts and positions that analysis finds in them, within this much memory.
_HOLD_S, _HOLD_MB = 0.23, 20
_YUV_BYTES_PER_PIXEL = 1.5
_MOST_SOUNDS, _MOST_WAITING, _MOST_EVENTS = 200, 40, 10_000
_RETRY_S = 2.0


class _Video:
    """One file or one connection, from its first picture on."""

    def __init__(self, target: VideoTarget, painter: TimedPainter) -> None:
        self._target, self.painter, self._stack = target, painter, ExitStack()
        self._recorder: Recorder | None = None
        self._sounds: deque[PlaybackSound] = deque(maxlen=_MOST_SOUNDS)
        self._scaler = av.video.reformatter.VideoReformatter()
        self.held: deque[Frame] = deque()

    def take(self, item: Frame | PlaybackSound) -> None:
        if isinstance(item, PlaybackSound):
            self._sounds.append(item)
            return
        self.held.append(item)
        most = _HOLD_MB * 2**20 // (item.picture.width * item.picture.height * _YUV_BYTES_PER_PIXEL)
        while self.held and (len(self.held) > most or item.t - self.held[0].t >= _HOLD_S):
            self._write(self.held.popleft())

    def close(self) -> None:
        with self._writing(), self._stack:
            while self.held:
                self._write(self.held.popleft())
            if self._recorder:
                self._recorder.finish()
            else:
                log.warning("there was no picture, so nothing was written to %s", self._target.name)

    def abort(self) -> None:
        with suppress(av.FFmpegError, OSError):
            self._stack.__exit__(InputError, InputError("the video is not wanted"), None)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except (av.FFmpegError, OSError) as error:
            raise InputError(f"cannot write video to {self._target.name}: {error.strerror}") from None

    def _write(self, frame: Frame) -> None:
        try:
            frame.picture.decoded()
        except av.FFmpegError:
            log.debug("a damaged picture was left out")
            return
        with self._writing():
            recorder = self._recorder or self._open(frame)
            while self._sounds:
                sound = self._sounds.popleft()
                recorder.write_sound(sound.frame, sound.t - self._start_t)
            # A player stalls on a sound track that stops, so silence follows the picture at a distance.
            recorder.pad_sound(frame.t - self._start_t - 2)
            fit_into(self._canvas, frame.picture, self._scaler)
            self.painter.paint(self._canvas, frame.t)
            recorder.write_frame(self._canvas, frame.t - self._start_t)

    def _open(self, first: Frame) -> Recorder:
        size = first.picture.width, first.picture.height
        recorder = Recorder(self._stack.enter_context(self._target.opened()), has_sound=True)
        recorder.add_encoded_video(
            size, live=self._target.is_live, colours_of=first.picture, preset="ultrafast"
        )
        self._recorder, self._start_t = recorder, first.t
        self._canvas = av.VideoFrame(*fit_within(size, size), "yuv420p")
        return recorder


class Annotator(Output):
    """For recordings: nothing is dropped, and a failure ends the job."""

    takes = (Event, Frame, PlaybackSound)

    def __init__(self, target: str, settings: DisplaySettings) -> None:
        self._video = _Video(VideoTarget(target, is_live=False), TimedPainter(settings))

    def take(self, item: Event | Frame | PlaybackSound) -> None:
        if isinstance(item, Event):
            self._video.painter.add(item)
        else:
            self._video.take(item)

    def close(self) -> None:
        self._video.close()

    def abort(self) -> None:
        self._video.abort()


class LiveAnnotator(QueuedOutput):
    """On a thread of its own. It drops pictures rather than delay anything, and begins anew after a fault."""

    takes = (Event, Frame, PlaybackSound)

    def __init__(self, target: str, settings: Settings, live: LiveState) -> None:
        super().__init__("out_video", self._write, _MOST_WAITING, close_timeout_s=5)
        check_font(settings.display.font)
        if "://" not in target:
            refuse_overwrite(Path(target), [settings.source.video])
        self._target, self._settings, self._live = VideoTarget(target, is_live=True), settings.display, live
        self._events: deque[Event] = deque(maxlen=_MOST_EVENTS)
        self._video: _Video | None = None
        self._retry_s, self._room_due_t, self._complaint = 0.0, 0.0, ""

    def take(self, item: Event | Frame | PlaybackSound) -> None:
        """Events have a queue of their own, so that pictures cannot push one out."""
        if isinstance(item, Event):
            self._events.append(item)
        else:
            self.put(item)

    def _write(self, item: Frame | PlaybackSound) -> None:
        if time.monotonic() < self._retry_s:
            self.dropped += 1
            return
        try:
            self._pass_on(item)
        except InputError as error:
            if str(error) != self._complaint:
                log.warning("%s; trying again", error)
            self._complaint = str(error)
            self._give_up()
        except Exception:
            self._give_up()
            raise

    def _pass_on(self, item: Frame | PlaybackSound) -> None:
        if not self._video:
            self._events.clear()
            self._video = _Video(self._target, TimedPainter(self._settings, account=self._live.account))
        while self._events and isinstance(item, Frame):
            self._video.painter.add(self._events.popleft())
        if item.t >= self._room_due_t:
            self._room_due_t = item.t + 1
            self._target.check_room()
        self._video.take(item)

    def _give_up(self) -> None:
        if self._video:
            self.dropped += len(self._video.held)
            self._video.abort()
        self._video, self._retry_s = None, time.monotonic() + _RETRY_S

    def run(self) -> None:
        super().run()
        try:
            if self._video:
                self._video.close()
        except InputError as error:
            log.warning("%s", error)

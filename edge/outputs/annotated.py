"""Writes the picture with its name cards burnt in, and its sound, to a file or a stream."""

import logging
import os
import time
from collections import deque
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

import av

from edge.config import DisplaySettings, Settings
from edge.errors import InputError
from edge.events import Event
from edge.files import whole_or_not_at_all
from edge.media import Frame, PlaybackSound
from edge.output import Output, QueuedOutput
from edge.outputs.cards import CardPainter
from edge.outputs.live_state import LiveState
from edge.outputs.recorder import Recorder
from edge.state import Account, at_time, fold
from edge.urls import shown, split_url

log = logging.getLogger(__name__)

_STREAM_FORMATS = {"rtmp": "flv", "rtmps": "flv", "rtsp": "rtsp", "udp": "mpegts", "tcp": "mpegts"}
_STREAM_OPTIONS = {"rtsp": {"rtsp_transport": "tcp", "timeout": "5000000"}, "udp": {"pkt_size": "1316"}}
_FILE_FORMATS = {".mp4": "mp4", ".mov": "mov", ".mkv": "matroska", ".ts": "mpegts", ".flv": "flv"}
_RETRY_S = 2.0


def _format_of(target: str, sources: Sequence[str]) -> str:
    if "://" in target:
        if found := _STREAM_FORMATS.get(split_url(target).scheme):
            return found
        raise InputError(f"--out-video can stream to {', '.join(_STREAM_FORMATS)} addresses only")
    if any(os.path.realpath(target) == os.path.realpath(source) for source in sources):
        raise InputError(f"--out-video would overwrite the input {target}. Give another name")
    if found := _FILE_FORMATS.get(Path(target).suffix.lower()):
        return found
    raise InputError(f"--out-video needs a name that ends in {', '.join(_FILE_FORMATS)}")


class Annotator(Output):
    takes = (Event, Frame, PlaybackSound)

    def __init__(
        self, target: str, settings: DisplaySettings, sources: Sequence[str], live: bool = False
    ) -> None:
        self._target, self._format, self._live = target, _format_of(target, sources), live
        self._painter, self._stack = CardPainter(settings), ExitStack()
        self._recorder: Recorder | None = None
        self._early: deque[PlaybackSound] = deque(maxlen=200)
        self._start_t = 0.0
        self.account = Account()

    def close(self) -> None:
        recorder, self._recorder = self._recorder, None
        with self._stack:
            if recorder:
                recorder.finish()

    def abort(self) -> None:
        self._recorder = None
        with suppress(av.FFmpegError, OSError):
            self._stack.__exit__(InputError, InputError("the video is not wanted"), None)

    def take(self, item: object) -> None:
        try:
            if isinstance(item, Event):
                self.account = fold(self.account, item)
            elif isinstance(item, Frame):
                self._write(item, self._recorder or self._open(item))
            elif isinstance(item, PlaybackSound):
                self._early.append(item)
        except av.InvalidDataError:
            log.debug("a damaged picture was left out")
        except (av.FFmpegError, OSError) as error:
            raise InputError(f"cannot write video to {shown(self._target)}: {error.strerror}") from None

    def _write(self, frame: Frame, recorder: Recorder) -> None:
        while self._early:
            sound = self._early.popleft()
            recorder.write_sound(sound.frame, sound.t - self._start_t)
        # A player stalls on a sound track that stops, so silence follows the picture at a distance.
        recorder.pad_sound(frame.t - self._start_t - 2)
        image = recorder.render(frame.picture)
        self.account = at_time(self.account, frame.t)
        self._painter.paint(image, self.account.state, frame.t)
        recorder.write_image(image, frame.t - self._start_t)

    def _open(self, first: Frame) -> Recorder:
        if "://" in self._target:
            address = split_url(self._target)
            name, options = address.escaped, _STREAM_OPTIONS.get(address.scheme, {"rw_timeout": "5000000"})
        elif self._live:
            # In fragments, so that a power cut leaves a file that plays.
            name, options = f"file:{_unused(Path(self._target))}", {"movflags": "frag_keyframe+empty_moov"}
        else:
            name = f"file:{self._stack.enter_context(whole_or_not_at_all(Path(self._target)))}"
            options = {"movflags": "faststart"}
        container = self._stack.enter_context(av.open(name, "w", self._format, container_options=options))
        self._recorder, self._start_t = Recorder(container, has_sound=True), first.t
        self._recorder.add_encoded_video((first.picture.width, first.picture.height), live=self._live)
        return self._recorder


def _unused(path: Path) -> Path:
    """A box that restarts must not record over the first half."""
    chosen, count = path, 1
    while chosen.exists() and chosen.stat().st_size:
        count += 1
        chosen = path.with_stem(f"{path.stem}-{count}")
    if chosen != path:
        log.warning("%s exists, so this run is recorded as %s", path, chosen.name)
    return chosen


class LiveAnnotator(QueuedOutput):
    """On a thread of its own. It drops pictures rather than delay anything, and reconnects."""

    takes = (Frame, PlaybackSound)

    def __init__(self, target: str, settings: Settings, board: LiveState) -> None:
        super().__init__("out_video", self._write, 40, close_timeout_s=5)
        self._annotator = Annotator(target, settings.display, [settings.source.video], live=True)
        self._board, self._retry_s, self._complaint = board, 0.0, ""
        if "://" not in target and not os.access(Path(target).parent, os.W_OK):
            raise InputError(f"cannot write {target}. Check that its folder exists")

    def _write(self, item: object) -> None:
        if time.monotonic() < self._retry_s:
            return
        self._annotator.account = self._board._account
        try:
            self._annotator.take(item)
        except InputError as error:
            if str(error) != self._complaint:
                log.warning("%s; trying again", error)
            self._annotator.abort()
            self._retry_s, self._complaint = time.monotonic() + _RETRY_S, str(error)

    def run(self) -> None:
        super().run()
        self._annotator.close()

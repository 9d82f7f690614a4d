"""Keeps the recent past as packets, and writes each highlight from them as an MP4."""

import logging
import re
import threading
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

import av

from edge.config import ClipSettings
from edge.errors import InputError
from edge.events import Highlight
from edge.files import whole_or_not_at_all
from edge.media import Coded, PlaybackSound
from edge.outputs.clip_media import JpegPacker, Run, record, runs_between
from edge.outputs.disk import RESERVE_MB, has_room
from edge.outputs.recorder import Recorder

log = logging.getLogger(__name__)

# The longest highlight, its latest decision, and a keyframe before it.
_KEPT_S = 120
# After a keyframe of an intra refresh, the picture is whole only some seconds later.
_RUN_UP_S = 12
_OWN_CLIP = re.compile(r"highlight-(?:\d{3,}m-[\w-]+-)?[0-9a-f]{12}-\d+\.mp4")
Kept = Coded | PlaybackSound


def _size(item: Kept) -> int:
    return item.packet.size if isinstance(item, Coded) else sum(p.buffer_size for p in item.frame.planes)


class ClipMaker:
    def __init__(self, settings: ClipSettings) -> None:
        self._settings = settings
        self._ring: deque[tuple[Kept, int]] = deque()
        self._bytes = 0
        self._lock = threading.Lock()
        self._packer: JpegPacker | None = None
        try:
            Path(settings.folder).mkdir(parents=True, exist_ok=True)
        except OSError as error:
            log.warning("cannot make the clip folder %s: %s", settings.folder, error.strerror)

    def keep(self, item: object) -> None:
        if isinstance(item, Coded) and item.template and item.template.codec_context.name == "rawvideo":
            if not self._packer or self._packer.source is not item.template:
                self._packer = JpegPacker(item.template)
            for packed in self._packer.pack(item):
                self.keep(packed)
        elif isinstance(item, Coded | PlaybackSound):
            with self._lock:
                self._ring.append((item, size := _size(item)))
                self._bytes += size
                while self._ring and (
                    self._bytes > self._settings.ring_mb * 2**20 or self._ring[0][0].t < item.t - _KEPT_S
                ):
                    self._bytes -= self._ring.popleft()[1]

    def forget(self) -> None:
        with self._lock:
            self._ring.clear()
            self._bytes = 0

    def order(self, highlight: Highlight) -> Callable[[], None]:
        """Set a highlight's packets aside. The result writes its clip, on any thread."""
        with self._lock:
            kept = [item for item, _ in self._ring]
        sounds = [
            item for item in kept if isinstance(item, PlaybackSound) and highlight.t <= item.t < highlight.end
        ]
        packets = (item for item in kept if isinstance(item, Coded))
        return partial(self._write, highlight, runs_between(packets, highlight.t, highlight.end), sounds)

    def _write(self, highlight: Highlight, runs: list[Run], sounds: list[PlaybackSound]) -> None:
        path = Path(highlight.clip or "")
        try:
            if not runs and not sounds:
                raise InputError("none of it is left in memory. Raise clips.ring_mb")
            self._make_room(path.parent, 0)
            with whole_or_not_at_all(path) as draft:
                with av.open(
                    f"file:{draft}", "w", "mp4", container_options={"movflags": "faststart"}
                ) as file:
                    record(Recorder(file, bool(sounds)), highlight.t, highlight.end, runs, sounds)
                self._make_room(path.parent, draft.stat().st_size)
        except (av.FFmpegError, OSError, InputError) as error:
            log.warning("no clip for the highlight at %.0f s: %s", highlight.t, error)

    def _make_room(self, folder: Path, size: int) -> None:
        """Only clips that Touchline wrote are ever deleted, and only for the quota."""
        if not has_room(folder):
            raise InputError(f"the disk has under {RESERVE_MB} MB free")
        if size > self._settings.quota_mb * 2**20:
            raise InputError("it is larger than clips.quota_mb")
        own = sorted(
            (path.stat().st_mtime, path.stat().st_size, path)
            for path in folder.iterdir()
            if _OWN_CLIP.fullmatch(path.name)
        )
        over = size + sum(used for _, used, _ in own) - self._settings.quota_mb * 2**20
        for _, used, path in own:
            if over > 0 and size:
                log.warning("the clips are over their quota, so %s is deleted", path.name)
                path.unlink()
                over -= used


def _is_before_all(coded: Coded, highlights: Sequence[Highlight]) -> bool:
    """Whether this is a keyframe so early that none of them needs anything before it."""
    return coded.packet.is_keyframe and all(coded.t < highlight.t - _RUN_UP_S for highlight in highlights)


def cut_clips(media: Iterable[object], highlights: Sequence[Highlight], settings: ClipSettings) -> None:
    """For a recording: one more pass over its packets."""
    maker, waiting = ClipMaker(settings), sorted(highlights, key=lambda highlight: -highlight.end)
    for item in media:
        if isinstance(item, Coded) and _is_before_all(item, waiting):
            maker.forget()
        maker.keep(item)
        while waiting and isinstance(item, Coded | PlaybackSound) and item.t > waiting[-1].end + 2:
            maker.order(waiting.pop())()
        if not waiting:
            return
    for highlight in reversed(waiting):
        maker.order(highlight)()

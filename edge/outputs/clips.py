"""Keeps the recent past as packets, and writes each highlight from them as an MP4."""

import heapq
import io
import logging
import re
import shutil
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import chain
from pathlib import Path

import av

from edge.config import ClipSettings
from edge.errors import InputError
from edge.events import Highlight
from edge.files import whole_or_not_at_all
from edge.media import Coded, Picture, PlaybackSound
from edge.outputs.recorder import Recorder, at_most

log = logging.getLogger(__name__)

# The longest highlight, its latest decision, and a keyframe before it.
_KEPT_S = 120
_SPARE_DISK_MB = 100
_OWN_CLIP = re.compile(r"highlight-[0-9a-f]{12}-\d+\.mp4")
Kept = Coded | PlaybackSound


def _size(item: Kept) -> int:
    return item.packet.size if isinstance(item, Coded) else sum(p.buffer_size for p in item.frame.planes)


class _Packer:
    """Raw pictures would fill the ring in seconds, so they are kept as JPEG."""

    def __init__(self, template: av.VideoStream) -> None:
        self.source = template
        self._stream = av.open(io.BytesIO(), "w", "nut").add_stream("mjpeg", 30, {"qmax": "4"})
        codec, source = self._stream.codec_context, template.codec_context
        codec.width, codec.height, codec.pix_fmt = source.width, source.height, "yuvj420p"
        self._stream.time_base = Fraction(1, 1000)
        self._stream.container.start_encoding()  # type: ignore[attr-defined]
        self._count = 0

    def pack(self, coded: Coded) -> Iterator[Coded]:
        for frame in self.source.codec_context.decode(coded.packet):
            frame.pts, frame.time_base, self._count = self._count, Fraction(1, 30), self._count + 1
            yield from (
                Coded(coded.t, packet, coded.t, self._stream) for packet in self._stream.encode(frame)
            )


class ClipMaker:
    def __init__(self, settings: ClipSettings) -> None:
        self._settings = settings
        self._ring: deque[tuple[Kept, int]] = deque()
        self._bytes = 0
        self._lock = threading.Lock()
        self._packer: _Packer | None = None
        try:
            Path(settings.folder).mkdir(parents=True, exist_ok=True)
        except OSError as error:
            log.warning("cannot make the clip folder %s: %s", settings.folder, error.strerror)

    def keep(self, item: object) -> None:
        if isinstance(item, Coded) and item.template and item.template.codec_context.name == "rawvideo":
            if not self._packer or self._packer.source is not item.template:
                self._packer = _Packer(item.template)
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

    def order(self, highlight: Highlight) -> Callable[[], None]:
        """Set a highlight's packets aside. The result writes its clip, on any thread."""
        with self._lock:
            kept = [item for item, _ in self._ring]
        sounds = [
            item for item in kept if isinstance(item, PlaybackSound) and highlight.t <= item.t < highlight.end
        ]
        packets = [item for item in kept if isinstance(item, Coded) and item.decode_t < highlight.end]
        # After a reconnection the stream may be coded differently, and only its later part is used.
        packets = [item for item in packets if item.template is packets[-1].template]
        keys = [index for index, item in enumerate(packets) if item.packet.is_keyframe]
        first = max(
            (i for i in keys if packets[i].t <= highlight.t), default=keys[0] if keys else len(packets)
        )
        return partial(self._write, highlight, packets[first:], sounds)

    def _write(self, highlight: Highlight, packets: list[Coded], sounds: list[PlaybackSound]) -> None:
        path = Path(highlight.clip or "")
        try:
            if not packets and not sounds:
                raise InputError("none of it is left in memory. Raise clips.ring_mb")
            self._make_room(path.parent, 0)
            with whole_or_not_at_all(path) as draft:
                with av.open(
                    f"file:{draft}", "w", "mp4", container_options={"movflags": "faststart"}
                ) as file:
                    _record(Recorder(file, bool(sounds)), highlight.t, packets, sounds)
                self._make_room(path.parent, draft.stat().st_size)
        except (av.FFmpegError, OSError, InputError) as error:
            log.warning("no clip for the highlight at %.0f s: %s", highlight.t, error)

    def _make_room(self, folder: Path, size: int) -> None:
        """Only clips that Touchline wrote are ever deleted, and only for the quota."""
        if shutil.disk_usage(folder).free < _SPARE_DISK_MB * 2**20:
            raise InputError(f"the disk has under {_SPARE_DISK_MB} MB free")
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


def _record(recorder: Recorder, start_t: float, packets: list[Coded], sounds: list[PlaybackSound]) -> None:
    template = packets[0].template if packets else None
    pictures: Iterable[tuple[float, Coded | Picture]] = ()
    if (
        template
        and template.codec_context.name == "h264"
        and template.codec_context.pix_fmt in ("yuv420p", "yuvj420p", None)
    ):
        # What precedes `start_t`, back to a keyframe, gets negative times, which players skip.
        recorder.add_copied_video(template)
        pictures = ((coded.decode_t, coded) for coded in packets)
    elif template:
        decoded = ((t, picture) for t, picture in _decode(template, packets) if t >= start_t)
        if first := next(decoded, None):
            pictures = chain([first], decoded)
            recorder.add_encoded_video(at_most(first[1], (1920, 1920)))
    for t, item in heapq.merge(pictures, ((sound.t, sound) for sound in sounds), key=lambda pair: pair[0]):
        if isinstance(item, PlaybackSound):
            recorder.write_sound(item.frame, t - start_t)
        elif isinstance(item, Coded):
            recorder.write_packet(item.packet, item.t - start_t, t - start_t)
        else:
            recorder.write_image(recorder.render(item), t - start_t)
    recorder.finish()


def _decode(template: av.VideoStream, packets: list[Coded]) -> Iterator[tuple[float, Picture]]:
    decoder = av.CodecContext.create(template.codec_context.name, "r")
    assert isinstance(decoder, av.VideoCodecContext)
    source = template.codec_context
    decoder.extradata, decoder.width, decoder.height = source.extradata, source.width, source.height
    times = iter(sorted(coded.t for coded in packets))
    for packet in (*(coded.packet for coded in packets), None):
        try:
            frames = decoder.decode(packet)
        except av.InvalidDataError:
            next(times, None)
            continue
        for frame, t in zip(frames, times, strict=False):
            yield t, Picture.of_frame(frame, packets[-1].turns, float(template.sample_aspect_ratio or 1))


def cut_clips(media: Iterable[object], highlights: Sequence[Highlight], settings: ClipSettings) -> None:
    """For a recording: one more pass over its packets."""
    maker, waiting = ClipMaker(settings), sorted(highlights, key=lambda highlight: -highlight.end)
    for item in media:
        maker.keep(item)
        while waiting and isinstance(item, Coded | PlaybackSound) and item.t > waiting[-1].end + 2:
            maker.order(waiting.pop())()
        if not waiting:
            return
    for highlight in reversed(waiting):
        maker.order(highlight)()

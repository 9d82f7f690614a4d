"""Recordings and stills, read as fast as possible."""

import math
import os
import re
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from fractions import Fraction
from functools import partial
from pathlib import Path

import av
from av.container import InputContainer

from edge.errors import InputError
from edge.events import Part
from edge.media import SAMPLE_RATE, Coded, Frame, PlaybackSound, Samples, Tick
from edge.sources.connection import CHUNK_BYTES, Connection, TransportConnection
from edge.sources.container import Media, Reader, Wants
from edge.sources.read_ahead import read_ahead
from edge.urls import shown

_TICK_S = 0.5
_SUFFIXES = {
    "mp4", "m4v", "mov", "mkv", "webm", "avi", "ts", "mts", "m2ts", "mpg", "mpeg", "flv", "wmv", "mxf", "gif",
    "wav", "flac", "mp3", "ogg", "opus", "m4a", "aac", "jpg", "jpeg", "png", "webp", "bmp", "tif", "tiff",
}  # fmt: skip
# Long enough to hold a keyframe, so that decoding has begun by `start_s`.
_RUN_UP_S = 12
# These give the time of their end as their duration, wherever their timestamps begin.
_END_AS_DURATION = ("matroska,webm", "nut", "flv")
_TIMECODE = re.compile(r"(\d\d):(\d\d):(\d\d)([:;.])(\d{2,3})")


def open_file(path: str, skip_bytes: int = 0) -> InputContainer:
    if "://" in path:
        raise InputError(
            f"{shown(path)} is not a file. Give a recording, or read a stream with `touchline run`"
        )
    if not Path(path).exists():
        raise InputError(f"{path} does not exist. Check the path")
    if Path(path).is_dir() or (Path(path).is_file() and not Path(path).stat().st_size):
        raise InputError(
            f"{path} is {'a folder' if Path(path).is_dir() else 'empty'}. "
            "Give a video, a sound file or a still"
        )
    try:
        # The prefix and `pattern_type` keep a colon or a percent sign in a name from meaning anything.
        return av.open(
            f"file:{path}", options={"pattern_type": "none", "skip_initial_bytes": str(skip_bytes)}
        )
    except av.FFmpegError as error:
        raise InputError(
            f"cannot read {path} ({error.strerror}). Check that it is a complete video, sound file or still"
        ) from None


@contextmanager
def connect(path: str, skip_bytes: int = 0) -> Iterator[Connection]:
    """`skip_bytes` is for formats that can be read from anywhere, as a transport stream can."""
    with open_file(path, skip_bytes) as container:
        if container.format.name != "mpegts" or not Path(path).is_file():
            yield Connection(container, is_finite=True)
            return
    with open(path, "rb") as file:
        file.seek(skip_bytes)
        chunks = iter(partial(file.read, CHUNK_BYTES), b"")
        with closing(TransportConnection(chunks, {}, is_finite=True)) as connection:
            yield connection


def media_in(folder: str | Path) -> list[str]:
    """The recordings and stills in a folder and below it, with clip2 before clip10."""
    paths = [
        os.path.join(parent, name)
        for parent, _, names in os.walk(folder)
        for name in names
        if name.lower().rpartition(".")[2] in _SUFFIXES and not name.startswith(".")
    ]
    if not paths:
        raise InputError(f"the folder {folder} holds no video, sound or stills. Check the path")
    return sorted(paths, key=lambda path: re.sub(r"\d+", lambda digits: digits[0].zfill(20), path))


def is_still(container: InputContainer) -> bool:
    return container.format.name == "image2" or container.format.name.endswith("_pipe")


def _length_s(container: InputContainer) -> float:
    length, start = container.duration or 0, container.start_time or 0
    if container.format.name in _END_AS_DURATION and 0 < start < length:
        length -= start
    return length / av.time_base


def duration_s(path: str) -> float:
    with open_file(path) as container:
        return _length_s(container)


def start_timecode(path: str) -> tuple[int, bool]:
    """The camera's timecode at the first picture as a count of frames, or 0; and if it is drop-frame."""
    with open_file(path) as container:
        rate = next((stream.guessed_rate for stream in container.streams.video), None) or Fraction(25)
        tags = (tag for part in (container, *container.streams) for tag in part.metadata.items())
        text = next((value for key, value in tags if key.lower() == "timecode"), "")
    if not (found := _TIMECODE.fullmatch(text)):
        return 0, False
    fps, minutes = round(float(rate)), 60 * int(found[1]) + int(found[2])
    frames = (60 * minutes + int(found[3])) * fps + int(found[5])
    if found[4] == ":" or fps % 30:
        return frames, False
    # Two numbers in 30 are left out at the start of each minute, except every tenth minute.
    return frames - fps // 15 * (minutes - minutes // 10), True


def read_recording(
    paths: Sequence[str], wants: Wants, start_s: float = 0, end_s: float = math.inf
) -> Iterator[Media | Tick | Part]:
    """One recording, which may be split over several files. Times count from its very beginning."""
    media = _read_files(paths, wants, start_s, end_s)
    return read_ahead(media) if wants.pictures else media


def _read_files(
    paths: Sequence[str], wants: Wants, start_s: float, end_s: float
) -> Generator[Media | Tick | Part, None, None]:
    t, index, ticked_t, found = 0.0, 0, 0.0, False
    for path in paths:
        if len(paths) > 1:
            yield Part(t=t, path=path)
        with connect(path) as connection, closing(Reader(connection, path, wants, t, index)) as reader:
            still, length_s = is_still(connection.container), _length_s(connection.container)
            for item in read_between(reader, start_s, end_s):
                if isinstance(item, Frame):
                    item.is_still = still
                if isinstance(item, Coded) or (item := _within(item, start_s, end_s)):  # type: ignore[assignment]
                    found = True
                    yield item
                    if item.t > ticked_t + _TICK_S:
                        yield Tick(ticked_t := item.t)
            if reader.timeline.end_t - t < length_s - 2 and end_s == math.inf:
                reader.report_damage("it ends early")
            t, index = reader.timeline.end_t, reader.next_index
        if t > end_s:
            break
    if start_s and t <= start_s:
        raise InputError(f"{paths[0]} ends at {t:.1f} s, before --start. Give an earlier start")
    if not found and (reader.damaged or not t):
        raise InputError(f"nothing in {paths[0]} can be decoded. Check that it is a complete recording")
    if not still:
        yield Tick(min(t, end_s))


def _within(
    item: Frame | Samples | PlaybackSound, start_s: float, end_s: float
) -> Frame | Samples | PlaybackSound | None:
    if isinstance(item, Samples) and item.t < start_s:
        rest = item.values[round((start_s - item.t) * SAMPLE_RATE) :]
        return Samples(start_s, rest) if len(rest) else None
    return item if start_s <= item.t < end_s else None


def read_between(reader: Reader, start_s: float, end_s: float) -> Iterator[Media]:
    """All between these times, and a little on either side."""
    yield from _read_to_change(reader, start_s, end_s)
    while reader.timeline.end_t <= end_s + 1 and reader.follow_change():
        yield from _read_to_change(reader, start_s, end_s)


def _read_to_change(reader: Reader, start_s: float, end_s: float) -> Iterator[Media]:
    # Packets before `start_s` are counted, not decoded, so that frame numbers are the whole file's.
    run_up: list[Coded] = []
    last_key = 0
    for coded in reader.packets():
        if coded.t > end_s + 1:
            break
        if coded.t >= start_s - 1:
            for early in run_up:
                yield from reader.decode(early)
            run_up.clear()
            yield from reader.decode(coded)
        elif coded.template:
            if coded.packet.is_keyframe:
                # A keyframe of an intra refresh gives a whole picture only by the time of the next.
                _pass_over(reader, run_up, last_key)
                last_key = len(run_up)
            elif len(run_up) * reader.frame_s > 10 * _RUN_UP_S:
                _pass_over(reader, run_up, len(run_up))
                last_key = 0
            run_up.append(coded)
    _pass_over(reader, run_up, len(run_up))
    yield from reader.flush()


def _pass_over(reader: Reader, run_up: list[Coded], count: int) -> None:
    for _ in range(count):
        reader.skip_picture()
    del run_up[:count]

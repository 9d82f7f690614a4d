"""Recordings and stills, read as fast as possible."""

import math
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import av
from av.container import InputContainer

from edge.errors import InputError
from edge.media import SAMPLE_RATE, Coded, Frame, Picture, PlaybackSound, Samples, Tick
from edge.sources.container import SPLICED_FORMATS, Media, Reader, Wants

_TICK_S = 0.5
_SUFFIXES = {
    "mp4", "m4v", "mov", "mkv", "webm", "avi", "ts", "mts", "m2ts", "mpg", "mpeg", "flv", "wmv", "mxf", "gif",
    "wav", "flac", "mp3", "ogg", "opus", "m4a", "aac", "jpg", "jpeg", "png", "webp", "bmp", "tif", "tiff",
}  # fmt: skip
# Long enough to hold a keyframe, so that decoding has begun by `start_s`.
_RUN_UP_S = 12


def open_file(path: str) -> InputContainer:
    if not Path(path).exists():
        raise InputError(f"{path} does not exist. Check the path")
    if Path(path).is_dir() or (Path(path).is_file() and not Path(path).stat().st_size):
        raise InputError(
            f"{path} is {'a folder' if Path(path).is_dir() else 'empty'}. "
            "Give a video, a sound file or a still"
        )
    try:
        # The prefix and `pattern_type` keep a colon or a percent sign in a name from meaning anything.
        return av.open(f"file:{path}", options={"pattern_type": "none"})
    except av.FFmpegError as error:
        raise InputError(
            f"cannot read {path} ({error.strerror}). Check that it is a complete video, sound file or still"
        ) from None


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


def duration_s(path: str) -> float:
    with open_file(path) as container:
        return (container.duration or 0) / av.time_base


def read_recording(
    paths: Sequence[str], wants: Wants, start_s: float = 0, end_s: float = math.inf
) -> Iterator[Media | Tick]:
    """One recording, which may be split over several files. Times count from its very beginning."""
    t, index, ticked_t, found = 0.0, 0, 0.0, False
    for path in paths:
        with open_file(path) as container:
            reader, still = Reader(container, path, wants, t, index), is_still(container)
            for item in _read(reader, start_s, end_s):
                if isinstance(item, Frame):
                    item.is_still = still
                if isinstance(item, Coded) or (item := _within(item, start_s, end_s)):  # type: ignore[assignment]
                    found = True
                    yield item
                    if item.t > ticked_t + _TICK_S:
                        yield Tick(ticked_t := item.t)
            if (
                not reader.damaged
                and reader.timeline.end_t - t < (container.duration or 0) / av.time_base - 2
                and end_s == math.inf
            ):
                reader.report_damage("it ends early")
            t, index = reader.timeline.end_t, reader.decoder.next_index if reader.decoder else index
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


def _read(reader: Reader, start_s: float, end_s: float) -> Iterator[Media]:
    # Packets before `start_s` are counted, not decoded, so that frame numbers are the whole file's.
    run_up: list[Coded] = []
    for coded in reader.packets():
        if coded.t > end_s + 1:
            break
        if coded.t >= start_s - 1:
            for early in run_up:
                yield from reader.decode(early)
            run_up.clear()
            yield from reader.decode(coded)
        elif coded.packet.stream is reader.video and reader.decoder:
            if coded.packet.is_keyframe or len(run_up) * reader.frame_s > 10 * _RUN_UP_S:
                reader.decoder.next_index += len(run_up)
                run_up.clear()
            run_up.append(coded)
    yield from reader.flush()


def read_for_viewing(path: str, start_s: float, end_s: float) -> Iterator[Media]:
    """Every picture and all the sound between two times. It seeks, so frames are not numbered."""
    with open_file(path) as container:
        reader = Reader(container, path, Wants(sound=False, every_picture=True, playback=True))
        if start_s > _RUN_UP_S and container.format.name not in SPLICED_FORMATS:
            container.seek(round((start_s - 1) * av.time_base) + (container.start_time or 0))
        yield from (item for item in _read(reader, start_s, end_s) if start_s <= item.t < end_s)


def keyframes_near(path: str, times_s: Sequence[float]) -> Iterator[Picture]:
    """For thumbnails: the keyframe before each time, which costs one decode."""
    with open_file(path) as container, suppress(av.FFmpegError):
        for t in times_s if container.streams.video else ():
            container.seek(round(t * av.time_base) + (container.start_time or 0))
            if not (frame := next(container.decode(video=0), None)):
                return
            aspect = float(container.streams.video[0].sample_aspect_ratio or 1)
            yield Picture.of_frame(frame, round(frame.rotation / 90), aspect)

"""Decodes a match's footage on the match's own time, whichever files it lies in."""

import math
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import replace

import av
import cv2

from edge.config import SourceSettings
from edge.export.footage import Stretch
from edge.media import Frame, Picture, PlaybackSound
from edge.outputs.recorder import planes_of
from edge.sources.container import Wants
from edge.sources.seeking import read_stretch
from edge.sources.tracks import Choice

# Event times are rounded to a millisecond; a shot's first frame must not fall outside it.
_ROUNDING_S = 0.001
# 50 and 60 pictures a second cost twice as much to encode, and 25 or 30 do for watching.
_CLOSEST_FRAMES_S = 1 / 35


def play(
    stretches: Sequence[Stretch], settings: SourceSettings, *, pictures: bool = True, sound: bool = True
) -> Generator[Frame | PlaybackSound, None, None]:
    wants = Wants(pictures, sound=False, every_picture=True, playback=sound, choice=Choice.of(settings))
    shown_t = -math.inf
    for stretch in stretches:
        start_s, end_s = (t - stretch.file_t - _ROUNDING_S for t in (stretch.start_t, stretch.end_t))
        with closing(read_stretch(stretch.path, wants, start_s, end_s)) as items:
            for item in items:
                item = replace(item, t=item.t + stretch.file_t)
                if isinstance(item, Frame):
                    if item.t < shown_t + _CLOSEST_FRAMES_S or not _make_ready(item.picture):
                        continue
                    shown_t = item.t
                yield item


def _make_ready(picture: Picture) -> bool:
    """False for a damaged picture. Of an interlaced one only the top field is kept, or movement is combed."""
    try:
        frame = picture.decoded()
    except av.FFmpegError:
        return False
    if frame.interlaced_frame and frame.format.name in ("yuv420p", "yuv422p", "yuvj420p", "yuvj422p"):
        frame.make_writable()
        for plane in planes_of(frame):
            plane[1:-1:2] = cv2.addWeighted(plane[:-2:2], 0.5, plane[2::2], 0.5, 0)
    return True


def first_picture(stretches: Sequence[Stretch], settings: SourceSettings) -> Picture | None:
    with closing(play(stretches, settings, sound=False)) as items:
        return next((item.picture for item in items if isinstance(item, Frame)), None)

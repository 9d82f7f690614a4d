"""Decodes a match's footage on the match's own time, whichever files it lies in."""

import math
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import replace

from edge.config import SourceSettings
from edge.export.footage import Stretch
from edge.media import Frame, Picture, PlaybackSound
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
                    if item.t < shown_t + _CLOSEST_FRAMES_S:
                        continue
                    shown_t = item.t
                yield item


def first_picture(stretches: Sequence[Stretch], settings: SourceSettings) -> Picture | None:
    with closing(play(stretches, settings, sound=False)) as items:
        return next((item.picture for item in items if isinstance(item, Frame)), None)

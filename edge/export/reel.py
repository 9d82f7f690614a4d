"""Joins the best highlights into one video."""

import os
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import av

from edge.errors import InputError
from edge.events import Event, Highlight, Retract, Transition
from edge.files import whole_or_not_at_all
from edge.media import Frame, PlaybackSound
from edge.outputs.recorder import Recorder, at_most

_SNAP_S, _SHORTEST_S = 2.5, 3.0
_LARGEST = (1920, 1080)
Read = Callable[[str, float, float], Iterable[object]]
"""Every picture and all the sound of a file between two times."""


@dataclass(frozen=True)
class Piece:
    path: str
    start_s: float
    end_s: float


def _snap(t: float, cuts: Sequence[float], earliest: float, latest: float) -> float:
    near = cuts[bisect_left(cuts, max(t - _SNAP_S, earliest)) : bisect_left(cuts, min(t + _SNAP_S, latest))]
    return min(near, key=lambda cut: abs(cut - t), default=t)


def choose_pieces(events: Sequence[Event], length_s: float) -> list[Piece]:
    """The best highlights that fit, in the order they happened, from their clips or the recording."""
    withdrawn = {event.target for event in events if isinstance(event, Retract)}
    highlights = [event for event in events if isinstance(event, Highlight) and event.id not in withdrawn]
    if not highlights:
        raise InputError("there are no highlights for a reel. Raise highlights.sensitivity, or mark some")
    cuts: dict[str, list[float]] = {highlight.run: [] for highlight in highlights}
    for event in sorted(
        (e for e in events if isinstance(e, Transition) and e.run in cuts), key=lambda e: e.t
    ):
        cuts[event.run].append(event.t)
    pieces: dict[int, Piece] = {}
    for order, highlight in sorted(enumerate(highlights), key=lambda pair: -pair[1].score):
        has_clip = os.path.isfile(highlight.clip or "")
        if not has_clip and not os.path.isfile(highlight.source):
            continue
        earliest, latest = (highlight.t, highlight.end) if has_clip else (0, float("inf"))
        start = _snap(highlight.t, cuts[highlight.run], earliest, highlight.end - _SHORTEST_S)
        end = _snap(highlight.end, cuts[highlight.run], start + _SHORTEST_S, latest)
        if end - start > length_s and pieces:
            continue
        # The climax is near the end, so a highlight that is too long loses its beginning.
        start = max(start, end - length_s)
        path = highlight.clip if has_clip and highlight.clip else highlight.source
        pieces[order] = Piece(path, start - earliest, end - earliest)
        length_s -= end - start
    if not pieces:
        raise InputError("neither the highlights' clips nor their recording is here. Use --clips, or --video")
    return [pieces[order] for order in sorted(pieces)]


def write_reel(pieces: Sequence[Piece], path: Path, read: Read) -> None:
    first = next((item for item in read(pieces[0].path, 0, 5) if isinstance(item, Frame)), None)
    if not first:
        raise InputError(f"{pieces[0].path} has no picture to make a reel from")
    with (
        whole_or_not_at_all(path) as draft,
        av.open(f"file:{draft}", "w", "mp4", container_options={"movflags": "faststart"}) as file,
    ):
        recorder, t = Recorder(file, has_sound=True), 0.0
        recorder.add_encoded_video(at_most(first.picture, _LARGEST))
        for piece in pieces:
            # Event times are rounded to a millisecond; a shot's first frame must not fall outside.
            for item in read(piece.path, max(0, piece.start_s - 0.001), piece.end_s - 0.001):
                if isinstance(item, Frame):
                    recorder.write_image(recorder.render(item.picture), t + item.t - piece.start_s)
                elif isinstance(item, PlaybackSound):
                    recorder.write_sound(item.frame, t + item.t - piece.start_s)
            t += piece.end_s - piece.start_s
            recorder.pad_sound(t)
        recorder.finish()

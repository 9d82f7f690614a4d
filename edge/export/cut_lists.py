"""Formats that a video editor opens: CMX 3600 EDL and OpenTimelineIO. Each moment becomes a clip."""

import json
import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from pathlib import Path

from edge.export.match_clock import elapsed
from edge.export.moments import cuts
from edge.export.spans import Span
from edge.export.tables import printable
from edge.export.timeline import Timeline

log = logging.getLogger(__name__)

_RATES = [
    *map(Fraction, (10, 12, 15, 20, 24, 25, 30, 48, 50, 60, 100, 120)),
    *(Fraction(base * 1000, 1001) for base in (24, 30, 60)),
]


@dataclass(frozen=True)
class _Cut:
    heading: str
    path: str
    origin_frame: int
    first_frame: int
    """By the file's own timecode, which begins at `origin_frame`."""
    frames: int
    is_drop_frame: bool


def _frame_rate(timeline: Timeline) -> Fraction:
    """The footage's own if it is at hand; else the usual rate that the events' frames and times fit."""
    for stretch in timeline.footage.playable[:1]:
        from edge.sources.files import open_file

        with open_file(stretch.path) as container:
            if rate := next((stream.guessed_rate for stream in container.streams.video), None):
                return Fraction(rate.numerator, rate.denominator)
    frame, t = max(((getattr(event, "frame", 0), event.t) for event in timeline.events), default=(0, 0))
    return min(_RATES, key=lambda rate: abs(rate - frame / t)) if frame and t else Fraction(25)


def _timecode_of(path: str, is_here: bool) -> tuple[int, bool]:
    if not is_here:
        return 0, False
    from edge.sources.files import start_timecode

    return start_timecode(path)


def _cuts(timeline: Timeline, spans: Sequence[Span], rate: Fraction) -> Iterator[_Cut]:
    """A moment that crosses from one file into the next is two cuts."""
    timecode_of, beyond = cache(_timecode_of), []
    for span in cuts(timeline, spans):
        if not (stretches := timeline.footage.for_editor(span.start, span.end)):
            beyond.append(span)
        for stretch in stretches:
            origin, is_drop_frame = timecode_of(stretch.path, stretch.is_here)
            first, end = (round((t - stretch.file_t) * rate) for t in (stretch.start_t, stretch.end_t))
            if end > first:
                heading = timeline.heading(span)
                yield _Cut(heading, stretch.path, origin, origin + first, end - first, is_drop_frame)
    if beyond:
        log.warning(
            "the recording ends before %s, so moments are left out. If it has parts, give --video for each",
            elapsed(beyond[0].start),
        )


def _timecode(frames: int, fps: int, is_drop_frame: bool) -> str:
    if is_drop_frame:
        # SMPTE 12M: each minute but every tenth leaves out its first two numbers in 30.
        dropped = fps // 15
        tens, rest = divmod(frames, 600 * fps - 9 * dropped)
        frames += dropped * (9 * tens + max(0, rest - dropped) // (60 * fps - dropped))
    seconds, frame = divmod(frames, fps)
    separator = ";" if is_drop_frame else ":"
    return f"{seconds // 3600 % 24:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{separator}{frame:02}"


def to_edl(timeline: Timeline, spans: Sequence[Span]) -> str:
    rate = _frame_rate(timeline)
    found = list(_cuts(timeline, spans, rate))
    is_drop_frame = any(cut.is_drop_frame for cut in found)
    counting = "DROP FRAME" if is_drop_frame else "NON-DROP FRAME"
    lines, at = [f"TITLE: {printable(timeline.headline)}", f"FCM: {counting}", ""], 0
    for number, cut in enumerate(found, 1):
        frames = cut.first_frame, cut.first_frame + cut.frames, at, at + cut.frames
        times = " ".join(_timecode(count, round(rate), is_drop_frame) for count in frames)
        lines += [
            f"{number:03}  AX       AA/V  C        {times}",
            f"* FROM CLIP NAME: {printable(Path(cut.path).name)}",
            f"* COMMENT: {printable(cut.heading)}",
            "",
        ]
        at += cut.frames
    return "\n".join(lines)


def to_otio(timeline: Timeline, spans: Sequence[Span]) -> str:
    rate = _frame_rate(timeline)

    def node(schema: str, **fields: object) -> dict[str, object]:
        return {"OTIO_SCHEMA": f"{schema}.1", **fields}

    def time(frames: int) -> dict[str, object]:
        return node("RationalTime", rate=float(rate), value=frames)

    def clip(cut: _Cut) -> dict[str, object]:
        url = cut.path if "://" in cut.path else Path(cut.path).absolute().as_uri()
        return node(
            "Clip",
            name=cut.heading,
            source_range=node("TimeRange", start_time=time(cut.first_frame), duration=time(cut.frames)),
            media_reference=node(
                "ExternalReference", target_url=url, available_range=available(cut.path, cut.origin_frame)
            ),
        )

    @cache
    def available(path: str, origin: int) -> dict[str, object] | None:
        """Without it, an editor takes the file to begin at timecode zero."""
        if not origin:
            return None
        from edge.sources.files import duration_s

        return node("TimeRange", start_time=time(origin), duration=time(round(duration_s(path) * rate)))

    clips = list(map(clip, _cuts(timeline, spans, rate)))
    tracks = [node("Track", name=kind, kind=kind, children=clips) for kind in ("Video", "Audio")]
    document = node("Timeline", name=timeline.headline, tracks=node("Stack", children=tracks))
    return json.dumps(document, indent=1, ensure_ascii=False) + "\n"

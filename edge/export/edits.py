"""Formats that a video editor opens: CMX 3600 EDL and OpenTimelineIO. Each span becomes a clip."""

import json
import os
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

from edge.export.spans import Span, Timeline
from edge.export.tables import printable

_RATES = [
    *map(Fraction, (10, 12, 15, 20, 24, 25, 30, 48, 50, 60, 100, 120)),
    *(Fraction(base * 1000, 1001) for base in (24, 30, 60)),
]


def frame_rate(timeline: Timeline) -> Fraction:
    """The recording's own if it is at hand; else the usual rate that the events' frames and times fit."""
    if os.path.isfile(timeline.source):
        from edge.sources.files import open_file

        with open_file(timeline.source) as container:
            if rate := next((stream.guessed_rate for stream in container.streams.video), None):
                return Fraction(rate.numerator, rate.denominator)
    t, frame = max(((e.t, e.frame) for e in timeline.events if hasattr(e, "frame")), default=(0, 0))
    return min(_RATES, key=lambda rate: abs(rate - frame / t)) if t else Fraction(25)


def _clips(timeline: Timeline, rate: Fraction) -> Iterator[tuple[Span, int, int]]:
    """Each span with its first frame and its length; an instant gets one second."""
    for span in timeline.spans:
        first = round(span.start * rate)
        yield span, first, round(span.end * rate) - first or round(rate)


def to_edl(timeline: Timeline) -> str:
    rate, name = frame_rate(timeline), printable(Path(timeline.source).name)

    def timecode(frames: int) -> str:
        seconds, frame = divmod(frames, round(rate))
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}:{frame:02}"

    lines, at = [f"TITLE: {name}", "FCM: NON-DROP FRAME", ""], 0
    for number, (span, first, length) in enumerate(_clips(timeline, rate), 1):
        times = " ".join(map(timecode, (first, first + length, at, at + length)))
        lines += [f"{number:03}  AX       AA/V  C        {times}", f"* FROM CLIP NAME: {name}"]
        lines += [f"* COMMENT: {printable(timeline.heading(span))}", ""]
        at += length
    return "\n".join(lines)


def to_otio(timeline: Timeline) -> str:
    rate = frame_rate(timeline)
    url = timeline.source if "://" in timeline.source else Path(timeline.source).absolute().as_uri()

    def node(schema: str, **fields: object) -> dict[str, object]:
        return {"OTIO_SCHEMA": f"{schema}.1", **fields}

    def time(frames: int) -> dict[str, object]:
        return node("RationalTime", rate=float(rate), value=frames)

    clips = [
        node(
            "Clip",
            name=timeline.heading(span),
            source_range=node("TimeRange", start_time=time(first), duration=time(length)),
            media_reference=node("ExternalReference", target_url=url),
        )
        for span, first, length in _clips(timeline, rate)
    ]
    tracks = [node("Track", name=kind, kind=kind, children=clips) for kind in ("Video", "Audio")]
    document = node("Timeline", name=Path(timeline.source).stem, tracks=node("Stack", children=tracks))
    return json.dumps(document, indent=1, ensure_ascii=False) + "\n"

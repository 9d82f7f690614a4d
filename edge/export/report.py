"""A match report in one HTML file."""

import os
from base64 import b64encode
from collections import defaultdict
from collections.abc import Sequence
from html import escape
from pathlib import Path
from string import Template
from urllib.parse import quote

from edge.events import Excitement, Match
from edge.export.spans import Span, Timeline

_MOST_THUMBNAILS = 40
_THUMBNAIL_SIZE = (480, 270)
_CURVE_POINTS = 600


def _clock(timeline: Timeline, t: float) -> str:
    return timeline.match_time(t)[1] or f"{int(t) // 3600}:{int(t) // 60 % 60:02}:{int(t) % 60:02}"


def _thumbnails(video: str, spans: Sequence[Span]) -> dict[float, str]:
    from edge.outputs.recorder import as_jpeg
    from edge.sources.files import keyframes_near

    best = sorted(spans, key=lambda span: -(span.score or 0))[:_MOST_THUMBNAILS]
    pictures = keyframes_near(video, [(span.start + 2 * span.end) / 3 for span in best])
    return {
        span.start: b64encode(as_jpeg(picture, _THUMBNAIL_SIZE)).decode()
        for span, picture in zip(best, pictures, strict=False)
    }


def _curve(timeline: Timeline, highlights: Sequence[Span]) -> str:
    seconds = [event for event in timeline.events if isinstance(event, Excitement)]
    if not seconds:
        return ""
    start, end = min(second.t for second in seconds), max(second.t for second in seconds) + 1
    peaks = [0.0] * min(_CURVE_POINTS, int(end - start))
    width = (end - start) / len(peaks)
    for second in seconds:
        index = int((second.t - start) / width)
        peaks[index] = max(peaks[index], second.score)
    points = " ".join(f"{start + (i + 0.5) * width:.1f},{1 - peak:.2f}" for i, peak in enumerate(peaks))
    bands = "".join(
        f'<rect data-t="{span.start}" x="{span.start}" width="{span.end - span.start:.1f}" height="1"/>'
        for span in highlights
    )
    return (
        f'<h2>Excitement</h2><svg viewBox="{start} 0 {end - start} 1" preserveAspectRatio="none">'
        f'<polygon points="{start},1 {points} {end},1"/>{bands}</svg>'
    )


def _players(timeline: Timeline) -> str:
    appearances = defaultdict(list)
    for span in timeline.spans:
        if span.type == "player":
            appearances[span.team, int(span.number) if span.number.isdecimal() else 0, span.title].append(
                span
            )
    return "".join(
        f"<tr><th>{escape(title)}<td>{sum(span.end - span.start for span in spans):.0f} s<td>"
        + " ".join(f'<button data-t="{span.start}">{_clock(timeline, span.start)}</button>' for span in spans)
        for (*_, title), spans in sorted(appearances.items())
    )


def to_html(timeline: Timeline, folder: Path = Path()) -> str:
    """`folder` is where the report will lie; it links to the video from there."""
    highlights = [span for span in timeline.spans if span.type == "highlight"]
    has_video = os.path.isfile(timeline.source)
    thumbnails = _thumbnails(timeline.source, highlights) if has_video and highlights else {}
    tiles = "".join(
        f'<button data-t="{span.start}">'
        + f'<img alt="" src="data:image/jpeg;base64,{thumbnails.get(span.start)}">'
        * (span.start in thumbnails)
        + f"<b>{_clock(timeline, span.start)}</b> {escape(', '.join(span.players))}</button>"
        for span in highlights
    )
    rows = "".join(
        f'<tr data-t="{span.start}"><td>{_clock(timeline, span.start)}<td>{escape(span.title)}'
        f"<td>{span.end - span.start:.1f} s"
        for span in timeline.spans
    )
    teams = next((event.teams for event in timeline.events if isinstance(event, Match)), ())
    link = quote(os.path.relpath(timeline.source, folder)) if has_video else ""
    return Template(Path(__file__).with_suffix(".html").read_text(encoding="utf-8")).substitute(
        title=escape(" v ".join(teams) or Path(timeline.source).name),
        video=f'<video controls preload="metadata" src="{link}"></video>' * has_video,
        curve=_curve(timeline, highlights),
        highlights=tiles or "None",
        players=_players(timeline) or "<tr><td>None",
        rows=rows,
    )

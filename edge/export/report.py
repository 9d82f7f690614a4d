"""A match report in one HTML file: the result, the goals, the highlights and the players."""

import os
from base64 import b64encode
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import jinja2

from edge.config import SourceSettings
from edge.events import Person
from edge.export.chart import axis, excitement_peaks
from edge.export.moments import moments, rank
from edge.export.spans import Span
from edge.export.timeline import Timeline, moment_t, squad_order

_MOST_PICTURES = 60
_PICTURE_SIZE = (480, 270)
_CURVE_POINTS = 300
_AFTER_GOAL_S = 1.0


@dataclass(frozen=True)
class _PlayerRow:
    person: Person
    colour: str | None
    goals: int
    seen_s: float
    moments: list[Span]


def _picture(timeline: Timeline, span: Span, settings: SourceSettings) -> str:
    """A goal as it goes in; anything else towards its end, where its climax is."""
    t = (span.start + 2 * span.end) / 3 if span.goal_t is None else span.goal_t + _AFTER_GOAL_S
    if not (stretches := timeline.footage.between(max(span.start, min(t, span.end - 1)), span.end)):
        return ""
    from edge.export.playback import first_picture
    from edge.outputs.recorder import as_jpeg

    picture = first_picture(stretches, settings)
    return b64encode(as_jpeg(picture, _PICTURE_SIZE)).decode() if picture else ""


def _players(spans: Sequence[Span], watched: Sequence[Span]) -> dict[str, list[_PlayerRow]]:
    appearances: dict[Person, list[Span]] = defaultdict(list)
    own_moments: dict[Person, list[Span]] = defaultdict(list)
    for found, among in ((appearances, spans), (own_moments, watched)):
        for span in among:
            if span.type == "player":
                found[span.people[0]].append(span)
    scorers = [scorer for span in spans if span.type == "goal" for scorer in span.scorers]
    teams: dict[str, list[_PlayerRow]] = defaultdict(list)
    for person in sorted({*own_moments, *scorers}, key=squad_order):
        seen = appearances[person]
        seen_s = sum(span.length_s - span.replayed_s for span in seen)
        colour = next((span.colour for span in seen if span.colour), None)
        row = _PlayerRow(person, colour, scorers.count(person), seen_s, own_moments[person])
        teams[person.team or "Team not known"].append(row)
    return teams


def to_html(
    timeline: Timeline, spans: Sequence[Span], filtered_by: str, folder: Path, settings: SourceSettings
) -> str:
    """`folder` is where the report will lie; it links to the video from there."""
    watched = moments(timeline, spans)
    highlights = [span for span in watched if span.type == "highlight"]
    best = sorted(highlights, key=rank, reverse=True)[:_MOST_PICTURES]
    start_t, end_t = timeline.extent
    files = [
        {"link": quote(os.path.relpath(one.path, folder)), "name": Path(one.path).name}
        | {"at": one.file_t, "start": one.start_t, "end": one.end_t}
        for one in timeline.footage.playable
    ]
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("edge.export", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("report.html").render(
        match=timeline,
        filtered_by=filtered_by,
        files=files,
        goals=[span for span in watched if span.type == "goal"],
        highlights=highlights,
        pictures={span.start: _picture(timeline, span, settings) for span in best},
        teams=_players(spans, watched),
        rows=sorted(spans, key=moment_t),
        peaks=excitement_peaks(timeline, _CURVE_POINTS),
        ticks=axis(timeline),
        across=lambda t: round(100 * (t - start_t) / (end_t - start_t), 2),
        plays=lambda span: bool(timeline.footage.between(span.start, max(span.end, span.start + 1))),
    )

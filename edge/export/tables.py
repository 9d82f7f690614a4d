"""Formats that list spans: CSV, WebVTT and Sportscode XML."""

import csv
import html
import io
import re
from collections.abc import Iterable, Sequence
from xml.etree import ElementTree

from edge.export.moments import moments
from edge.export.spans import Span
from edge.export.timeline import Timeline, moment_t

_COLUMNS = (
    "type start_s end_s half match_time label number team players score source "
    "kind scorer home_score away_score in_replay"
)
_SHORTEST_CUE_S = 1.0
_GOAL_CUE_S = 5.0
_LONGEST_NAME_BYTES = 150


def _as_text(cell: str) -> str:
    """A spreadsheet takes a cell that starts with one of these for a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def printable(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f\x85\u2028\u2029\ufffe\uffff]", " ", text)


def file_name(*words: str) -> str:
    """Safe on every file system, whatever was typed."""
    name = "_".join(filter(None, (re.sub(r"[^\w+]+", "-", word).strip("-") for word in words)))
    return name.encode()[:_LONGEST_NAME_BYTES].decode(errors="ignore")


def to_csv(recordings: Iterable[tuple[Timeline, Sequence[Span]]]) -> str:
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(_COLUMNS.split())
    for timeline, spans in recordings:
        writer.writerows(_row(timeline, span) for span in spans)
    return out.getvalue()


def _row(timeline: Timeline, span: Span) -> list[object]:
    time = timeline.clock.at(span.start)
    subject = span.people if span.type in ("player", "reaction") else span.scorers
    texts = [
        span.label or span.type,
        subject[0].number if subject else "",
        span.team,
        "; ".join(timeline.name(person) for person in span.people if person.name),
    ]
    return [
        span.type,
        f"{span.start:.3f}",
        f"{span.end:.3f}",
        *((time.half, time.clock) if time else ("", "")),
        *map(_as_text, texts),
        span.score,
        _as_text(timeline.source),
        span.kind,
        _as_text("; ".join(map(timeline.name, span.scorers))),
        *(timeline.scores.at(moment_t(span)) or ("", "")),
        "yes" if span.is_replayed else "",
    ]


def _vtt_time(t: float) -> str:
    seconds, milliseconds = divmod(round(t * 1000), 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{milliseconds:03}"


def to_vtt(timeline: Timeline, spans: Sequence[Span]) -> str:
    cues = ["WEBVTT\n"]
    for span in spans:
        end = max(span.end, span.start + (_GOAL_CUE_S if span.type == "goal" else _SHORTEST_CUE_S))
        text = html.escape(printable(timeline.heading(span)), quote=False)
        cues.append(f"{_vtt_time(span.start)} --> {_vtt_time(end)}\n{text}\n")
    return "\n".join(cues)


def to_sportscode(timeline: Timeline, spans: Sequence[Span]) -> str:
    def add(parent: ElementTree.Element, tag: str, **fields: object) -> ElementTree.Element:
        element = ElementTree.SubElement(parent, tag)
        for name, value in fields.items():
            ElementTree.SubElement(element, name).text = printable(str(value))
        return element

    root = ElementTree.Element("file")
    instances = add(root, "ALL_INSTANCES")
    for number, span in enumerate(moments(timeline, spans), 1):
        is_player = span.type == "player"
        code = timeline.what(span) if is_player else span.type.capitalize()
        instance = add(instances, "instance", ID=number, start=span.start, end=round(span.end, 3), code=code)
        time = timeline.clock.at(moment_t(span))
        labels = [
            ("Label", span.label or span.type),
            ("Kind", span.kind),
            ("Team", span.team),
            ("Number", span.people[0].number if is_player else ""),
            ("Half", time and time.half),
            ("Match time", time and time.clock),
            ("Score", timeline.score(span)),
            *(("Scorer", timeline.name(person)) for person in span.scorers),
            *(("Player", timeline.name(person)) for person in span.people if person.name),
        ]
        for group, text in labels:
            if text:
                add(instance, "label", group=group, text=text)
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(root, "unicode") + "\n"

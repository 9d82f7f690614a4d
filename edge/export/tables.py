"""Formats that list spans: CSV, WebVTT and Sportscode XML."""

import csv
import html
import io
import re
from xml.etree import ElementTree

from edge.export.spans import Timeline

_COLUMNS = "type start_s end_s half match_time label number team players score source"
_SHORTEST_S = 1.0


def _as_text(cell: str) -> str:
    """A spreadsheet takes a cell that starts with one of these for a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def printable(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f\x85\u2028\u2029\ufffe\uffff]", " ", text)


def to_csv(timeline: Timeline) -> str:
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(_COLUMNS.split())
    for span in timeline.spans:
        texts = [_as_text(text) for text in (span.label, span.number, span.team, "; ".join(span.players))]
        times = [f"{span.start:.3f}", f"{span.end:.3f}", *timeline.match_time(span.start)]
        writer.writerow([span.type, *times, *texts, span.score, _as_text(span.source)])
    return out.getvalue()


def _vtt_time(t: float) -> str:
    seconds, milliseconds = divmod(round(t * 1000), 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{milliseconds:03}"


def to_vtt(timeline: Timeline) -> str:
    cues = (
        f"{_vtt_time(span.start)} --> {_vtt_time(max(span.end, span.start + _SHORTEST_S))}\n"
        f"{html.escape(printable(timeline.heading(span)), quote=False)}\n"
        for span in timeline.spans
    )
    return "\n".join(["WEBVTT\n", *cues])


def to_sportscode(timeline: Timeline) -> str:
    def add(parent: ElementTree.Element, tag: str, **fields: object) -> ElementTree.Element:
        element = ElementTree.SubElement(parent, tag)
        for name, value in fields.items():
            ElementTree.SubElement(element, name).text = printable(str(value))
        return element

    root = ElementTree.Element("file")
    instances = add(root, "ALL_INSTANCES")
    for number, span in enumerate(timeline.spans, 1):
        code = span.label if span.type == "player" else span.type.capitalize()
        end = round(max(span.end, span.start + _SHORTEST_S), 3)
        instance = add(instances, "instance", ID=number, start=span.start, end=end, code=code)
        half, clock = timeline.match_time(span.start)
        labels = [("Label", span.label), ("Team", span.team), ("Half", half), ("Match time", clock)]
        for group, text in (*labels, *(("Player", name) for name in span.players)):
            if text:
                add(instance, "label", group=group, text=text)
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(root, "unicode") + "\n"

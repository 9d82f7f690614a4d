"""One export, from a file of events to text or a reel."""

import math
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from edge.errors import InputError
from edge.events import Event, Highlight, event_types
from edge.export.edits import to_edl, to_otio
from edge.export.report import to_html
from edge.export.spans import Timeline, read_events, select, to_spans
from edge.export.tables import to_csv, to_sportscode, to_vtt

_TEXT_FORMATS: dict[str, Callable[[Timeline], str]] = {
    "csv": to_csv,
    "vtt": to_vtt,
    "sportscode": to_sportscode,
    "edl": to_edl,
    "otio": to_otio,
}
_USUAL_TYPES = {
    "csv": event_types(None) - {"excitement"},
    "vtt": {"player", "highlight"},
    "sportscode": {"player", "highlight", "sound", "view"},
    "html": {"player", "highlight", "sound", "match"},
}


@dataclass
class Export:
    path: Path
    format: str
    out: Path | None = None
    types: frozenset[str] = frozenset()
    player: str = ""
    start_s: float = 0
    end_s: float = math.inf
    kickoffs_s: Sequence[float] = ()
    half_s: float = 45 * 60
    source: str = ""
    """Which recording, where the events are of several."""
    video: str = ""
    """Where that recording is now."""

    def _events(self) -> list[Event]:
        events = read_events(self.path)
        sources = list(dict.fromkeys(event.source for event in events))
        events = [event for event in events if self.source in ("", event.source, Path(event.source).name)]
        if not events:
            raise InputError(f"{self.path} holds no events" + f" of {self.source}" * bool(self.source))
        if self.format != "csv" and len({event.source for event in events}) > 1:
            raise InputError(
                f"{self.path} covers several recordings. Choose a --source: {', '.join(sources[:5])}"
            )
        if self.video and not os.path.isfile(self.video):
            raise InputError(f"{self.video} does not exist. Check the path")
        for event in events:
            event.source = self.video or event.source
        if self.out and self.out.resolve() in (self.path.resolve(), Path(events[0].source).resolve()):
            raise InputError(f"--out would overwrite the input {self.out}. Give another name")
        return events

    def _timeline(self) -> Timeline:
        events = self._events()
        spans = to_spans(events)
        # An edit list holds the highlights; with none, the shots are what there is to cut.
        edited = {"highlight"} if any(span.type == "highlight" for span in spans) else {"view"}
        types = self.types or _USUAL_TYPES.get(self.format, {"player"} if self.player else edited)
        spans = select(
            spans, {"highlight"} if self.format == "reel" else types, self.player, self.start_s, self.end_s
        )
        return Timeline(events[0].source, spans, events, sorted(self.kickoffs_s), self.half_s)

    def text(self) -> str:
        if self.format == "html":
            return to_html(self._timeline(), self.out.parent if self.out else Path())
        return _TEXT_FORMATS[self.format](self._timeline())

    def write_reel(self, length_s: float) -> Path:
        from edge.export.reel import choose_pieces, write_reel
        from edge.sources.files import read_for_viewing

        timeline, out = self._timeline(), self.out or Path("reel.mp4")
        if not self.out and out.exists():
            raise InputError("reel.mp4 exists. Name the new reel with --out")
        chosen = {span.start for span in timeline.spans}
        events = [event for event in timeline.events if not isinstance(event, Highlight) or event.t in chosen]
        write_reel(choose_pieces(events, length_s), out, read_for_viewing)
        return out

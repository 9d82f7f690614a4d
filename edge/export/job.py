"""One export, from a match's timeline to text, a reel or a folder of clips."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from edge.config import Settings
from edge.export.cut_lists import to_edl, to_otio
from edge.export.records import Record
from edge.export.selection import Selection
from edge.export.spans import Span
from edge.export.tables import to_csv, to_sportscode, to_vtt
from edge.export.timeline import Timeline
from edge.files import write_whole

_TEXT_FORMATS = {"vtt": to_vtt, "sportscode": to_sportscode, "edl": to_edl, "otio": to_otio}
_USUAL_TYPES = {
    "vtt": {"player", "highlight", "goal"},
    "sportscode": {"player", "highlight", "goal", "replay", "sound", "view"},
    "html": {"player", "highlight", "goal", "replay", "sound", "match"},
}


@dataclass(frozen=True)
class Export:
    timelines: Sequence[Timeline]
    """Only CSV takes more than one."""
    format: str
    selection: Selection
    settings: Settings
    length_s: float = 180
    """The most that a reel may last."""
    tags: bool = False
    progress: Callable[[float], object] = lambda share: None
    """Called as video is written; it may raise to stop the export."""

    def _spans(self, timeline: Timeline) -> list[Span]:
        present = {span.type for span in timeline.spans}
        if self.format == "csv":
            usual = present - {"excitement"}
        elif self.format in _USUAL_TYPES:
            usual = _USUAL_TYPES[self.format]
        elif self.selection.people:
            usual = {"player", "highlight", "goal"}
        elif "highlight" in present:
            usual = {"highlight"}
        else:
            # With no highlight and no goal, the shots are what an editor has to cut.
            usual = {"view"} if self.format in _TEXT_FORMATS and "goal" not in present else {"goal"}
        return self.selection.spans(timeline, usual)

    def text(self, folder: Path = Path()) -> str:
        """`folder` is where it will lie."""
        if self.format == "csv":
            return to_csv((timeline, self._spans(timeline)) for timeline in self.timelines)
        (timeline,) = self.timelines
        if self.format == "html":
            from edge.export.report import to_html

            filtered_by = self.selection.describe(timeline)
            return to_html(timeline, self._spans(timeline), filtered_by, folder, self.settings.source)
        return _TEXT_FORMATS[self.format](timeline, self._spans(timeline))

    def data(self, folder: Path) -> bytes:
        text = self.text(folder)
        # Without the mark, Excel reads accented names in the local code page.
        return text.encode("utf-8-sig" if self.format == "csv" and not text.isascii() else "utf-8")

    def write(self, out: Path) -> list[Path]:
        """Returns the files that it made. For clips, `out` is a folder."""
        if self.format not in ("reel", "clips"):
            write_whole(out, self.data(out.parent))
            return [out]
        from edge.export.reel import Cutter

        (timeline,) = self.timelines
        cutter = Cutter(timeline, self.selection, self.settings, self.tags, self.progress)
        if self.format == "clips":
            return cutter.write_clips(self._spans(timeline), out)
        cutter.write_reel(self._spans(timeline), out, self.length_s)
        return [out]


def make_reel(record: Record, path: Path, settings: Settings) -> None:
    """The three-minute reel of a whole match."""
    Export([Timeline(record)], "reel", Selection(), settings).write(path)

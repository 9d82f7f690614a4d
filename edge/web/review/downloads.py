"""An export of what the analyst has selected, as one file to download."""

import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from edge.config import Settings
from edge.events import Person
from edge.export.job import Export
from edge.export.selection import Selection
from edge.export.tables import file_name
from edge.export.timeline import Timeline

_SUFFIXES = {"sportscode": "xml", "reel": "mp4", "clips": "zip"}


class Download(msgspec.Struct, forbid_unknown_fields=True):
    format: Literal["csv", "vtt", "sportscode", "edl", "otio", "html", "reel", "clips"]
    types: frozenset[str] = frozenset()
    people: frozenset[Person] = frozenset()
    teams: frozenset[str] = frozenset()
    ids: frozenset[str] = frozenset()
    length_s: Annotated[float, msgspec.Meta(ge=1, le=4 * 3600)] = 180
    tags: bool = False

    def write(
        self, timeline: Timeline, settings: Settings, folder: Path, progress: Callable[[float], object]
    ) -> Path:
        selection = Selection(self.types, self.people, self.teams, ids=self.ids)
        export = Export([timeline], self.format, selection, settings, self.length_s, self.tags, progress)
        name = file_name(timeline.headline, selection.subject(timeline))
        path = folder / f"{name}.{_SUFFIXES.get(self.format, self.format)}"
        if self.format == "clips":
            with zipfile.ZipFile(path, "w") as archive:
                for clip in export.write(folder / "clips"):
                    archive.write(clip, clip.name)
                    clip.unlink()
        elif self.format == "reel":
            export.write(path)
        else:
            # A report finds the video once it is saved beside the events.
            path.write_bytes(export.data(timeline.record.path.parent))
        return path

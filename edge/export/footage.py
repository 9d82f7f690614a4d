"""Where a match's pictures are: the files of its recording, and the clips of its highlights."""

import math
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from edge.errors import InputError
from edge.events import Highlight, Part, Status
from edge.export.event_spans import end_of
from edge.export.records import Record

# Less than a frame: what rounding leaves at the join of two files.
_SLIVER_S = 0.005


@dataclass(frozen=True)
class Stretch:
    """The match from `start_t` to `end_t`, in a file that begins at `file_t`."""

    path: str
    file_t: float
    start_t: float
    end_t: float
    is_here: bool = False

    def within(self, start_t: float, end_t: float) -> "Stretch":
        return replace(self, start_t=max(start_t, self.start_t), end_t=min(end_t, self.end_t))


class Footage:
    """`videos` say where the recording is now: one file, or one for each part."""

    def __init__(self, record: Record, videos: Sequence[str] = ()) -> None:
        for video in videos:
            if not os.path.isfile(video):
                raise InputError(f"{video} does not exist. Check the path")
        self._record, self._videos = record, videos

    @cached_property
    def _starts(self) -> list[tuple[float, str]]:
        """A joined recording has a file for each part, and a live match one for each run."""
        events, match = self._record.events, self._record.match
        starts = sorted({(event.t, event.path) for event in events if isinstance(event, Part)})
        if match and not starts:
            sources = {event.run: event.source for event in events}
            starts = sorted((t, sources[run]) for run, t in match.run_starts.items() if run in sources)
        elif not starts:
            # What a live run prints opens with a status, at the time that its clock took the match up.
            firsts = {event.run: event for event in reversed(events)}.values()
            starts = sorted({(e.t, e.source) for e in firsts if isinstance(e, Status) and e.device})
        starts = starts or [(0.0, self._record.source)]
        if not self._videos:
            return [(t, self._found(path)) for t, path in starts]
        if len(self._videos) == len(starts):
            return [(t, video) for (t, _), video in zip(starts, self._videos, strict=True)]
        from edge.sources.files import duration_s

        t, joined = starts[0][0], []
        for video in self._videos:
            joined.append((t, video))
            t += duration_s(video)
        return joined

    def _found(self, path: str) -> str:
        """A path is as it was typed, perhaps in another folder, and files move with their events."""
        folder = self._record.path.parent
        places = (folder / path, Path(path), folder / Path(path).name, folder / ".." / path)
        beside = folder.joinpath(*Path(path).parts[-2:])
        return next((os.path.normpath(place) for place in (*places, beside) if os.path.isfile(place)), path)

    @property
    def paths(self) -> list[str]:
        """Every file that the events or the user name. None is opened for it."""
        named = [event.path for event in self._record.events if isinstance(event, Part)]
        named += dict.fromkeys(event.source for event in self._record.events)
        return [*self._videos, *map(self._found, named), *(clip.path for clip in self.clips)]

    @cached_property
    def recording(self) -> list[Stretch]:
        """Its files, whether or not they are here."""
        ends = [*(t for t, _ in self._starts[1:]), math.inf]
        return [self._file(path, t, end_t) for (t, path), end_t in zip(self._starts, ends, strict=True)]

    def _file(self, path: str, t: float, next_t: float) -> Stretch:
        """A source that is no recording, as a camera or a chat log is not, counts as not here."""
        if not os.path.isfile(path):
            return Stretch(path, t, t, next_t)
        from edge.sources.seeking import length_s

        try:
            end_t = t + length_s(path, min(self._last_t, next_t) - t)
        except InputError:
            if self._videos:
                raise
            return Stretch(path, t, t, next_t)
        # The parts of a joined recording meet exactly; between two runs there is a gap.
        meets_next = next_t < math.inf and not self._record.match
        return Stretch(path, t, t, next_t if meets_next else min(end_t, next_t), is_here=True)

    @cached_property
    def _last_t(self) -> float:
        return max(map(end_of, self._record.events))

    @cached_property
    def clips(self) -> list[Stretch]:
        highlights = (event for event in self._record.events if isinstance(event, Highlight))
        clips = ((self._found(one.clip), one) for one in highlights if one.clip)
        return [Stretch(path, one.t, one.t, one.end, os.path.isfile(path)) for path, one in clips]

    @cached_property
    def playable(self) -> list[Stretch]:
        """All that there are pictures of, in order: from the recording, and else from clips."""
        recorded = [file for file in self.recording if file.is_here]
        found, t = list(recorded), 0.0
        for clip in sorted((clip for clip in self.clips if clip.is_here), key=lambda clip: clip.start_t):
            if clip.end_t > t and not any(_overlapping(recorded, clip.start_t, clip.end_t)):
                found.append(clip.within(t, math.inf))
                t = clip.end_t
        return sorted(found, key=lambda stretch: stretch.start_t)

    def between(self, start_t: float, end_t: float) -> list[Stretch]:
        return list(_overlapping(self.playable, start_t, end_t))

    def for_editor(self, start_t: float, end_t: float) -> list[Stretch]:
        """An editor may be given files that are not here, and asks where they are."""
        recorded = list(_overlapping(self.recording, start_t, end_t))
        if any(stretch.is_here for stretch in recorded):
            return recorded
        return self.between(start_t, end_t) or recorded

    @property
    def missing(self) -> list[str]:
        return list(dict.fromkeys(file.path for file in self.recording if not file.is_here))


def _overlapping(stretches: Sequence[Stretch], start_t: float, end_t: float) -> Iterator[Stretch]:
    for stretch in stretches:
        if min(end_t, stretch.end_t) - max(start_t, stretch.start_t) > _SLIVER_S:
            yield stretch.within(start_t, end_t)

"""Writes a clip of each highlight: from the recent past in a live run, or by reading a recording again."""

from collections.abc import Callable, Iterable

from edge.config import ClipSettings
from edge.events import Highlight
from edge.media import Coded, PlaybackSound
from edge.output import Output, QueuedOutput
from edge.outputs.clips import ClipMaker, cut_clips

_MOST_WAITING, _LONGEST_FINISH_S = 4, 60


class LiveClips(QueuedOutput):
    takes = (Highlight, Coded, PlaybackSound)

    def __init__(self, settings: ClipSettings) -> None:
        super().__init__("clips", lambda write: write(), _MOST_WAITING, _LONGEST_FINISH_S)
        self._maker = ClipMaker(settings)

    def take(self, item: Highlight | Coded | PlaybackSound) -> None:
        if isinstance(item, Highlight):
            self.put(self._maker.order(item))
        else:
            self._maker.keep(item)


class RecordingClips(Output):
    takes = (Highlight,)

    def __init__(self, settings: ClipSettings, read_again: Callable[[], Iterable[object]]) -> None:
        self._settings, self._read_again = settings, read_again
        self._highlights: list[Highlight] = []

    def take(self, highlight: Highlight) -> None:
        self._highlights.append(highlight)

    def close(self) -> None:
        if self._highlights:
            cut_clips(self._read_again(), self._highlights, self._settings)

    def abort(self) -> None:
        self._highlights.clear()

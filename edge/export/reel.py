"""Writes moments as video: one finished reel, or a clip for each."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import av
import numpy as np

from edge.config import Settings
from edge.errors import InputError
from edge.export.footage import Stretch
from edge.export.match_clock import elapsed
from edge.export.pieces import best_that_fit, watchable
from edge.export.playback import first_picture, play
from edge.export.reel_graphics import ReelGraphics, fade
from edge.export.reel_sound import PieceSound, levelling_gain
from edge.export.selection import Selection
from edge.export.spans import Span
from edge.export.tables import file_name
from edge.export.timeline import Timeline, moment_t
from edge.files import whole_or_not_at_all
from edge.media import Frame, Picture, PlaybackSound
from edge.outputs.recorder import Recorder, at_most, planes_of

_LARGEST = (1920, 1080)
_TITLE_S, _TITLE_FPS = 3.0, 25
# A reel shorter than this would be mostly title.
_SHORTEST_WITH_TITLE_S = 10.0
_FADE_S = 0.3
# Sound may be stored this far behind its picture; past that, there is none.
_SOUND_LAG_S = 2.0
_MOST_NAMES_IN_FILE_NAME = 2


class Cutter:
    """`progress` is given the share that is done."""

    def __init__(
        self,
        timeline: Timeline,
        selection: Selection,
        settings: Settings,
        tags: bool,
        progress: Callable[[float], object],
    ) -> None:
        self._timeline, self._settings, self._progress = timeline, settings, progress
        self._selection, self._graphics = selection, ReelGraphics(timeline, settings.display, selection)
        self._tagger = None
        if tags:
            from edge.export.reel_tags import Tagger

            self._tagger = Tagger(timeline, settings)
        self._done_s = self._total_s = 0.0

    def write_reel(self, spans: Sequence[Span], path: Path, length_s: float) -> None:
        at_s = _TITLE_S if length_s >= _SHORTEST_WITH_TITLE_S else 0.0
        pieces = best_that_fit(watchable(self._timeline, spans), length_s - at_s)
        self._total_s = sum(piece.length_s for piece in pieces)
        picture = self._first_picture(pieces[0])
        with _recording(path, picture) as recorder:
            title = recorder.fit(picture)
            self._graphics.paint_title(title)
            for t in np.arange(0, at_s, 1 / _TITLE_FPS):
                frame = av.VideoFrame(title.width, title.height, "yuv420p")
                for plane, source in zip(planes_of(frame), planes_of(title), strict=True):
                    plane[:] = source
                # It does not fade in: a messenger shows the first picture as the video's thumbnail.
                fade(frame, (at_s - t) / _FADE_S)
                recorder.write_frame(frame, t)
            PieceSound(recorder, 0, at_s, 1, 0).pad(at_s)
            for piece in pieces:
                self._write_piece(recorder, piece, at_s, is_in_reel=True)
                at_s += piece.length_s

    def write_clips(self, spans: Sequence[Span], folder: Path) -> list[Path]:
        """Clips are for editing further, so they have no caption and no fade, and keep their loudness."""
        pieces, paths = watchable(self._timeline, spans), []
        self._total_s = sum(piece.length_s for piece in pieces)
        for number, piece in enumerate(pieces, 1):
            paths.append(folder / f"{number:0{len(str(len(pieces)))}}_{self._clip_name(piece)}.mp4")
            with _recording(paths[-1], self._first_picture(piece)) as recorder:
                self._write_piece(recorder, piece, 0, is_in_reel=False)
        return paths

    def _clip_name(self, piece: Span) -> str:
        t = moment_t(piece)
        time = self._timeline.clock.at(t)
        minute = f"{time.half_name} {time.minute}".replace("'", "min") if time else f"{int(t) // 60 + 1}min"
        chosen = [person for person in piece.people if person in self._selection.people]
        people = chosen or piece.scorers or piece.people
        names = self._timeline.names(people[: 1 if piece.kind == "goal" else _MOST_NAMES_IN_FILE_NAME])
        return file_name(minute, piece.kind or piece.type, names)

    def _report(self, into_piece_s: float) -> None:
        self._progress((self._done_s + into_piece_s) / self._total_s)

    def _stretches(self, piece: Span) -> list[Stretch]:
        return self._timeline.footage.between(piece.start, piece.end)

    def _first_picture(self, piece: Span) -> Picture:
        stretches = self._stretches(piece)
        if not (picture := first_picture(stretches, self._settings.source)):
            raise InputError(
                f"{stretches[0].path} has no picture at {elapsed(piece.start)} to make video from"
            )
        return picture

    def _write_piece(self, recorder: Recorder, piece: Span, at_s: float, *, is_in_reel: bool) -> None:
        stretches, source, gain = self._stretches(piece), self._settings.source, 1.0
        if is_in_reel:
            heard = play(stretches, source, pictures=False)
            gain = levelling_gain(item.frame for item in heard if isinstance(item, PlaybackSound))
        sound = PieceSound(recorder, at_s, at_s + piece.length_s, gain, _FADE_S if is_in_reel else 0)
        tags = self._tagger and self._tagger.painter_for(piece, lambda: self._report(0))
        with closing(play(stretches, source)) as items:
            for item in items:
                into_s = item.t - piece.start
                if not isinstance(item, Frame):
                    sound.write(item.frame, at_s + into_s)
                    continue
                frame = recorder.fit(item.picture)
                if tags:
                    tags.paint(frame, item.t)
                if is_in_reel:
                    self._graphics.paint_caption(frame, piece, item.t)
                    fade(frame, min(into_s, piece.end - item.t) / _FADE_S)
                recorder.write_frame(frame, at_s + into_s)
                sound.pad(at_s + into_s - _SOUND_LAG_S)
                self._report(into_s)
        sound.pad(at_s + piece.length_s)
        self._done_s += piece.length_s


@contextmanager
def _recording(path: Path, picture: Picture) -> Iterator[Recorder]:
    try:
        with (
            whole_or_not_at_all(path) as draft,
            av.open(f"file:{draft}", "w", "mp4", container_options={"movflags": "faststart"}) as file,
        ):
            recorder = Recorder(file, has_sound=True)
            room = _LARGEST if picture.width > picture.height else _LARGEST[::-1]
            recorder.add_encoded_video(at_most(picture, room), colours_of=picture)
            yield recorder
            recorder.finish()
    except av.FFmpegError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None

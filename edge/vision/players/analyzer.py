"""Finds, reads, follows and names the players on screen."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import fmean

import av

from edge.config import PlayerSettings
from edge.events import Box, Player, PlayerLeft, Status
from edge.inference import Network
from edge.match.lineup import Lineup
from edge.media import Analyzer, Effort, Frame, Setup, ShotFrame
from edge.vision.finder import Finder, Found, Window, overlap
from edge.vision.players.digits import DigitModel, Reading
from edge.vision.players.naming import Namer
from edge.vision.players.search import SearchPlan
from edge.vision.players.tracks import Track, is_part_of

_LEAST_NUMBER_SCORE, _LEAST_FACE_SCORE = 0.3, 0.5
_MOST_READS = 8
_LEAST_READING = 0.25
_WORTH_A_LOOK, _CLEAR = 0.2, 0.9
# In video one frame alone must be very clear; otherwise a second must agree.
_SURE_AT_ONCE = 0.93
# Video offers many chances to err, so each reading counts for less than a still's.
_VIDEO_DOUBT = 1.5
# Boards and goal frames are misread alike in every frame, so the finder must once have seen a shirt.
_LOOKS_WORN = 0.65
_RECHECK_S = 0.6
_LOST_S, _LOST_IN_WIDE_S = 1.2, 3.0
# A number that neither team has, or one seen away from the pitch, needs this many times the evidence.
_UNLIKELY_DOUBT = 1.5


def load_finder(folder: Path) -> Finder:
    return Finder(
        Network(folder / "finder.tflite"), ("number", "face"), (_LEAST_NUMBER_SCORE, _LEAST_FACE_SCORE)
    )


class PlayerAnalyzer(Analyzer):
    takes = (ShotFrame, Lineup, Status)
    gives = (Player, PlayerLeft)

    @classmethod
    def create(cls, setup: Setup) -> "PlayerAnalyzer":
        return cls(setup.model(load_finder), setup.model(DigitModel), setup.settings.players)

    def __init__(self, finder: Finder, digits: DigitModel, settings: PlayerSettings) -> None:
        self._finder, self._digits, self._settings = finder, digits, settings
        self._plan = SearchPlan(settings)
        self._namer = Namer(())
        self._tracks: list[Track] = []
        self._t = 0.0

    def push(self, item: ShotFrame | Lineup | Status) -> Iterator[Player | PlayerLeft]:
        if isinstance(item, Lineup):
            self._namer = Namer(item.teams)
            yield from self.flush()
        elif isinstance(item, Status):
            if item.input == "video" and item.state != "up":
                yield from self.flush()
        else:
            self._t = item.frame.t
            lost_s = 0 if item.starts else _LOST_IN_WIDE_S if item.view == "long" else _LOST_S
            yield from self._end([track for track in self._tracks if self._t - track.seen_t >= lost_s])
            undecided = any(
                not track.player and track.votes and self._t - track.seen_t < 0.3 for track in self._tracks
            )
            if item.frame.effort == Effort.FULL and (
                windows := self._plan.windows(item, undecided, self._namer.palettes())
            ):
                yield from self._search(item, windows)

    def flush(self) -> Iterator[PlayerLeft]:
        yield from self._end(self._tracks)

    def _end(self, tracks: Iterable[Track]) -> Iterator[PlayerLeft]:
        for track in list(tracks):
            self._tracks.remove(track)
            if track.player:
                yield PlayerLeft(t=self._t, target=track.player.id)

    def _search(self, shot: ShotFrame, windows: list[Window]) -> Iterator[Player | PlayerLeft]:
        frame = shot.frame
        try:
            found = self._finder.find(frame.picture, windows)
        except av.FFmpegError:
            return
        shot.faces = [item.box for item in found if item.label == "face"]
        free = list(self._tracks)
        aspect = frame.picture.width / frame.picture.height
        for item in [item for item in found if item.label == "number"][: _MOST_READS * (1 + frame.is_still)]:
            track = min(free, key=lambda track: track.distance(item.box, frame.t, aspect), default=None)
            if track and track.distance(item.box, frame.t, aspect) < 1:
                free.remove(track)
            else:
                self._tracks.append(track := Track(item.box, frame.t, frame.index, frame.t))
            track.box = item.box
            if track.player and frame.t - track.read_t < _RECHECK_S:
                track.seen_t = frame.t
            else:
                yield from self._read(track, item, shot)
            if track.player:
                shot.marks.append((track.box, track.player.number))

    def confidence(self, item: Found, frame: Frame) -> tuple[Reading, float]:
        """Read what the finder found, and say how likely it is that a player wears that number."""
        reading = self._digits.read(frame.picture, item.box, glance=True)
        # A JPEG is decoded in full only for what looks like a number, and is not yet clear.
        glance = not frame.picture.is_lazy or not _WORTH_A_LOOK < reading.belief_in(reading.number) < _CLEAR
        if not glance:
            reading = self._digits.read(frame.picture, item.box)
        if reading.legible < 0.1 or _may_be_cut_off(item.box, reading.number, frame):
            return reading, 0.0
        # A wider look shows a missed second digit or the rest of a word; a closer one settles a doubt.
        beliefs = [reading.belief_in(reading.number)]
        for zoom in (0.85, 1.15):
            if zoom < 1 or _LEAST_READING < fmean(beliefs) < _CLEAR:
                beliefs.append(
                    self._digits.read(frame.picture, item.box, zoom, glance).belief_in(reading.number)
                )
        return reading, fmean(beliefs) * min(1.0, 0.65 + item.score / 2)

    def _read(self, track: Track, item: Found, shot: ShotFrame) -> Iterator[Player | PlayerLeft]:
        frame = shot.frame
        reading, confidence = self.confidence(item, frame)
        if confidence < _LEAST_READING:
            return
        if not track.votes:
            track.first_t, track.first_frame = frame.t, frame.index
        track.seen_t = track.read_t = frame.t
        track.vote(reading.number, confidence if frame.is_still else confidence**_VIDEO_DOUBT)
        track.best_score = max(track.best_score, item.score)
        number, confidence = track.verdict()
        unlikely = self._namer.is_listed(number) is False or (shot.view == "outfield" and not frame.is_still)
        doubt = (1 - confidence) ** (1 / _UNLIKELY_DOUBT if unlikely else 1)
        repeated = (
            frame.is_still or track.sightings[number] > 1 or (doubt < 1 - _SURE_AT_ONCE and len(number) == 2)
        )
        if not frame.is_still and track.best_score < _LOOKS_WORN:
            return
        if number != reading.number or doubt > 1 - self._settings.min_confidence or not repeated:
            return
        if track.player and track.player.number == number:
            return
        if track.player:
            yield PlayerLeft(t=frame.t, target=track.player.id)
            track.first_t, track.first_frame, track.player = frame.t, frame.index, None
        self._plan.learn(track.box)
        who = self._namer.identify(number, reading.shirt)
        for other in self._tracks:
            if not (known := other.player):
                continue
            if known.number == number and (known.team == who.team or not who.team):
                # The same player, found again or by a second number on the kit.
                track.player, other.player = known, None
                self._tracks.remove(other)
                return
            if is_part_of(number, known.number) and (
                overlap(track.box, other.box) > 0.3 or other.seen_t < frame.t
            ):
                return
        track.player = Player(
            t=track.first_t, frame=track.first_frame, number=number, team=who.team, name=who.name,
            colour=who.colour, box=_inside(track.box), confidence=round(confidence, 3),
        )  # fmt: skip
        yield track.player


def _may_be_cut_off(box: Box, number: str, frame: Frame) -> bool:
    """A lone digit against the side of the picture may have a neighbour beyond it."""
    room = 0.3 * box[3] * frame.picture.height / frame.picture.width
    return len(number) == 1 and (box[0] < room or box[0] + box[2] > 1 - room)


def _inside(box: Box) -> Box:
    left, top, right, bottom = (
        round(min(max(edge, 0), 1), 4) for edge in (box[0], box[1], box[0] + box[2], box[1] + box[3])
    )
    return left, top, round(right - left, 4), round(bottom - top, 4)

"""Detects, tracks, reads and identifies the players on screen."""

import logging
import math
from collections.abc import Iterator

import av
import numpy as np

from edge.config import PlayerSettings
from edge.events import Correction, Player, PlayerLeft, Position, Retract, Status
from edge.match.lineup import LearnedKits, Lineup, MatchOver, Restored
from edge.media import Analyzer, Effort, Frame, Setup, ShotFrame, Unnamed
from edge.media.items import THUMBNAIL_SIZE
from edge.vision.finder import Finder, inside
from edge.vision.players.announcer import Announcer, Said, withdraw
from edge.vision.players.looks import LEAST_BODY_PX, LookPlan
from edge.vision.players.numbers import NumberReader
from edge.vision.players.people import load_people_finder
from edge.vision.players.person import Person
from edge.vision.players.reading import look_at
from edge.vision.players.search import SearchPlan
from edge.vision.players.stills import players_in_still
from edge.vision.players.tracks import Tracker
from edge.vision.strategies import whole_window

log = logging.getLogger(__name__)

# People cannot be followed across a longer gap between frames.
_LONGEST_STEP_S = 0.6
_REVIEW_S, _STORE_KITS_S, _HOPELESS_S = 0.5, 20.0, 60.0
_OFF_PITCH = ("outfield", "graphic")
Item = ShotFrame | Lineup | MatchOver | Status | Retract | Restored | Correction


class PlayerAnalyzer(Analyzer):
    takes = (ShotFrame, Lineup, MatchOver, Status, Retract, Restored, Correction)
    gives = (Player, PlayerLeft, Position, LearnedKits, Unnamed)

    @classmethod
    def create(cls, setup: Setup) -> "PlayerAnalyzer":
        return cls(setup.model(load_people_finder), setup.model(NumberReader), setup.settings.players)

    def __init__(self, finder: Finder, reader: NumberReader, settings: PlayerSettings) -> None:
        self._finder, self._reader, self._settings = finder, reader, settings
        self._searches, self._looks = SearchPlan(settings), LookPlan(settings.looks_per_s)
        self._tracker, self._announcer = Tracker(), Announcer(settings.min_confidence)
        self._people: list[Person] = []
        self._t = self._reviewed_t = self._stored_t = -math.inf
        self._in_still: list[Player] = []
        self._wide_s = 0.0

    def push(self, item: Item) -> Iterator[Said | Position | LearnedKits]:
        match item:
            case ShotFrame():
                try:
                    yield from self._watch(item)
                except av.FFmpegError:
                    log.debug("the picture at %.1f s is too damaged to read", item.frame.t)
            case Lineup():
                self._announcer.set_lineup(item)
                self._reviewed_t = -math.inf
            case MatchOver():
                yield from self.flush()
                self._announcer.forget_kits()
            case Status(input="video") if item.state != "up":
                yield from self.flush()
            case Retract():
                yield from self._announcer.hide(item.target, self._people, item.t)
                self._announcer.undo_correction(item.target, self._people)
            case Restored():
                self._announcer.restore(item.target, self._people)
            case Correction() if person := self._shown_as(item.target):
                self._announcer.correct(person, item)

    def flush(self) -> Iterator[PlayerLeft]:
        people, self._people, self._tracker = self._people, [], Tracker()
        for person in people:
            yield from withdraw(person, self._t)
        players, self._in_still = self._in_still, []
        yield from (PlayerLeft(t=player.t, target=player.id) for player in players)

    def _shown_as(self, target: str) -> Person | None:
        return next((each for each in self._people if each.player and each.player.id == target), None)

    def _watch(self, shot: ShotFrame) -> Iterator[Said | Position | LearnedKits]:
        frame = shot.frame
        if frame.is_still:
            yield from self.flush()
            least = self._settings.min_confidence
            said = list(players_in_still(frame, self._finder, self._reader, self._announcer, least))
            self._in_still = [item for item in said if isinstance(item, Player)]
            yield from said
            return
        passed_s, self._t = frame.t - self._t, frame.t
        # A box that is too slow keeps only the names already given, and in the end none.
        is_shedding = frame.effort < Effort.FULL
        is_idle = is_shedding and not any(person.player for person in self._people)
        is_idle = is_idle or frame.effort == Effort.FEWER_FRAMES
        if shot.starts or is_idle or passed_s > _LONGEST_STEP_S:
            yield from self.flush()
        if shot.starts:
            self._announcer.start_shot()
        if is_idle:
            return
        yield from self._follow(shot)
        yield from self._read(shot, is_shedding)
        for person in self._people:
            if person.player and person.shown and not person.track.is_adrift:
                shot.marks.append((person.number_box(), person.shown[0]))
                yield Position(
                    t=frame.t, frame=frame.index, target=person.player.id, body=inside(person.track.box)
                )
        yield from self._store_kits(frame)
        self._warn_if_too_wide(shot, min(passed_s, _LONGEST_STEP_S))

    def _follow(self, shot: ShotFrame) -> Iterator[PlayerLeft]:
        t, picture = shot.frame.t, shot.frame.picture
        heights = [track.box[3] for track in self._tracker.tracks if not track.misses]
        windows = self._searches.windows(shot, heights, self._announcer.namer.palettes)
        if not windows and not self._tracker.tracks:
            return
        whole = whole_window(picture, self._searches.height_px)
        images = {each: picture.sample(each.width, each.height, each.area) for each in {whole, *windows}}
        self._tracker.move(t, images[whole], _pan(shot.motion))
        if windows:
            self._tracker.correct(self._finder.find_in((images[window], window.area) for window in windows))
        known = {person.track: person for person in self._people}
        self._people = [
            known.pop(track) if track in known else Person(track) for track in self._tracker.tracks
        ]
        for person in known.values():
            yield from withdraw(person, t)
        for person in self._people:
            if person.has_slipped(t):
                yield from withdraw(person, t)

    def _read(self, shot: ShotFrame, is_shedding: bool) -> Iterator[Said]:
        frame, announcer = shot.frame, self._announcer
        changed = []
        for person in self._looks.choose(frame, self._people, is_shedding):
            owner = look_at(person, self._people, frame, self._reader)
            announcer.kits.see(person.wearer)
            if owner:
                changed.append(owner)
                self._searches.learn(owner.number_box())
        if frame.t - self._reviewed_t >= _REVIEW_S:
            self._reviewed_t = frame.t
            changed = [person for person in self._people if person.read_number and not person.track.misses]
        for person in changed:
            yield from announcer.consider(person, self._people, frame, shot.view in _OFF_PITCH)

    def _store_kits(self, frame: Frame) -> Iterator[LearnedKits]:
        if frame.t - self._stored_t >= _STORE_KITS_S and any(person.player for person in self._people):
            self._stored_t = frame.t
            yield self._announcer.kits.learned()

    def _warn_if_too_wide(self, shot: ShotFrame, passed_s: float) -> None:
        if shot.view != "long" or any(person.player for person in self._people):
            self._wide_s = min(self._wide_s, 0)
        self._wide_s += passed_s
        if self._wide_s > _HOPELESS_S:
            log.warning(
                "no shirt number has been legible in a minute of wide shots: "
                "players must be about %d pixels high. Zoom in, or use a higher resolution",
                2 * LEAST_BODY_PX,
            )
            self._wide_s = -math.inf


def _pan(blocks: np.ndarray | None) -> tuple[float, float]:
    """How far the picture has moved, by the middle one of its thumbnail's textured blocks."""
    if blocks is None:
        return 0.0, 0.0
    textured = np.argsort(blocks[2], axis=None, kind="stable")[blocks[2].size // 2 :]
    dx, dy = np.sort(blocks[3:].reshape(2, -1)[:, textured])[:, len(textured) // 2].tolist()
    return -dx / THUMBNAIL_SIZE[0], -dy / THUMBNAIL_SIZE[1]

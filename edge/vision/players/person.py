"""What is known of one person in a shot."""

import math
from dataclasses import dataclass, field

import numpy as np

from edge.events import Box, Player
from edge.vision.kits import SHADES
from edge.vision.players.clusters import Wearers
from edge.vision.players.naming import Identity
from edge.vision.players.numbers import Reading
from edge.vision.players.tracks import Track, unlikeness
from edge.vision.players.votes import Votes

# Somebody with no legible number may be an official or a fan, above all when off the pitch.
_UNNUMBERED_WEIGHT, _OFF_PITCH_WEIGHT = 0.6, 0.1
_SHIRT_MEMORY = 12.0
# Two who may have been swapped stand on one spot, where either's tag is right, until they part.
_PARTING_S = 0.3
_OTHER_SHIRT = 2.0
_CONFIRMS = 0.5


@dataclass(frozen=True)
class Corrected:
    """Who the operator said this is, by the event `id`, when the shirt was read as `read_number`."""

    id: str
    read_number: str
    number: str
    who: Identity


def _nobody() -> Wearers:
    return Wearers(np.zeros(len(SHADES), np.float32), 0)


@dataclass(eq=False)
class Person:
    track: Track
    votes: Votes = field(default_factory=Votes)
    wearer: Wearers = field(default_factory=_nobody)
    shirt_looks: float = 0
    looked_t: float = -math.inf
    blank_looks: int = 0
    """How many looks in a row have shown no number."""
    read_t: float = -math.inf
    read_number: str = ""
    read_tint: np.ndarray | None = None
    number_place: Box = (0.3, 0.2, 0.4, 0.2)
    """Where the number was last read, as fractions of the body."""
    sure_t: float = math.inf
    """Since when the number is sure."""
    doubted_t: float | None = None
    """When the track last may have changed hands, unless the number has been read since."""
    player: Player | None = None
    """The event that is on screen for this person."""
    shown: tuple[str, Identity] | None = None
    """The number and identity that the event stands for, after any correction."""
    corrected: Corrected | None = None
    hidden_id: str | None = None
    """The event that the operator hid."""

    def see_shirt(self, shirt: np.ndarray, weight: float) -> None:
        self.shirt_looks = min(self.shirt_looks + weight, _SHIRT_MEMORY)
        wearer = self.wearer
        wearer.shirt = wearer.shirt + (shirt - wearer.shirt) * (weight / self.shirt_looks)
        unnumbered = _UNNUMBERED_WEIGHT if self.track.is_on_pitch else _OFF_PITCH_WEIGHT
        wearer.people = max(wearer.people, 1 if wearer.numbers else unnumbered)

    def has_slipped(self, t: float) -> bool:
        """Takes note of any sign that the track is on somebody else, and says whether the name must go."""
        track = self.track
        has_changed_shirt = self._has_changed_shirt()
        if has_changed_shirt:
            self.wearer, self.shirt_looks, self.read_tint = _nobody(), 0, None
        if has_changed_shirt or track.is_lost(t):
            self.votes.doubt()
            self.doubted_t = -math.inf
        elif track.may_be_swapped:
            self.votes.doubt()
            self.doubted_t = t
        track.may_be_swapped = False
        return self.doubted_t is not None and t - self.doubted_t > _PARTING_S

    def _has_changed_shirt(self) -> bool:
        if self.read_tint is None or self.track.is_crowded or self.track.misses:
            return False
        return bool(unlikeness(self.read_tint, self.track.tint) > _OTHER_SHIRT)

    def vote(self, reading: Reading, t: float) -> None:
        self.votes.add(reading.number, reading.confidence, float(reading.chances.sum()))
        self.read_t, self.read_number, self.blank_looks = t, reading.number, 0
        if self.votes.verdict()[0] == reading.number and reading.confidence > _CONFIRMS:
            self.doubted_t, self.read_tint = None, self.track.tint
        (x, y, w, h), box = self.track.box, reading.box
        self.number_place = (box[0] - x) / w, (box[1] - y) / h, box[2] / w, box[3] / h

    def number_box(self) -> Box:
        (x, y, w, h), (left, top, across, down) = self.track.box, self.number_place
        return x + left * w, y + top * h, across * w, down * h

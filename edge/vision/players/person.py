"""What is known of one person in a shot."""

import math
from dataclasses import dataclass, field

import numpy as np

from edge.events import Box, Player
from edge.vision.kits import SHADES
from edge.vision.players.clusters import Wearers
from edge.vision.players.naming import Identity
from edge.vision.players.tracks import Track
from edge.vision.players.votes import Votes

# Somebody with no legible number may be an official or a fan, above all when off the pitch.
_UNNUMBERED_WEIGHT, _OFF_PITCH_WEIGHT = 0.6, 0.1
_SHIRT_MEMORY = 12.0


@dataclass(eq=False)
class Person:
    track: Track
    votes: Votes = field(default_factory=Votes)
    wearer: Wearers = field(default_factory=lambda: Wearers(np.zeros(len(SHADES), np.float32), 0))
    shirt_looks: float = 0
    looked_t: float = -math.inf
    blank_looks: int = 0
    """How many looks in a row have shown no number."""
    read_t: float = -math.inf
    read_number: str = ""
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
    correction_id: str | None = None
    """The operator's correction of that event."""
    hidden_id: str | None = None
    """The event that the operator hid."""

    def see_shirt(self, shirt: np.ndarray, weight: float) -> None:
        self.shirt_looks = min(self.shirt_looks + weight, _SHIRT_MEMORY)
        wearer = self.wearer
        wearer.shirt = wearer.shirt + (shirt - wearer.shirt) * (weight / self.shirt_looks)
        unnumbered = _UNNUMBERED_WEIGHT if self.track.is_on_pitch else _OFF_PITCH_WEIGHT
        wearer.people = max(wearer.people, 1 if wearer.numbers else unnumbered)

    def place_number(self, box: Box) -> None:
        x, y, w, h = self.track.box
        self.number_place = (box[0] - x) / w, (box[1] - y) / h, box[2] / w, box[3] / h

    def number_box(self) -> Box:
        (x, y, w, h), (left, top, across, down) = self.track.box, self.number_place
        return x + left * w, y + top * h, across * w, down * h

"""Decides whose number to look for, within a budget of looks per media second."""

import math
from collections.abc import Iterable

from edge.media import Frame
from edge.vision.players.person import Person

LEAST_BODY_PX = 50
"""On a smaller body a number is under 8 pixels high."""
_CLEAR_BODY_PX = 110
_SAVED_S = 1.5
_MOST_AT_ONCE = 10
# How long each kind of person may wait for a look when there is time to spare.
_PROMISING_S, _UNKNOWN_S, _NAMED_S = 0.02, 0.15, 1.2
# A number that has just shown is about to be clear, or gone.
_PROMISE_LASTS_S = 0.5
_OFF_PITCH_DELAY = 2.0


class LookPlan:
    def __init__(self, looks_per_s: float) -> None:
        self._looks_per_s, self._credit, self._t = looks_per_s, 0.0, -math.inf

    def choose(self, frame: Frame, people: Iterable[Person], named_only: bool) -> list[Person]:
        most = self._looks_per_s * _SAVED_S
        self._credit = min(self._credit + min(frame.t - self._t, _SAVED_S) * self._looks_per_s, most)
        self._t = frame.t
        lateness = {
            person: (frame.t - max(person.looked_t, person.track.seen_t - 2)) / _wait_s(person, frame)
            for person in people
            if person.player or not named_only
        }
        # The emptier the budget, the longer everybody waits, so that some is left for a promising number.
        least = max(most / (3 * self._credit + 1e-6), 1)
        due = sorted((person for person in lateness if lateness[person] >= least), key=lambda p: -lateness[p])
        chosen = due[: min(int(self._credit), _MOST_AT_ONCE)]
        self._credit -= len(chosen)
        return chosen


def _wait_s(person: Person, frame: Frame) -> float:
    track = person.track
    height_px = track.box[3] * frame.picture.height
    if height_px < LEAST_BODY_PX or person.hidden_id or track.misses > 1:
        return math.inf
    if person.player and person.doubted_t is not None:
        return _PROMISING_S
    if person.player and person.read_number == person.player.number:
        return _NAMED_S
    if frame.t - person.read_t < _PROMISE_LASTS_S:
        return _PROMISING_S
    wait_s = _UNKNOWN_S * max(_CLEAR_BODY_PX / height_px, 1) ** 2 * max(0.55 / track.score, 1) ** 2
    if not track.is_on_pitch and track.box[3] < 0.4:
        wait_s *= _OFF_PITCH_DELAY
    return wait_s * min(1 + person.blank_looks / 10, 3)

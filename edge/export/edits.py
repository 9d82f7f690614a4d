"""What the later events of a record do to the earlier ones: hides, corrections, and their undoing."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from msgspec import UNSET

from edge.events import Correction, Event, Player, Retract, Transition

REVIEW_RUN = "edit-"
"""How the `run` of an analyst's edit begins. Each edit is a run of its own, and is undone as one."""
_CORRECTED = ("number", "team", "name", "colour", "label", "start_s", "end_s")
# A camera that never cuts has one shot all match, and one wrong sighting must not hide the whole of it.
_SHOT_REACH_S = 60


@dataclass(frozen=True)
class Edits:
    hidden: set[str]
    """The ids of the events that no longer stand, undone edits among them."""
    corrected: dict[str, dict[str, Any]]
    """For an event's id, the fields that replace its own."""


def edits_in(events: Sequence[Event]) -> Edits:
    hidden: set[str] = set()
    # Backwards, so that whether a retraction stands is known before it is applied.
    for event in reversed(events):
        if isinstance(event, Retract) and event.target and event.id not in hidden:
            hidden.add(event.target)
    corrected: dict[str, dict[str, Any]] = {}
    for event in events:
        if isinstance(event, Correction) and event.id not in hidden:
            given = {name: value for name in _CORRECTED if (value := getattr(event, name)) is not UNSET}
            corrected.setdefault(event.target, {}).update(given)
    return Edits(hidden | set(_same_shot_sightings(events, hidden)), corrected)


def _same_shot_sightings(events: Sequence[Event], hidden: set[str]) -> Iterator[str]:
    cuts = sorted(event.t for event in events if isinstance(event, Transition))
    sightings: dict[tuple[object, ...], list[Player]] = defaultdict(list)
    for event in events if hidden else ():
        if isinstance(event, Player):
            sightings[event.run, bisect_right(cuts, event.t), event.team, event.number].append(event)
    for same in sightings.values():
        hides = sorted(player.t for player in same if player.id in hidden)
        for player in same:
            if bisect_left(hides, player.t - _SHOT_REACH_S) < bisect_right(hides, player.t + _SHOT_REACH_S):
                yield player.id

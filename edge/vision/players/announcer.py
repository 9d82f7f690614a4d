"""Turns what is known of people into `player` and `player_left` events."""

import math
from collections.abc import Collection, Iterator

import numpy as np
from msgspec import UNSET

from edge.events import Box, Correction, Player, PlayerLeft
from edge.match.lineup import LearnedKits, Lineup
from edge.media import Frame, Unnamed
from edge.vision.finder import inside, overlap
from edge.vision.kits import likeness
from edge.vision.players.clusters import SAME_KIT, KitClusters
from edge.vision.players.naming import Identity, Namer
from edge.vision.players.person import Person
from edge.vision.players.votes import Votes, is_part_of

# A number that neither team has, or one seen away from the pitch, needs this many times the evidence.
_UNLIKELY_DOUBT = 1.5
# How long a sure number waits for its team before it is sent without one.
_TEAM_WAIT_S = 0.5
_STALE_S = 0.5
_MOST_SENT = 200
Said = Player | PlayerLeft | Unnamed


class Announcer:
    def __init__(self, min_confidence: float) -> None:
        self._min_confidence = min_confidence
        self.namer, self.kits = Namer(()), KitClusters(LearnedKits())
        self._sent: dict[str, tuple[str, np.ndarray]] = {}
        """The number and shirt of this shot's latest events: one may be hidden after its track has broken."""
        self._hidden: dict[str, tuple[str, np.ndarray]] = {}

    def start_shot(self) -> None:
        self._sent.clear()
        self._hidden.clear()

    def hide(self, target: str, everyone: Collection[Person], t: float) -> Iterator[PlayerLeft]:
        if target not in self._sent:
            return
        self._hidden[target] = self._sent[target]
        for person in everyone:
            if person.player and (person.player.id == target or self._hider(person, person.player.number)):
                person.hidden_id = target
                yield from withdraw(person, t)

    def _hider(self, person: Person, number: str) -> str | None:
        """The hidden event that was of this number on this shirt."""
        for target, (hidden_number, shirt) in self._hidden.items():
            if number == hidden_number and likeness(shirt, person.wearer.shirt) > SAME_KIT:
                return target
        return None

    def restore(self, target: str, everyone: Collection[Person]) -> None:
        self._hidden.pop(target, None)
        for person in everyone:
            if person.hidden_id == target:
                person.hidden_id = None

    def set_lineup(self, lineup: Lineup) -> None:
        self.namer = Namer(lineup.teams)
        if lineup.learned.kits and not self.kits.has_seen_anybody:
            self.kits = KitClusters(lineup.learned)

    def forget_kits(self) -> None:
        self.kits = KitClusters(LearnedKits())

    def consider(
        self, person: Person, everyone: Collection[Person], frame: Frame, is_off_pitch: bool = False
    ) -> Iterator[Said]:
        """Send, change or withdraw this person's event, as the evidence now stands."""
        if person.hidden_id or person.correction_id or not person.shirt_looks:
            return
        number, confidence = person.votes.verdict()
        is_unlikely = is_off_pitch or self.namer.is_unlisted(number)
        is_sure = (1 - confidence) ** (1 / _UNLIKELY_DOUBT if is_unlikely else 1) <= 1 - self._min_confidence
        if person.player and person.player.number != number:
            yield from withdraw(person, frame.t)
        if not number or not ((is_sure and person.doubted_t is None) or person.player):
            person.sure_t = math.inf
            return
        if not person.player and (target := self._hider(person, number)):
            person.hidden_id = target
            return
        person.sure_t = min(person.sure_t, frame.t)
        if person.wearer.numbers != {number}:
            person.wearer.numbers, person.wearer.people = {number}, 1
            self.kits.see(person.wearer)
        who = self.namer.identify(number, person.wearer.shirt, self.kits.kits())
        if person.shown and (who.is_unsure or _is_same(who, person.shown[1])):
            return
        if who.is_unsure and frame.t - person.sure_t < _TEAM_WAIT_S:
            return
        yield from withdraw(person, frame.t)
        if not _defers(person, number, who, everyone, frame.t):
            person.shown = number, who
            person.player = player_event(
                frame, number, who, person.number_box(), person.track.box, confidence
            )
            yield from said(person.player, who)
            self._sent[person.player.id] = number, person.wearer.shirt
            if len(self._sent) > _MOST_SENT:
                del self._sent[next(iter(self._sent))]

    def correct(self, person: Person, correction: Correction) -> None:
        """The operator's word stays on the person, and teaches whose kit this is."""
        assert person.shown
        number, who = person.shown
        number = number if correction.number is UNSET else correction.number
        team = who.team if correction.team is UNSET else correction.team
        name = who.name if correction.name is UNSET else correction.name
        colour = who.colour if correction.colour is UNSET else correction.colour
        person.shown, person.correction_id = (number, Identity(team, name, colour)), correction.id
        person.wearer.numbers = {number}
        if team != who.team:
            person.wearer.team = team
        self.kits.see(person.wearer)

    def undo_correction(self, target: str, everyone: Collection[Person]) -> None:
        for person in everyone:
            if (player := person.player) and person.correction_id == target:
                person.shown = player.number, Identity(player.team, player.name, player.colour)
                person.correction_id = person.wearer.team = None
                self.kits.see(person.wearer)


def player_event(frame: Frame, number: str, who: Identity, box: Box, body: Box, confidence: float) -> Player:
    return Player(
        t=frame.t,
        frame=frame.index,
        number=number,
        team=who.team,
        name=who.name,
        colour=who.colour,
        box=inside(box),
        body=inside(body),
        confidence=round(confidence, 3),
    )


def said(player: Player, who: Identity) -> Iterator[Said]:
    yield player
    if not who.name:
        yield Unnamed(player.number, who.reason)


def withdraw(person: Person, t: float) -> Iterator[PlayerLeft]:
    if player := person.player:
        person.player, person.shown, person.correction_id = None, None, None
        yield PlayerLeft(t=t, target=player.id)


def _is_same(who: Identity, shown: Identity) -> bool:
    return (who.team, who.name) == (shown.team, shown.name)


def _defers(person: Person, number: str, who: Identity, everyone: Collection[Person], t: float) -> bool:
    """One number is on one person of a team. Where another has it, the clearer of the two keeps the event."""
    for other in everyone:
        if other is person or not other.shown:
            continue
        other_number, other_who = other.shown
        if likeness(person.wearer.shirt, other.wearer.shirt) < SAME_KIT and (
            not who.team or who.team != other_who.team
        ):
            continue
        if who.team and other_who.team and who.team != other_who.team:
            continue
        if is_part_of(number, other_number) and overlap(person.track.box, other.track.box) > 0.5:
            return True
        if other_number != number:
            continue
        is_stale = other.track.misses > 0 or t - other.read_t > _STALE_S
        if is_stale and person.read_t > other.read_t and not other.correction_id:
            person.player, person.shown = other.player, other.shown
            other.player, other.shown, other.votes = None, None, Votes()
        return True
    return False

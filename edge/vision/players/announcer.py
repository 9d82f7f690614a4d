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
from edge.vision.players.person import Corrected, Person
from edge.vision.players.votes import Votes, is_part_of

# A number needs this many times the evidence if neither team has it, if it is seen away from the pitch, or
# if a stripe or a badge looks like it.
_UNLIKELY_DOUBT, _EASILY_SEEN = 1.5, ("0", "1")
# How long a sure number waits for its team before it is sent without one.
_TEAM_WAIT_S = 0.2
_STALE_S = 1.5
# A number that is shown goes when other readings have left it this unsure.
_DISPUTED = 0.3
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
        if person.hidden_id or not person.shirt_looks or (person.corrected and person.player):
            return
        number, confidence = person.votes.verdict()
        is_unlikely = is_off_pitch or self.namer.is_unlisted(number) or number in _EASILY_SEEN
        is_sure = (1 - confidence) ** (1 / _UNLIKELY_DOUBT if is_unlikely else 1) <= 1 - self._min_confidence
        if person.player and (person.player.number != number or confidence < _DISPUTED):
            yield from withdraw(person, frame.t)
        if not number or not ((is_sure and person.doubted_t is None) or person.player):
            person.sure_t = math.inf
            return
        if not person.player and (target := self._hider(person, number)):
            person.hidden_id = target
            return
        if person.corrected and number in (person.corrected.read_number, person.corrected.number):
            yield from self._announce(person, frame, person.corrected.number, person.corrected.who)
            return
        person.corrected, person.sure_t = None, min(person.sure_t, frame.t)
        if person.wearer.numbers != {number}:
            person.wearer.numbers, person.wearer.people = {number}, 1
            self.kits.see(person.wearer)
        who = self.namer.identify(number, person.wearer.shirt, self.kits.kits())
        if person.shown and self._stands(*person.shown, who):
            return
        yield from withdraw(person, frame.t)
        is_waiting = who.is_unsure and frame.t - person.sure_t < _TEAM_WAIT_S
        if is_sure and not is_waiting and not _defers(person, number, who, everyone, frame.t):
            yield from self._announce(person, frame, number, who)

    def _stands(self, number: str, shown: Identity, who: Identity) -> bool:
        """A moment's doubt of the kit withdraws no name that the sheet still has."""
        if who.is_unsure:
            return not shown.name or self.namer.lists(number, shown.name)
        return (who.team, who.name) == (shown.team, shown.name)

    def _announce(self, person: Person, frame: Frame, number: str, who: Identity) -> Iterator[Said]:
        confidence = person.votes.verdict()[1]
        person.shown = number, who
        person.player = player_event(frame, number, who, person.number_box(), person.track.box, confidence)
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
        person.shown = number, Identity(team, name, colour)
        person.corrected = Corrected(correction.id, person.votes.verdict()[0], *person.shown)
        person.wearer.numbers = {number}
        if team != who.team:
            person.wearer.team = team
        self.kits.see(person.wearer)

    def undo_correction(self, target: str, everyone: Collection[Person]) -> None:
        for person in everyone:
            if person.corrected and person.corrected.id == target:
                person.corrected = person.wearer.team = None
                self.kits.see(person.wearer)
                if player := person.player:
                    person.shown = player.number, Identity(player.team, player.name, player.colour)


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
        person.player = person.shown = None
        yield PlayerLeft(t=t, target=player.id)


def _may_be_team_mates(person: Person, who: Identity, other: Person, other_who: Identity) -> bool:
    if who.team and other_who.team:
        return who.team == other_who.team
    return bool(likeness(person.wearer.shirt, other.wearer.shirt) > SAME_KIT)


def _defers(person: Person, number: str, who: Identity, everyone: Collection[Person], t: float) -> bool:
    """One number is on one person of a team. Where another has it, the clearer of the two keeps the event."""
    for other in everyone:
        if other is person or not other.shown or not _may_be_team_mates(person, who, other, other.shown[1]):
            continue
        other_number = other.shown[0]
        if is_part_of(number, other_number) and overlap(person.track.box, other.track.box) > 0.5:
            return True
        if other_number != number:
            continue
        is_stale = other.track.misses > 0 or other.doubted_t is not None or t - other.read_t > _STALE_S
        if is_stale and person.read_t > other.read_t and not other.corrected:
            person.player, person.shown = other.player, other.shown
            other.player, other.shown, other.votes = None, None, Votes()
        return True
    return False

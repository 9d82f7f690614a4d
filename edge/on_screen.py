"""Who is on screen in this shot, and which of them is its main subject."""

from collections.abc import Iterable, Sequence

from msgspec import UNSET, Struct
from msgspec.structs import replace

from edge.events import Box, Correction, Player

Reactions = tuple[tuple[str, int], ...]
"""Emoji, each with its count."""

# After a player has gone, the name is still listed this long, so that a glimpse can be read and reacted to.
NAME_HOLD_S = 3.0
# The card stays this long: enough to bridge a break in a track.
CARD_HOLD_S = 1.0
# The main subject is at least this tall, and at most this far from the middle, as fractions of the picture.
# It keeps its card within the looser pair, so that the card does not flicker.
_TO_BECOME_SUBJECT, _TO_STAY_SUBJECT = (0.55, 0.2), (0.45, 0.3)
_AREA_TO_TAKE_OVER = 1.4
_BODY_IN_NUMBERS = 7


class Card(Struct, frozen=True):
    """One appearance of a person, as screens show it. `id` is that of its `player` event."""

    id: str
    number: str
    name: str | None
    team: str | None
    colour: str | None
    left_t: float | None = None
    reactions: Reactions = ()

    @property
    def person(self) -> tuple[str | None, str]:
        """Names repeat, so people are told apart by team and number."""
        return self.team, self.number


class Appearance(Struct, frozen=True):
    card: Card
    """As it was announced, before any correction."""
    body: Box

    @classmethod
    def of(cls, player: Player) -> "Appearance":
        card = Card(player.id, player.number, player.name, player.team, player.colour)
        return cls(card, player.body or _body_around(player.box))


def _body_around(number: Box) -> Box:
    x, y, width, height = number
    return x - width, y - 2 * height, 3 * width, _BODY_IN_NUMBERS * height


def corrected(card: Card, corrections: Iterable[Correction]) -> Card:
    for correction in corrections:
        if correction.target == card.id:
            fields = {name: getattr(correction, name) for name in ("number", "team", "name", "colour")}
            card = replace(card, **{name: value for name, value in fields.items() if value is not UNSET})
    return card


def each_person_once(cards: Iterable[Card]) -> tuple[Card, ...]:
    """The named ones, in order of first appearance. One who is on screen outranks the same one gone."""
    people: dict[tuple[str | None, str], Card] = {}
    for card in cards:
        known = people.get(card.person)
        if card.name and (not known or card.left_t is None or known.left_t is not None):
            people[card.person] = card
    return tuple(people.values())


def main_subject(appearances: Sequence[Appearance], subject_id: str | None) -> str | None:
    """The id of the large, central person, named or not. `subject_id` is that of the one so far."""

    def weight(one: Appearance) -> float:
        is_subject = one.card.id == subject_id
        least_height, most_offset = _TO_STAY_SUBJECT if is_subject else _TO_BECOME_SUBJECT
        x, _, width, height = one.body
        if height < least_height or abs(x + width / 2 - 0.5) > most_offset:
            return 0
        return width * height * (_AREA_TO_TAKE_OVER if is_subject else 1)

    best = max((one for one in appearances if one.card.left_t is None), key=weight, default=None)
    if best and weight(best):
        return best.card.id
    has_just_gone = any(one.card.id == subject_id and one.card.left_t is not None for one in appearances)
    return subject_id if has_just_gone else None


def added(*tallies: Reactions) -> Reactions:
    counts: dict[str, int] = {}
    for tally in tallies:
        for emoji, count in tally:
            counts[emoji] = counts.get(emoji, 0) + count
    return tuple(counts.items())

"""Who is on screen in this shot, and which of them is its main subject."""

from collections.abc import Iterable, Sequence

from msgspec import UNSET, Struct
from msgspec.structs import replace

from edge.events import Box, Correction, Player

Reactions = tuple[tuple[str, int], ...]
"""Emoji, each with its count."""

# After a player has gone, the name is still listed this long, so that a glimpse can be read and reacted to.
NAME_HOLD_S = 3.0
# With no other subject, a card stays this long: enough to bridge a stumble or a break in a track.
CARD_HOLD_S = 0.7
_MOST_SUBJECTS = 2
_BODY_IN_NUMBERS = 7


class _SubjectRule(Struct, frozen=True):
    least_height: float
    most_offset: float
    """From the middle. Both are fractions of the picture."""
    least_share: float
    """Of the area of the largest who is as tall and as central."""

    def admits(self, body: Box) -> bool:
        x, _, width, height = body
        return height >= self.least_height and abs(x + width / 2 - 0.5) <= self.most_offset


# The second is looser, so that a card does not flicker.
_TO_BECOME_SUBJECT, _TO_STAY_SUBJECT = _SubjectRule(0.55, 0.23, 0.7), _SubjectRule(0.45, 0.3, 0.55)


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


def undisputed(
    appearances: Sequence[Appearance], withdrawn: Sequence[str], corrections: Sequence[Correction]
) -> list[Appearance]:
    """A track may break, so the operator's word on one appearance also goes for its person's others."""
    corrected_ids = {correction.target for correction in corrections}
    hidden = {one.card.person for one in appearances if one.card.id in withdrawn}
    mistaken = {one.card.person for one in appearances if one.card.id in corrected_ids}

    def is_outdated(card: Card) -> bool:
        return card.left_t is not None and card.person in mistaken and card.id not in corrected_ids

    return [one for one in appearances if one.card.person not in hidden and not is_outdated(one.card)]


def each_person_once(cards: Iterable[Card]) -> tuple[Card, ...]:
    """The named ones, in order of first appearance. One who is on screen outranks the same one gone."""
    people: dict[tuple[str | None, str], Card] = {}
    for card in cards:
        known = people.get(card.person)
        if card.name and (not known or card.left_t is None or known.left_t is not None):
            people[card.person] = card
    return tuple(people.values())


def main_subjects(appearances: Sequence[Appearance], so_far: tuple[str, ...]) -> tuple[str, ...]:
    """The id of the large, central person, named or not; of both in a two-shot; of nobody in a group."""
    present = [one for one in appearances if one.card.left_t is None]
    rules = {
        one.card.id: _TO_STAY_SUBJECT if one.card.id in so_far else _TO_BECOME_SUBJECT for one in present
    }
    areas = {one.card.id: one.body[2] * one.body[3] for one in present if rules[one.card.id].admits(one.body)}
    largest = max(areas.values(), default=0)
    subjects = tuple(id for id, area in areas.items() if area >= rules[id].least_share * largest)
    return subjects if len(subjects) <= _MOST_SUBJECTS else ()


def added(*tallies: Reactions) -> Reactions:
    counts: dict[str, int] = {}
    for tally in tallies:
        for emoji, count in tally:
            counts[emoji] = counts.get(emoji, 0) + count
    return tuple(counts.items())

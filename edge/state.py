"""What is on now: a pure fold of events, shown alike by the display, the web and MQTT."""

from msgspec import Struct
from msgspec.structs import replace

from edge import events

# A name stays up this long after its player has gone, so that a glimpse can still be read.
CARD_HOLD_S = 3.0
MOST_CARDS = 4


class Card(Struct, frozen=True):
    id: str
    number: str
    name: str | None
    team: str | None
    colour: str | None
    left_t: float | None = None


class ScoreLine(Struct, frozen=True):
    home: str | None
    away: str | None
    home_score: int
    away_score: int
    is_on_board: bool
    """The picture has a scoreboard of its own."""


class ClockFace(Struct, frozen=True):
    """It showed `clock_s` at `t`."""

    t: float
    clock_s: int
    direction: events.Direction


class State(Struct, frozen=True):
    t: float = 0.0
    view: str | None = None
    sport: str | None = None
    audio: str | None = None
    excitement: float = 0.0
    highlight: bool = False
    players: tuple[Card, ...] = ()
    """Who is on screen."""
    cards: tuple[Card, ...] = ()
    """The names to show: those on screen or just gone, each once, in a steady order."""
    reactions: dict[str, tuple[tuple[str, int], ...]] = {}
    """For each name on a card, the emoji that viewers have sent while it was up, and how many."""
    withdrawn: tuple[str, ...] = ()
    """The ids last hidden by the operator, which leave a screen without animation."""
    match: tuple[str, ...] | None = None
    score: ScoreLine | None = None
    clock: ClockFace | None = None
    programme: str | None = None
    inputs: dict[str, str] = {}


def at_time(state: State, t: float) -> State:
    """`state` without the cards that have expired by `t`; the same object if there are none."""
    cards = tuple(card for card in state.cards if card.left_t is None or t < card.left_t + CARD_HOLD_S)
    if len(cards) == len(state.cards):
        return state
    reactions = {card.name: state.reactions[card.name] for card in cards if card.name in state.reactions}
    return replace(state, cards=cards, reactions=reactions)


def fold(state: State, event: events.Event) -> State:
    if isinstance(event, events.Position):
        return state
    state = replace(state, t=max(state.t, event.t))
    match event:
        case events.View():
            return replace(state, view=event.view)
        case events.Sport():
            return replace(state, sport=event.sport)
        case events.Audio():
            return replace(state, audio=event.label)
        case events.Excitement():
            return replace(state, excitement=event.score)
        case events.HighlightStart() | events.Highlight():
            return replace(state, highlight=isinstance(event, events.HighlightStart))
        case events.Player():
            card = Card(event.id, event.number, event.name, event.team, event.colour)
            return replace(state, players=(*state.players, card), cards=_shown(state.cards, card))
        case events.PlayerLeft():
            cards = tuple(
                replace(card, left_t=event.t) if card.id == event.target else card for card in state.cards
            )
            return replace(state, players=_without(state.players, event.target), cards=cards)
        case events.Retract():
            return replace(
                state,
                players=_without(state.players, event.target),
                cards=_without(state.cards, event.target),
                withdrawn=(*state.withdrawn, event.target)[-MOST_CARDS:],
            )
        case events.Reaction() if event.player and any(card.name == event.player for card in state.cards):
            counts = dict(state.reactions.get(event.player, ()))
            counts[event.emoji] = counts.get(event.emoji, 0) + event.count
            return replace(state, reactions={**state.reactions, event.player: tuple(counts.items())})
        case events.Match(state="started"):
            return replace(state, match=event.teams, score=None, clock=None)
        case events.Match():
            return State(
                state.t, state.view, state.sport, state.audio, programme=state.programme, inputs=state.inputs
            )
        case events.Score():
            is_on_board = event.box is not None or bool(state.score and state.score.is_on_board)
            line = ScoreLine(event.home, event.away, event.home_score, event.away_score, is_on_board)
            return replace(state, score=line)
        case events.Clock():
            return replace(state, clock=ClockFace(event.t, event.clock_s, event.direction))
        case events.Programme():
            return replace(state, programme=event.title)
        case events.Status():
            state = replace(state, inputs={**state.inputs, event.input: event.state})
            if event.input == "video" and event.state != "up":
                return replace(state, players=(), cards=(), view=None)
    return state


def _without(cards: tuple[Card, ...], target: str) -> tuple[Card, ...]:
    return tuple(card for card in cards if card.id != target)


def _shown(cards: tuple[Card, ...], new: Card) -> tuple[Card, ...]:
    if not new.name:
        return cards
    same = [(card.name, card.team) == (new.name, new.team) for card in cards]
    if any(same):
        return tuple(new if is_same else card for card, is_same in zip(cards, same, strict=True))
    if len(cards) == MOST_CARDS:
        cards = _without(cards, min(cards, key=lambda card: card.left_t is None).id)
    return (*cards, new)

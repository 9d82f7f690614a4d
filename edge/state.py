"""What is on now: a pure fold of events, shown alike by the display, the web and MQTT."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from edge import events
from edge.on_screen import (
    CARD_HOLD_S,
    NAME_HOLD_S,
    Appearance,
    Card,
    Reactions,
    added,
    corrected,
    each_person_once,
    main_subjects,
    undisputed,
)

Edit = events.Retract | events.Correction
_MOST_EDITS, _MOST_WITHDRAWN = 100, 16


class ScoreLine(Struct, frozen=True):
    home: str | None
    away: str | None
    home_score: int
    away_score: int
    is_on_board: bool
    """The picture has a scoreboard of its own."""
    box: events.Box | None = None
    """Where that was last read."""


class ClockFace(Struct, frozen=True):
    """It showed `clock_s` at `t`."""

    t: float
    clock_s: int
    direction: events.Direction

    def at(self, t: float) -> int:
        return events.Clock(t=self.t, clock_s=self.clock_s, direction=self.direction).at(t)


class State(Struct, frozen=True):
    """What `/api/state` and the `state` topic carry."""

    t: float = 0.0
    view: str | None = None
    sport: str | None = None
    audio: str | None = None
    excitement: float = 0.0
    highlight: bool = False
    replay: bool = False
    players: tuple[Card, ...] = ()
    """Who is on screen, named or not."""
    names: tuple[Card, ...] = ()
    """The named people who are in this shot or have just left it, each once, in a steady order."""
    cards: tuple[Card, ...] = ()
    """The lower third: the main subject of a close shot, both of a two-shot, or nobody."""
    reactions: dict[str, Reactions] = {}
    """Those of `names`, by name. Namesakes are summed here, and apart on their own cards."""
    withdrawn: tuple[str, ...] = ()
    """The ids last hidden by the operator, which leave a screen without animation."""
    match: tuple[str, ...] | None = None
    score: ScoreLine | None = None
    clock: ClockFace | None = None
    programme: str | None = None
    inputs: dict[str, str] = {}


class Account(Struct, frozen=True):
    """The fold's whole memory. Only `state` is shown, and it is the same object until it changes."""

    state: State = State()
    appearances: tuple[Appearance, ...] = ()
    """Of this shot, hidden ones too."""
    subject_ids: tuple[str, ...] = ()
    subjects_until_t: float | None = None
    """Set while they are only held."""
    reactions: dict[tuple[str | None, str], Reactions] = {}
    edits: tuple[Edit, ...] = ()
    highlight_id: str | None = None
    replay_id: str | None = None
    audio: str | None = None
    is_mute: bool = False
    t: float = 0.0


def fold(account: Account, event: events.Event) -> Account:
    after = _shown(replace(_noted(account, event), t=max(account.t, event.t)))
    if isinstance(event, events.Position) and after.state == account.state:
        return replace(after, state=account.state)
    return replace(after, state=replace(after.state, t=max(after.state.t, event.t)))


def at_time(account: Account, t: float, *, is_mute: bool = False) -> Account:
    """Without the names that have expired by `t`. `is_mute` says that no sound is arriving."""
    after = replace(account, t=max(account.t, t), is_mute=is_mute)
    if is_mute and not account.is_mute:
        after = _with(after, excitement=0.0)
    after = _shown(after)
    return replace(after, state=account.state) if after.state == account.state else after


def with_board(account: Account) -> Account:
    """The stored match says that the picture has a scoreboard, though the operator gave the last score."""
    score = account.state.score
    return (
        _with(account, score=replace(score, is_on_board=True)) if score and not score.is_on_board else account
    )


def _noted(account: Account, event: events.Event) -> Account:
    state = account.state
    match event:
        case events.Player():
            return replace(account, appearances=(*account.appearances, Appearance.of(event)))
        case events.Position() | events.PlayerLeft():
            return replace(account, appearances=tuple(_moved(one, event) for one in account.appearances))
        case events.Transition():
            return replace(account, appearances=())
        case events.Retract() | events.Correction():
            return replace(account, edits=(*account.edits, event)[-_MOST_EDITS:])
        case events.Reaction():
            return _reacted(account, event)
        case events.HighlightStart():
            return replace(account, highlight_id=event.id)
        case events.Highlight():
            return replace(account, highlight_id=None)
        case events.ReplayStart():
            return replace(account, replay_id=event.id)
        case events.Replay():
            return replace(account, replay_id=None)
        case events.Audio():
            return replace(account, audio=event.label)
        case events.View():
            return _with(account, view=event.view)
        case events.Sport():
            return _with(account, sport=event.sport)
        case events.Excitement():
            return _with(account, excitement=event.score)
        case events.Programme():
            return _with(account, programme=event.title)
        case events.Match(state="started"):
            begun = account if state.match is None else _between_matches(account)
            return _with(begun, match=event.teams, score=None, clock=None)
        case events.Match():
            return _between_matches(account)
        case events.Score():
            is_on_board = event.box is not None or bool(state.score and state.score.is_on_board)
            box = event.box or (state.score.box if state.score else None)
            line = ScoreLine(event.home, event.away, event.home_score, event.away_score, is_on_board, box)
            return _with(account, score=line)
        case events.Clock():
            return _with(account, clock=ClockFace(event.t, event.clock_s, event.direction))
        case events.Status():
            if event.input == "video" and event.state != "up":
                account = _with(replace(account, appearances=(), replay_id=None), view=None)
            return _with(account, inputs={**state.inputs, event.input: event.state})
    return account


def _with(account: Account, **fields: Any) -> Account:
    return replace(account, state=replace(account.state, **fields))


def _between_matches(account: Account) -> Account:
    """Only what is true of the feed itself is kept."""
    old = account.state
    state = State(old.t, old.view, old.sport, programme=old.programme, inputs=old.inputs)
    return Account(state, audio=account.audio, is_mute=account.is_mute)


def _moved(one: Appearance, event: events.Position | events.PlayerLeft) -> Appearance:
    if one.card.id != event.target:
        return one
    if isinstance(event, events.Position):
        return replace(one, body=event.body)
    return replace(one, card=replace(one.card, left_t=event.t))


def _reacted(account: Account, reaction: events.Reaction) -> Account:
    """A name alone counts only if one person in the shot has it."""
    if reaction.number is None:
        meant = [card for card in account.state.names if card.name == reaction.player]
    else:
        meant = [card for card in account.state.names if card.person == (reaction.team, reaction.number)]
    if len(meant) != 1:
        return account
    tally = added(meant[0].reactions, ((reaction.emoji, reaction.count),))
    return replace(account, reactions={**account.reactions, meant[0].person: tally})


def _standing(edits: tuple[Edit, ...]) -> tuple[list[str], list[events.Correction]]:
    """What is withdrawn and what is corrected, oldest first, without the edits that were undone."""
    withdrawn: list[str] = []
    corrections: list[events.Correction] = []
    for edit in reversed(edits):
        if edit.id in withdrawn:
            withdrawn.remove(edit.id)
        elif isinstance(edit, events.Retract):
            withdrawn.append(edit.target)
        else:
            corrections.append(edit)
    return withdrawn[::-1], corrections[::-1]


def _is_held(card: Card, t: float) -> bool:
    return card.left_t is None or t < card.left_t + NAME_HOLD_S


def _with_subjects(account: Account, visible: list[Appearance]) -> Account:
    subject_ids = main_subjects(visible, account.subject_ids)
    until_t = account.subjects_until_t or account.t + CARD_HOLD_S
    if not subject_ids and account.subject_ids and account.t < until_t:
        return replace(account, subjects_until_t=until_t)
    return replace(account, subject_ids=subject_ids, subjects_until_t=None)


def _shown(account: Account) -> Account:
    """Works out the parts of the state that follow from the memory."""
    withdrawn, corrections = _standing(account.edits)
    kept = tuple(one for one in account.appearances if _is_held(one.card, account.t))
    visible = undisputed(kept, withdrawn, corrections)
    cards = [corrected(one.card, corrections) for one in visible]
    cards = [replace(card, reactions=account.reactions.get(card.person, ())) for card in cards]
    names, account = each_person_once(cards), _with_subjects(account, visible)
    by_name: dict[str, Reactions] = {}
    for card in names:
        if card.name and card.reactions:
            by_name[card.name] = added(by_name.get(card.name, ()), card.reactions)
    state = replace(
        account.state,
        audio=None if account.is_mute else account.audio,
        highlight=account.highlight_id not in (None, *withdrawn),
        replay=account.replay_id not in (None, *withdrawn),
        players=tuple(card for card in cards if card.left_t is None),
        names=names,
        cards=tuple(card for card in names if card.id in account.subject_ids),
        reactions=by_name,
        withdrawn=tuple(withdrawn[-_MOST_WITHDRAWN:]),
    )
    reactions = {card.person: card.reactions for card in names if card.reactions}
    return replace(account, state=state, appearances=kept, reactions=reactions)

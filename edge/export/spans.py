"""Reads recorded events, and turns them into the stretches of time that every format shows."""

import math
from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from edge import events as ev
from edge.errors import InputError, nearest
from edge.journal import store
from edge.journal.matches import read_match
from edge.match.rosters.teams import plain

_LONGEST_LINE = 2**20
# These last until the next of their type.
_SEGMENTS = (ev.View, ev.Audio, ev.Sport, ev.Programme)


@dataclass
class Span:
    type: str
    source: str
    start: float
    end: float
    label: str
    players: tuple[str, ...] = ()
    number: str = ""
    team: str = ""
    score: float | None = None

    @property
    def title(self) -> str:
        if self.type == "player":
            return " ".join(filter(None, (self.number, *self.players, self.team and f"({self.team})")))
        if self.type == "highlight":
            return "Highlight" + f": {', '.join(self.players)}" * bool(self.players)
        return f"{self.type.capitalize()}: {self.label}"


@dataclass
class Timeline:
    source: str
    spans: list[Span]
    events: Sequence[ev.Event]
    kickoffs_s: Sequence[float] = field(default_factory=tuple)
    half_s: float = 45 * 60

    def match_time(self, t: float) -> tuple[str, str]:
        """The half and the match clock, or two blanks before the first kick-off."""
        if not (half := bisect_right(self.kickoffs_s, t)):
            return "", ""
        minutes, seconds = divmod(int(t - self.kickoffs_s[half - 1] + (half - 1) * self.half_s), 60)
        return str(half), f"{minutes:02}:{seconds:02}"

    def heading(self, span: Span) -> str:
        return f"{self.match_time(span.start)[1]} {span.title}".strip()


def read_events(path: Path) -> list[ev.Event]:
    """From JSON Lines, a journal, or the data folder that holds one."""
    path = path / store.FILE_NAME if path.is_dir() else path
    try:
        with path.open("rb") as file:
            if file.peek(16).startswith(b"SQLite format 3"):
                return read_match(path)[1]
            return list(_lines(iter(lambda: file.readline(_LONGEST_LINE), b""), path))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}. Check the path") from None


def _lines(lines: Iterator[bytes], path: Path) -> Iterator[ev.Event]:
    for number, line in enumerate(lines, 1):
        try:
            if text := line.decode("utf-8-sig").strip():
                yield ev.decode(text)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            # A run that was killed leaves half a line at the end.
            if number == 1 or line.endswith(b"\n") or next(lines, None):
                raise InputError(
                    f"{path}, line {number} is not an event ({error}). "
                    "Give a journal, or the output of analyze"
                ) from None


def _span(event: ev.Event) -> Span:
    names = ("kind", "view", "sport", "label", "title", "state", "emoji")
    label = next((getattr(event, name) for name in names if hasattr(event, name)), "")
    score = getattr(event, "score", getattr(event, "confidence", None))
    span = Span(event.type, event.source, event.t, getattr(event, "end", event.t), label, score=score)
    match event:
        case ev.Player():
            span.label, span.number, span.team = ev.caption(event), event.number, event.team or ""
            span.players = (event.name,) if event.name else ()
        case ev.Highlight():
            span.label, span.players = "highlight", event.players
        case ev.Reaction():
            span.players, span.score = (event.player,) if event.player else (), event.count
        case ev.Excitement():
            span.end = event.t + 1
    return span


def to_spans(events: Sequence[ev.Event]) -> list[Span]:
    """In order of time within each run, without what the operator withdrew."""
    withdrawn = {event.target for event in events if isinstance(event, ev.Retract)}
    left = {event.target: event.t for event in events if isinstance(event, ev.PlayerLeft)}
    runs: dict[str, dict[str, ev.Event]] = {}
    for event in events:
        runs.setdefault(event.run, {})[event.id or str(id(event))] = event
    spans: list[Span] = []
    for run in runs.values():
        ordered = sorted(run.values(), key=lambda event: event.t)
        last_t = max(_span(event).end for event in ordered)
        following: dict[str, float] = {}
        made = []
        for event in reversed(ordered):
            if event.id in withdrawn or isinstance(event, ev.Retract | ev.PlayerLeft | ev.HighlightStart):
                continue
            span = _span(event)
            if isinstance(event, ev.Player):
                span.end = left.get(event.id, last_t)
            elif isinstance(event, _SEGMENTS):
                span.end, following[span.type] = following.get(span.type, last_t), span.start
            made.append(span)
        spans += reversed(made)
    return _without_withdrawn_names(spans, events, withdrawn)


def _without_withdrawn_names(
    spans: list[Span], events: Sequence[ev.Event], withdrawn: set[str]
) -> list[Span]:
    """A highlight may have been sent before a wrong name in it was hidden."""
    doubted = {event.name for event in events if isinstance(event, ev.Player) and event.id in withdrawn}
    stands = [span for span in spans if span.type == "player" and doubted.intersection(span.players)]
    for span in spans:
        if span.type == "highlight":
            seen = {one.label for one in stands if one.start <= span.end and one.end >= span.start}
            span.players = tuple(name for name in span.players if name not in doubted or name in seen)
    return spans


def select(
    spans: Sequence[Span],
    types: Collection[str],
    player: str = "",
    start_s: float = 0,
    end_s: float = math.inf,
) -> list[Span]:
    """`player` is a number, or any part of a name."""
    if player:
        wanted = plain(player).removeprefix("#")
        known = {name for span in spans for name in span.players}
        names = {name for name in known if wanted in plain(name)}
        names |= {name for span in spans if span.number == wanted for name in span.players}
        spans = [span for span in spans if span.number == wanted or names.intersection(span.players)]
        if not spans:
            hint = f"Did you mean '{nearest(player, known)}'?" if known else "Nobody is named in these events"
            raise InputError(f"no player matches '{player}'. {hint}")
    return [
        s for s in spans if s.type in types and s.start < end_s and (s.end > start_s or s.start >= start_s)
    ]

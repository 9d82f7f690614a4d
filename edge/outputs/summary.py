"""Says in a few lines what the analysis of a recording found, and why it found no more."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator

from edge import events as ev
from edge.media import Chat, SoundSummary, Unnamed
from edge.output import Output

_MOST_LISTED = 12


def _listed(items: Iterable[str]) -> str:
    names = list(items)
    more = f" and {len(names) - _MOST_LISTED} more" if len(names) > _MOST_LISTED else ""
    return ", ".join(names[:_MOST_LISTED]) + more


class Summary(Output):
    takes = (ev.Player, ev.Score, ev.Goal, ev.Replay, ev.Highlight, Unnamed, SoundSummary, Chat)

    def __init__(self) -> None:
        self._named: Counter[tuple[str, str, str | None]] = Counter()
        self._unnamed: defaultdict[str, dict[str, None]] = defaultdict(dict)
        self._highlights: Counter[str] = Counter()
        self._score: ev.Score | None = None
        self._seen: Counter[type] = Counter()

    def take(self, item: object) -> None:
        self._seen[type(item)] += 1
        match item:
            case ev.Player(name=str(name)):
                self._named[item.number, name, item.team] += 1
            case Unnamed():
                self._unnamed[item.reason][item.number] = None
            case ev.Score():
                self._score = item
            case ev.Highlight():
                self._highlights[item.kind] += 1

    def lines(self, types: Collection[str]) -> Iterator[str]:
        """Of the event types that were asked for."""
        if "player" in types:
            names = _listed(f"{number} {name}" for (number, name, _), _ in self._named.most_common())
            yield f"players named: {len(self._named)}" + (f" ({names})" if names else "")
            named = {number for number, _, _ in self._named}
            for reason, numbers in self._unnamed.items():
                if never := [number for number in numbers if number not in named]:
                    yield f"numbers left unnamed: {_listed(never)} ({reason})"
        if "score" in types and (score := self._score):
            shown = f"{score.home or ''} {score.home_score}-{score.away_score} {score.away or ''}".strip()
            yield f"score: {shown}; goals seen: {self._seen[ev.Goal]}"
        if "highlight" in types:
            yield f"highlights: {self._highlights.total()}{self._about_highlights()}"

    def _about_highlights(self) -> str:
        if self._highlights:
            return f" ({_listed(f'{count} {kind}' for kind, count in self._highlights.most_common())})"
        if not any(self._seen[kind] for kind in (SoundSummary, Chat, ev.Score, ev.Replay)):
            return " (it has no sound, chat, scoreboard or replays to find them by)"
        return ""

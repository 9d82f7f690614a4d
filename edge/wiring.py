"""The list of analyzers. Their order, and which of them a job needs, follow from what they declare."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from pkgutil import resolve_name

from edge.config import Settings
from edge.events import Event, event_types
from edge.media import Analyzer, Setup

ANALYZERS = [
    "edge.vision.shots.sampling:FrameChooser",
    "edge.vision.shots.signal:SignalWatch",
    "edge.vision.shots.transitions:TransitionAnalyzer",
    "edge.vision.shots.views:ViewAnalyzer",
    "edge.vision.scoreboard.analyzer:ScoreboardAnalyzer",
    "edge.vision.shots.replays:ReplayAnalyzer",
    "edge.match.owner:MatchOwner",
    "edge.match.goals:GoalAnalyzer",
    "edge.highlights.reactions:ReactionCounter",
    "edge.vision.players.analyzer:PlayerAnalyzer",
    "edge.vision.shots.descriptors:Describer",
    "edge.vision.shots.sport:SportAnalyzer",
    "edge.audio.listener:Listener",
    "edge.highlights.excitement:ExcitementAnalyzer",
    "edge.highlights.picker:Picker",
]


def load_analyzers() -> list[type[Analyzer]]:
    return [resolve_name(name) for name in ANALYZERS]


def chosen_types(only: Iterable[str] | str | None) -> frozenset[str]:
    """What `--only` names, which may be an event type of an analyzer's own."""
    load_analyzers()
    return event_types(only)


def in_order(kinds: Collection[type[Analyzer]], wanted: Iterable[type]) -> list[type[Analyzer]]:
    """Those needed to give `wanted`, each after all that give what it takes."""
    ordered: list[type[Analyzer]] = []

    def add_givers(taken: tuple[type, ...], takers: tuple[type[Analyzer], ...]) -> None:
        for kind in kinds:
            if kind in ordered or takers[-1:] == (kind,):
                continue
            if any(issubclass(given, taken) for given in kind.gives):
                if kind in takers:
                    raise TypeError(f"{kind.__name__} and {takers[-1].__name__} wait for each other")
                add_givers(kind.takes, (*takers, kind))
                ordered.append(kind)

    add_givers(tuple(wanted), ())
    return ordered


class Wiring:
    """Makes the analyzers that give the `wanted` types: afresh for each file, from models loaded once."""

    def __init__(self, settings: Settings, wanted: Iterable[type] = (Event,)) -> None:
        self._setup, self._kinds = Setup(settings), in_order(load_analyzers(), wanted)

    def needs(self, kind: type) -> bool:
        return any(issubclass(kind, analyzer.takes) for analyzer in self._kinds)

    def setup(self, *, live: bool, start_s: float = 0, has_sound: bool = True) -> Setup:
        return replace(self._setup, is_live=live, start_s=start_s, has_sound=has_sound)

    def analyzers(self, setup: Setup | None = None) -> list[Analyzer]:
        return [kind.create(setup or self._setup) for kind in self._kinds]

"""The corpus's metrics, and getting the events that they are computed from."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from runpy import run_path
from typing import Any, TypeVar

import msgspec

from edge import analyze
from edge.events import Event
from tools.corpus import CORPUS

Kind = TypeVar("Kind", bound=Event)


def events_of(kind: type[Kind], paths: Sequence[Path], **options: Any) -> dict[Path, list[Kind]]:
    found: dict[Path, list[Kind]] = {path: [] for path in paths}
    for event in analyze(*paths, only=str(kind.__struct_config__.tag), **options):
        assert isinstance(event, kind)
        found[Path(event.source)].append(event)
    return found


@cache
def corpus_metrics() -> dict[str, Any]:
    """The functions of the corpus's own `metrics.py`."""
    return run_path(str(CORPUS / "metrics.py"))


def by_corpus_metric(metric: str, folder: str, events: Mapping[str, Iterable[Event]]) -> dict[str, float]:
    """Over the files that `events` names, and no others."""
    metrics = corpus_metrics()
    metrics["ONLY"].clear()
    metrics["ONLY"].update(events)
    plain = {name: msgspec.to_builtins(list(own)) for name, own in events.items()}
    return dict(metrics[metric](CORPUS / folder, plain))


@dataclass
class Tally:
    right: int = 0
    wrong: int = 0
    missed: int = 0

    def add(self, right: int, found: int, labelled: int) -> None:
        self.right += right
        self.wrong += found - right
        self.missed += labelled - right

    @property
    def precision(self) -> float:
        return self.right / max(self.right + self.wrong, 1)

    @property
    def recall(self) -> float:
        return self.right / max(self.right + self.missed, 1)

    @property
    def f1(self) -> float:
        return 2 * self.right / max(2 * self.right + self.wrong + self.missed, 1)

    def figures(self, title: str) -> dict[str, float]:
        return {f"{title} F1": self.f1, f"{title} precision": self.precision, f"{title} recall": self.recall}


def matched(points: Iterable[float], spans: Sequence[tuple[float, float]]) -> list[int]:
    """The indices of the spans that hold a point, one to one."""
    taken: list[int] = []
    for point in sorted(points):
        free = (i for i, (first, last) in enumerate(spans) if first <= point <= last and i not in taken)
        if (index := next(free, None)) is not None:
            taken.append(index)
    return taken

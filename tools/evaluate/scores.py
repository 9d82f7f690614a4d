"""The corpus's metrics, and getting the events that they are computed from."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from edge import analyze
from edge.events import Event

Kind = TypeVar("Kind", bound=Event)


def events_of(kind: type[Kind], paths: Sequence[Path], **options: Any) -> dict[Path, list[Kind]]:
    found: dict[Path, list[Kind]] = {path: [] for path in paths}
    for event in analyze(*paths, only=str(kind.__struct_config__.tag), **options):
        assert isinstance(event, kind)
        found[Path(event.source)].append(event)
    return found


@dataclass
class Tally:
    right: int = 0
    wrong: int = 0
    missed: int = 0

    def add(self, right: int, found: int, labelled: int) -> None:
        self.right += right
        self.wrong += found - right
        self.missed += labelled - right

    def __str__(self) -> str:
        found, labelled = self.right + self.wrong, self.right + self.missed
        return (
            f"F1 {2 * self.right / max(found + labelled, 1):.3f}, "
            f"precision {self.right / max(found, 1):.3f}, "
            f"recall {self.right / max(labelled, 1):.3f} of {labelled}"
        )


def matched(points: Iterable[float], spans: Sequence[tuple[float, float]]) -> list[int]:
    """The indices of the spans that hold a point, one to one."""
    taken: list[int] = []
    for point in sorted(points):
        free = (i for i, (first, last) in enumerate(spans) if first <= point <= last and i not in taken)
        if (index := next(free, None)) is not None:
            taken.append(index)
    return taken


def recalls(pairs: Iterable[tuple[str, str]]) -> str:
    """Of (label, verdict) pairs: accuracy, mean per-class recall, and each class's share."""
    hits = defaultdict(list)
    for label, verdict in pairs:
        hits[label].append(label == verdict)
    total = sum(map(len, hits.values()))
    mean = sum(sum(own) / len(own) for own in hits.values()) / len(hits)
    each = ", ".join(f"{label} {sum(own)}/{len(own)}" for label, own in sorted(hits.items()))
    return f"accuracy {sum(map(sum, hits.values())) / total:.3f}, mean recall {mean:.3f} of {total} ({each})"

"""The visual finder: given a model, finds that model's objects in a picture.

The model is convolutional, so one run over an area scores all of its sliding windows and shares
their preprocessing. A strategy (`strategies.py`) says which areas to run it on, and at what size.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from edge.events import Box
from edge.inference import Network
from edge.media import Picture

CELL_PX = 16
SMALLEST_PX = 9
_MOST_HITS = 120
# As a share of the picture's height.
_LARGE = 0.1


@dataclass(frozen=True)
class Window:
    """An area of the picture, and the size that the model sees it at."""

    area: Box
    width: int
    height: int


@dataclass
class Found:
    label: str
    box: Box
    score: float


def overlap(a: Box, b: Box) -> float:
    """The share of the smaller box that lies in the other."""
    across = min(a[0] + a[2], b[0] + b[2]) - max(a[0], b[0])
    down = min(a[1] + a[3], b[1] + b[3]) - max(a[1], b[1])
    return max(across, 0) * max(down, 0) / min(a[2] * a[3], b[2] * b[3])


class Finder:
    def __init__(self, network: Network, labels: Sequence[str], least_scores: Sequence[float]) -> None:
        self._network, self._labels = network, labels
        self._least_logits = np.log(np.divide(least_scores, np.subtract(1, least_scores)))

    def find(self, picture: Picture, windows: Iterable[Window]) -> list[Found]:
        """The objects in the windows, best first."""
        return group([hit for window in windows for hit in self._scan(picture, window)])

    def _scan(self, picture: Picture, window: Window) -> Iterable[Found]:
        logits, boxes = self._network(picture.sample(window.width, window.height, window.area))
        left, top, across, down = window.area
        cell_w, cell_h = CELL_PX * across / window.width, CELL_PX * down / window.height
        for row, column, kind in np.argwhere(logits > self._least_logits).tolist():
            dx, dy, log_w, log_h = boxes[row, column, 4 * kind : 4 * kind + 4].tolist()
            w, h = 2 * cell_w * np.e**log_w, 2 * cell_h * np.e**log_h
            box = (left + (column + 0.5 + dx) * cell_w - w / 2, top + (row + 0.5 + dy) * cell_h - h / 2, w, h)
            yield Found(self._labels[kind], box, 1 / (1 + np.e ** -float(logits[row, column, kind])))


def _area(hit: Found) -> float:
    return hit.box[2] * hit.box[3]


def group(hits: list[Found]) -> list[Found]:
    """One object for each set of overlapping hits: their weighted mean box, and their best score."""
    groups: list[list[Found]] = []
    for hit in sorted(hits, key=lambda hit: -hit.score)[:_MOST_HITS]:
        for members in groups:
            if members[0].label == hit.label and overlap(members[0].box, hit.box) > 0.5:
                members.append(hit)
                break
        else:
            groups.append([hit])
    found = []
    for members in groups:
        # A level that is too fine sees one digit of a large number, so size counts beside score.
        is_large = members[0].box[3] > _LARGE
        whole = max(members, key=lambda member: member.score * _area(member) ** (0.3 * is_large))
        weights = [member.score**2 * (0.6 < _area(member) / _area(whole) < 1.7) for member in members]
        x, y, w, h = (
            sum(m.box[i] * weight for m, weight in zip(members, weights, strict=True)) / sum(weights)
            for i in range(4)
        )
        found.append(Found(members[0].label, (x, y, w, h), members[0].score))
    return found

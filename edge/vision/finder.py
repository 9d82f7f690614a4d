"""The visual finder: given a model, finds that model's objects in a picture.

The model is convolutional, so one run over an area scores all of its sliding windows and shares
their preprocessing. A strategy (`strategies.py`) says which areas to run it on, and at what size.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from edge.events import Box
from edge.inference import Network
from edge.media import Picture

CELL_PX = 16
SMALLEST_PX = 9
_MOST_HITS = 160
_SAME_OBJECT_IOU, _SAME_BOX_IOU = 0.45, 0.6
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


@dataclass
class Hits:
    """What the model scored highly, best first, before it is grouped into objects."""

    labels: list[str]
    boxes: np.ndarray
    scores: np.ndarray


def shared_areas(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    """For each of `boxes` and each of `others`, the area that lies in both."""
    lows, other_lows = boxes[:, None, :2], others[:, :2]
    sides = np.minimum(lows + boxes[:, None, 2:], other_lows + others[:, 2:]) - np.maximum(lows, other_lows)
    np.maximum(sides, 0, out=sides)
    return np.asarray(sides[..., 0] * sides[..., 1])


def ious(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    both = shared_areas(boxes, others)
    return np.asarray(both / (np.add.outer(boxes[:, 2] * boxes[:, 3], others[:, 2] * others[:, 3]) - both))


def group_apart(hits: Hits) -> list[Found]:
    """For things that may stand in front of each other: only hits of much the same box are one object."""
    if not hits.labels:
        return []
    overlaps, is_free, firsts = ious(hits.boxes, hits.boxes), np.ones(len(hits.labels), bool), []
    is_apart = overlaps < _SAME_OBJECT_IOU
    for index in range(len(is_free)):
        if is_free[index]:
            firsts.append(index)
            is_free &= is_apart[index]
    weights = (overlaps[firsts] > _SAME_BOX_IOU) * hits.scores**2
    boxes = weights @ hits.boxes / weights.sum(1, keepdims=True)
    return [
        Found(hits.labels[first], (x, y, w, h), float(hits.scores[first]))
        for first, (x, y, w, h) in zip(firsts, boxes.tolist(), strict=True)
    ]


def inside(box: Box) -> Box:
    """The part of a box that lies in the picture, rounded for an event."""
    left, top, right, bottom = (
        round(min(max(edge, 0), 1), 4) for edge in (box[0], box[1], box[0] + box[2], box[1] + box[3])
    )
    return left, top, round(right - left, 4), round(bottom - top, 4)


def _area(hit: Found) -> float:
    return hit.box[2] * hit.box[3]


def group_nested(hits: Hits) -> list[Found]:
    """One object for each set of overlapping hits: their weighted mean box, and their best score."""
    groups: list[list[Found]] = []
    for hit in map(Found, hits.labels, map(tuple, hits.boxes.tolist()), hits.scores.tolist()):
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


class Finder:
    """The model gives scores and boxes for cells of `CELL_PX`, and may go on with cells twice as large.

    `labels` names its score channels; a label that is repeated may be found several times in a cell.
    """

    def __init__(
        self,
        network: Network,
        labels: Sequence[str],
        least_scores: Sequence[float],
        group: Callable[[Hits], list[Found]] = group_nested,
    ) -> None:
        self._network, self._labels, self._group = network, labels, group
        self._least_logits = np.log(np.divide(least_scores, np.subtract(1, least_scores)), dtype=np.float32)

    def find(self, picture: Picture, windows: Iterable[Window]) -> list[Found]:
        """The objects in the windows, best first."""
        return self.find_in((picture.sample(w.width, w.height, w.area), w.area) for w in windows)

    def find_in(self, images: Iterable[tuple[np.ndarray, Box]]) -> list[Found]:
        """The same for areas of a picture that are already sampled."""
        scans = [scan for image, area in images for scan in self._scan(image, area)]
        if not scans:
            return []
        kinds, boxes, logits = map(np.concatenate, zip(*scans, strict=True))
        best = np.argsort(-logits, kind="stable")[:_MOST_HITS]
        labels = [self._labels[kind] for kind in kinds[best].tolist()]
        return self._group(Hits(labels, boxes[best], 1 / (1 + np.exp(-logits[best]))))

    def _scan(self, image: np.ndarray, area: Box) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        outputs = self._network(image)
        for level, (logits, shapes) in enumerate(zip(outputs[::2], outputs[1::2], strict=True)):
            rows, columns, kinds = at = np.nonzero(logits > self._least_logits)
            if not len(kinds):
                continue
            cell = np.array([area[2] / image.shape[1], area[3] / image.shape[0]]) * (CELL_PX << level)
            shape = shapes.reshape(*logits.shape, 4)[at]
            sides = 2 * cell * np.exp(shape[:, 2:])
            centres = area[:2] + (np.array([columns, rows]).T + 0.5 + shape[:, :2]) * cell
            yield kinds, np.hstack([centres - sides / 2, sides]), logits[at]

"""Training samples for the people detector: cut, zoomed, blurred and recoloured."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from edge.demo import scene
from tools.train.people_pictures import labelled

SURE = 0.8
"""A label under this is neither a person nor background."""
# The share of the samples that each kind of picture gives, and how tall it is drawn, in pixels.
_KINDS = {
    "photo": (0.55, 60, 380),
    "pitch": (0.22, 230, 620),
    "court": (0.11, 130, 460),
    "clip": (0.09, 140, 520),
    "drawn": (0.03, 140, 340),
}
_PHOTO_SIDE_PX = 512
_SMALLEST_PX = 11


@dataclass
class _Source:
    levels: list[np.ndarray]
    """YCrCb, each half the size of the one before."""
    boxes: np.ndarray
    """Left, top, right and bottom as fractions, and the score."""


def _source(image: np.ndarray, boxes: list[list[float]], longest_side_px: int = 960) -> _Source:
    scale = min(1.0, longest_side_px / max(image.shape))
    levels = [cv2.cvtColor(image, cv2.COLOR_BGR2YCrCb)]
    for factor in (scale, 0.5, 0.5):
        levels.append(cv2.resize(levels[-1], None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA))
    centres, sizes, scores = np.hsplit(np.array(boxes, np.float32).reshape(-1, 5), [2, 4])
    return _Source(
        levels[1:], _without_doubles(np.hstack([centres - sizes / 2, centres + sizes / 2, scores]))
    )


def _without_doubles(boxes: np.ndarray) -> np.ndarray:
    """DETR often boxes one person twice in a small picture."""
    boxes = boxes[np.argsort(-boxes[:, 4], kind="stable")]
    lows, highs = boxes[:, :2], boxes[:, 2:4]
    areas = (highs - lows).prod(1)
    both = (np.minimum(highs[:, None], highs) - np.maximum(lows[:, None], lows)).clip(0).prod(2)
    is_teachers = boxes[:, 4] < 1
    repeats = np.tril(both > 0.55 * (areas[:, None] + areas - both), -1).any(1) & is_teachers
    is_within = np.tril(both > 0.85 * np.minimum.outer(areas, areas), -1).any(1)
    boxes[is_within & (boxes[:, 4] < 0.95), 4] = 0
    return np.asarray(boxes[~repeats])


def _drawn(rng: np.random.Generator, seed: int) -> _Source:
    """A picture like the demo's."""
    view, count, height = (("long", 14, 0.08), ("medium", 2, 0.6), ("closeup", 1, 1.4), ("outfield", 0, 0))[
        seed // 10 % 4
    ]
    picture, boxes = scene.draw_shot(scene.Shot(view, 1, seed=seed // 10), seed), []
    for place in range(count):
        x, y = (place + rng.uniform(0.3, 0.7)) / count, rng.uniform(0.45, 0.65)
        tall = height * rng.uniform(0.8, 1.2)
        blue, green, red = rng.integers(0, 256, 3).tolist()
        figure = scene.Figure(x, y, tall, (blue, green, red), str(rng.integers(1, 40)))
        scene.draw_figure(picture, (x * scene.WIDTH, y * scene.HEIGHT), tall * scene.HEIGHT, figure, x, seed)
        top, bottom = max(y - 0.31 * tall, 0), min(y + 0.73 * tall, 1)
        boxes.append([x, (top + bottom) / 2, 0.42 * tall * scene.HEIGHT / scene.WIDTH, bottom - top, 1])
    return _source(picture, boxes)


class Samples:
    def __init__(self) -> None:
        self._rng = np.random.default_rng()
        self._sources: dict[str, list[_Source]] = {kind: [] for kind in _KINDS}
        for item in labelled():
            side_px = _PHOTO_SIDE_PX if item.kind == "photo" else 960
            self._sources[item.kind].append(_source(item.read(), item.boxes, side_px))
        self._sources["drawn"] = [_drawn(self._rng, seed) for seed in range(120)]

    def draw(self, width: int, height: int) -> tuple[np.ndarray, np.ndarray]:
        """A picture and its boxes in pixels. A source that leaves room has others put beside it."""
        canvas, boxes = np.empty((height, width, 3), np.uint8), []
        kind = str(self._rng.choice(list(_KINDS), p=[share for share, _, _ in _KINDS.values()]))
        tall_px = math.exp(self._rng.uniform(*np.log(_KINDS[kind][1:])))
        rows = max(1, round(height / tall_px))
        for top, bottom in ((height * row // rows, height * (row + 1) // rows) for row in range(rows)):
            left = 0
            while left < width:
                part, found = self._cut(kind, max(tall_px, bottom - top), width - left, bottom - top)
                canvas[top:bottom, left : left + part.shape[1]] = part
                boxes.append(np.add(found, (left, top, left, top, 0)))
                left += part.shape[1]
        return self._spoil(canvas), np.vstack(boxes).astype(np.float32)

    def _cut(self, kind: str, tall_px: float, most_width: int, height: int) -> tuple[np.ndarray, np.ndarray]:
        rng, sources = self._rng, self._sources[kind]
        source = sources[rng.integers(len(sources))]
        image = next((level for level in source.levels[::-1] if len(level) >= tall_px), source.levels[0])
        size = np.array([tall_px * image.shape[1] / image.shape[0] * rng.uniform(0.85, 1.18), tall_px])
        window = np.array([min(most_width, int(size[0])), height])
        boxes = source.boxes.copy()
        corner = rng.uniform(0, 1, 2) * (size - window)
        if len(boxes) and rng.random() < 0.6:
            someone = boxes[rng.integers(len(boxes))]
            corner = (someone[:2] * 0.6 + someone[2:4] * 0.4) * size - window * rng.uniform(0.2, 0.8, 2)
            corner = corner.clip(0, size - window)
        across, down = size / image.shape[1::-1]
        shift = (across - 1) / 2 - corner[0], (down - 1) / 2 - corner[1]
        warp = np.array([[across, 0, shift[0]], [0, down, shift[1]]])
        part = cv2.warpAffine(image, warp, tuple(window.tolist()), borderMode=cv2.BORDER_REPLICATE)
        whole = boxes[:, :4] * np.tile(size, 2) - np.tile(corner, 2)
        boxes[:, :4] = whole.clip(0, np.tile(window, 2))
        sides = boxes[:, 2:4] - boxes[:, :2]
        shown = sides.prod(1) / ((whole[:, 2:] - whole[:, :2]).prod(1) + 1e-6)
        boxes[(shown < 0.25) | (sides.max(1) < _SMALLEST_PX) | (sides.min(1) < 3), 4] = 0
        if rng.random() < 0.5:
            part, boxes[:, [0, 2]] = cv2.flip(part, 1), window[0] - boxes[:, [2, 0]]
        return part, boxes[shown > 0]

    def _spoil(self, image: np.ndarray) -> np.ndarray:
        rng = self._rng
        if (chance := rng.random()) < 0.2:
            image = cv2.blur(image, (int(rng.choice([3, 3, 5])), 1))
        elif chance < 0.3:
            image = cv2.GaussianBlur(image, (3, 3), 0.7)
        # Any hue now and then, so that a floor of any colour will do.
        turn = rng.uniform(-np.pi, np.pi) if rng.random() < 0.25 else rng.normal(0, 0.12)
        cos, sin = rng.uniform(0.6, 1.4) * np.array([math.cos(turn), math.sin(turn)])
        mix = np.array([[rng.uniform(0.65, 1.25), 0, 0], [0, cos, -sin], [0, sin, cos]])
        offset = 128 - mix.sum(1) * 128 + rng.normal(0, (14, 3, 3))
        return cv2.transform(image, np.column_stack([mix, offset]))

"""Finds the words of an on-screen graphic, and reads them."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from edge.inference import Network, softmax
from edge.kernels.compare import connected_areas
from edge.vision.scoreboard.strips import (
    ALPHABET,
    CELL_PX,
    FARTHEST_EDGE_PX,
    LONGEST_STRIP_PX,
    PADDING,
    STRIP_HEIGHT_PX,
    Rect,
    Role,
    cut_strip,
)

# Few widths, since the network keeps buffers for each.
_STRIP_WIDTHS_PX = (40, 80, 144, LONGEST_STRIP_PX)
_LEAST_CORE_LOGIT = -0.4
_MOST_WORDS = 80
_NUMERIC = re.compile(r"[OI]|[OI:.-]*\d[\dOI:.-]*")


@dataclass(eq=False)
class Word:
    rect: Rect
    roles: np.ndarray
    """How likely it is to play each `Role`, judged by its looks and its surroundings."""
    text: str = ""
    confidence: float = 0.0

    @property
    def height(self) -> float:
        return self.rect[3] - self.rect[1]

    @property
    def x(self) -> float:
        return (self.rect[0] + self.rect[2]) / 2

    @property
    def y(self) -> float:
        return (self.rect[1] + self.rect[3]) / 2

    def scaled(self, x: float, y: float, down: float = 0) -> "Word":
        left, top, right, bottom = self.rect
        return Word((left * x, top * y + down, right * x, bottom * y + down), self.roles)

    def grown(self, left: float = 0, right: float = 0, above_and_below: float = 0) -> Rect:
        """By these shares of its height."""
        x0, y0, x1, y1 = self.rect
        up = above_and_below * self.height
        return x0 - left * self.height, y0 - up, x1 + right * self.height, y1 + up

    def is_level_with(self, other: "Word", tolerance: float = 0.3) -> bool:
        return abs(self.y - other.y) < tolerance * max(self.height, other.height)

    def gap_across(self, other: "Word") -> float:
        """Negative where they overlap."""
        return max(self.rect[0], other.rect[0]) - min(self.rect[2], other.rect[2])

    def gap_down(self, other: "Word") -> float:
        return max(self.rect[1], other.rect[1]) - min(self.rect[3], other.rect[3])


def bounds(words: list[Word]) -> Rect:
    lefts, tops, rights, bottoms = zip(*(word.rect for word in words), strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


class WordModel:
    def __init__(self, folder: Path) -> None:
        self._finder = Network(folder / "board-finder.tflite")
        self._reader = Network(folder / "board-reader.tflite")

    def find(self, luma: np.ndarray) -> list[Word]:
        """Unread words with capitals from 4 to about 20 pixels high."""
        # Sizes are rounded up, since each new one costs the network a start.
        whole = np.pad(luma, ((0, -len(luma) % 8), (0, -luma.shape[1] % 32)), "edge")
        cores, roles, edges = self._finder(whole[..., None])
        rows, columns = cores.shape[:2]
        logits = cores.reshape(rows, columns, 2, 2).transpose(0, 2, 1, 3).reshape(2 * rows, 2 * columns)
        is_core = logits > _LEAST_CORE_LOGIT
        down, across = np.nonzero(is_core)
        if not len(down):
            return []
        groups = connected_areas(is_core)[down, across]
        cells = down // 2, across // 2, slice(None), down % 2 * 2 + across % 2
        odds = softmax(roles.reshape(rows, columns, len(Role), 4)[cells])
        reach = edges.reshape(rows, columns, 4, 4)[cells] * CELL_PX
        centres = (np.stack([across, down, across, down], 1) + 0.5) * CELL_PX
        # A cell knows a near edge best, and of one beyond its reach only that it is far.
        trust = np.exp(-reach.clip(0, FARTHEST_EDGE_PX) * (0.6, 0, 0.6, 0))
        trust[:, ::2] *= np.where(reach[:, ::2] > 0.75 * FARTHEST_EDGE_PX, 0.001, 1)
        members = groups == np.arange(1, min(groups.max(), _MOST_WORDS) + 1)[:, None]
        weights = members / (1 + np.exp(-logits[down, across]))
        rects = weights @ ((centres + reach * (-1, -1, 1, 1)) * trust) / (weights @ trust)
        shares = weights @ odds / weights.sum(1, keepdims=True)
        words = [Word(tuple(rect), share) for rect, share in zip(rects.tolist(), shares, strict=True)]
        inside = [word for word in words if word.x < luma.shape[1] and word.y < len(luma)]
        return [word for word in inside if word.height > 3 and word.rect[2] > word.rect[0]]

    def read(self, luma: np.ndarray, rect: Rect, stretch: float = 1) -> tuple[str, float]:
        """The text, and how sure its least sure character is."""
        strip = cut_strip(luma, rect, stretch)
        width = next(width for width in _STRIP_WIDTHS_PX if width >= strip.shape[1] + 8)
        line = np.full((STRIP_HEIGHT_PX, width, 1), PADDING, np.uint8)
        line[:, 4 : 4 + strip.shape[1], 0] = strip
        odds = softmax(self._reader(line)[0].reshape(-1, len(ALPHABET)))
        text, confidence = decode(odds)
        if not _NUMERIC.fullmatch(text):
            return text, confidence
        for letter, digit in ("O0", "I1"):
            odds[:, ALPHABET.index(digit)] += odds[:, ALPHABET.index(letter)]
            odds[:, ALPHABET.index(letter)] = 0
        return decode(odds)


def decode(odds: np.ndarray) -> tuple[str, float]:
    """The likeliest path through a strip's odds (steps by characters), less repeats and blanks."""
    path, text, confidence, strays = odds.argmax(1).tolist(), "", 1.0, odds.copy()
    start = 0
    for end, character in enumerate(path, 1):
        if end < len(path) and path[end] == character:
            continue
        if character:
            # The network may share one character between neighbouring steps.
            around = slice(max(start - 1, 0), end + 1)
            confidence = min(confidence, sum(odds[around, character].tolist()))
            strays[around, character] = 0
            text += ALPHABET[character]
        start = end
    return text.strip(), min(confidence, 1 - float(strays[:, 1:].sum(1).max()))

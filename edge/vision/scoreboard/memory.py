"""What is remembered of a board between looks, so that only what has changed is read again."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import TypeVar

import numpy as np

from edge.vision.scoreboard.reading import Board
from edge.vision.scoreboard.strips import CONTRAST, cut_strip

Value = TypeVar("Value")
Labels = tuple[str | None, str | None]
# In the units of `difference`. Compression stays below the first; another digit is above the second.
STEADY, REDRAWN = 0.3, 0.36
# About a character, in a strip.
_WINDOW_PX = 10


def difference(before: np.ndarray, after: np.ndarray) -> float:
    """Between two strips, where it is greatest: 0 if they are equal, about 1.4 if they are unrelated."""
    squares = np.square(np.subtract(before, after, dtype=np.float32)[3:-3]).mean(0)
    window = min(_WINDOW_PX, len(squares))
    return math.sqrt(np.convolve(squares, np.ones(window), "valid").max() / window) / CONTRAST


def is_same_spot(a: Board, b: Board, tolerance: float) -> bool:
    """Whether their scores lie within `tolerance` heights of each other."""
    for first, second in zip(a.layout.scores, b.layout.scores, strict=True):
        (ax, ay, aw, ah), (bx, by, bw, bh) = a.place.box(first.rect), b.place.box(second.rect)
        across = abs(ax + aw / 2 - bx - bw / 2) / (aw * first.height / (first.rect[2] - first.rect[0]))
        if max(across, abs(ay + ah / 2 - by - bh / 2) / ah) > tolerance:
            return False
    return True


def are_alike(a: Labels, b: Labels) -> bool:
    """Whether these could be two readings of the same labels, or their short forms."""
    pairs = [(first, second) for first, second in zip(a, b, strict=True) if first and second]
    if not pairs:
        return a == b
    return all(_is_alike(*sorted(pair, key=len)) for pair in pairs)


def _is_alike(short: str, long: str) -> bool:
    return long.startswith(short) or SequenceMatcher(None, short, long).ratio() > 0.6


@dataclass
class Differences:
    scores: list[float]
    labels: list[float]

    @property
    def is_steady(self) -> bool:
        return max(self.scores + self.labels) < STEADY

    @property
    def is_partly_there(self) -> bool:
        return min(self.scores + self.labels) < 2 * STEADY


class KnownBoard:
    """A board whose score has been given, and how its words looked when it was last read."""

    def __init__(self, board: Board, labels: Labels, since_t: float) -> None:
        self.labels, self.since_t = labels, since_t
        self.refresh(board)

    def refresh(self, board: Board) -> None:
        self.board = board
        # With room for another digit on either side.
        self._rects = [word.grown(0.3, 0.3) for word in board.layout.scores]
        self._rects += [word.rect for word in board.layout.labels or ()]
        self._strips = [cut_strip(board.luma, rect) for rect in self._rects]

    def compare(self, luma: np.ndarray) -> Differences:
        now = (cut_strip(luma, rect) for rect in self._rects)
        amounts = [difference(before, after) for before, after in zip(self._strips, now, strict=True)]
        return Differences(amounts[:2], amounts[2:])

    def is_misread_as(self, board: Board, differences: Differences) -> bool:
        """A score cannot have changed unless its digits were drawn anew."""
        sides = zip(self.board.scores, board.scores, differences.scores, strict=True)
        return any(known != read and amount < REDRAWN for known, read, amount in sides)

    def has_teams_of(self, board: Board, differences: Differences) -> bool:
        is_unchanged = bool(differences.labels) and max(differences.labels) < 2 * STEADY
        return is_unchanged or are_alike(self.labels, board.labels)


@dataclass
class Candidate:
    """Readings in a row that agree on a score that has not been given yet."""

    since_t: float
    last_t: float
    boards: list[Board] = field(default_factory=list)

    def agrees_with(self, board: Board) -> bool:
        return board.scores == self.boards[0].scores and is_same_spot(board, self.boards[0], 0.3)


def commonest(values: Iterable[Value | None]) -> Value | None:
    counts = Counter(value for value in values if value is not None)
    return max(counts, key=counts.__getitem__, default=None)


def commonest_labels(boards: list[Board]) -> Labels:
    return commonest(board.labels[0] for board in boards), commonest(board.labels[1] for board in boards)

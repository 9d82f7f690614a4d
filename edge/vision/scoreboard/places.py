"""A coarse look at a whole picture, for the places that may hold a scoreboard."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

import numpy as np

from edge.events import Box
from edge.media import Picture
from edge.vision.scoreboard.strips import Rect, Role
from edge.vision.scoreboard.words import Word, WordModel, bounds

COARSE_PX, FINE_PX = 480, 768
"""Widths at which the whole picture is searched."""
Band = tuple[float, float]
"""The top and the height of a part of the picture that is as wide as the picture."""
WHOLE = ((0.0, 1.0),)
EDGES, MIDDLE = ((0.0, 0.295), (0.705, 0.295)), ((0.235, 0.295), (0.47, 0.295))
_TALLEST = 1.8
"""As a multiple of the width; a taller picture is squeezed."""
# The heights of a board's usual capitals that suit the finder and the reader.
_FINDING_PX, _READING_PX = 10.5, 16
_MOST_PLACES, _LEAST_PROMISE = 3, 0.6
# For each role: how many words of a board play it, and what each says for a group being a board.
_CLUES = ((Role.SCORE, 2, 1.0), (Role.CLOCK, 1, 0.5), (Role.TEAM, 2, 0.2))
_SAME_POINT = 0.006


@dataclass(frozen=True)
class Place:
    """An area of the picture, and the size at which its words are read."""

    area: Box
    width: int
    height: int
    finding_scale: float
    points: tuple[tuple[float, float], ...]
    """Where its likeliest scores are, in fractions of the picture."""

    def luma(self, picture: Picture) -> np.ndarray:
        return np.ascontiguousarray(picture.sample(self.width, self.height, self.area)[..., 0])

    def box(self, rect: Rect) -> Box:
        x, y, w, h = self.area
        left, top = max(rect[0], 0) / self.width, max(rect[1], 0) / self.height
        right, bottom = min(rect[2] / self.width, 1), min(rect[3] / self.height, 1)
        return x + left * w, y + top * h, (right - left) * w, (bottom - top) * h

    def is_at(self, other: "Place") -> bool:
        return any(max(abs(x - u), abs(y - v)) < _SAME_POINT for x, y in self.points for u, v in other.points)


def find_places(
    model: WordModel, picture: Picture, width_px: int, bands: Sequence[Band] = WHOLE
) -> list[Place]:
    groups = [group for band in bands for group in _graphics(_words_in(model, picture, width_px, band))]
    groups.sort(key=_promise, reverse=True)
    return [_place_of(group, picture) for group in groups[:_MOST_PLACES] if _promise(group) > _LEAST_PROMISE]


def _words_in(model: WordModel, picture: Picture, width_px: int, band: Band) -> list[Word]:
    top, share = band
    height_px = max(8, round(width_px * min(picture.height / picture.width, _TALLEST) * share / 2) * 2)
    words = model.find(picture.sample(width_px, height_px, (0, top, 1, share))[..., 0])
    across, down = picture.width / width_px, picture.height * share / height_px
    return [word.scaled(across, down, top * picture.height) for word in words]


def _graphics(words: list[Word]) -> list[list[Word]]:
    """The words about each likely score or clock."""
    groups = []
    free = sorted(words, key=lambda word: word.roles[Role.SCORE] + 0.5 * word.roles[Role.CLOCK])
    while free and free[-1].roles[Role.SCORE] + free[-1].roles[Role.CLOCK] > 0.25:
        seed = free.pop()
        group = [seed]
        for member in group:
            is_near = [_belongs(word, member, seed) for word in free]
            group += [word for word, near in zip(free, is_near, strict=True) if near]
            free = [word for word, near in zip(free, is_near, strict=True) if not near]
        groups.append(group)
    return groups


def _belongs(word: Word, member: Word, seed: Word) -> bool:
    if abs(word.y - seed.y) > 5 * seed.height:
        return False
    if word.gap_down(member) < 0:
        return word.gap_across(member) < 14 * seed.height
    return word.gap_down(member) < 2 * seed.height and word.gap_across(member) < 3 * seed.height


def _promise(group: list[Word]) -> float:
    if len(group) < 2:
        return 0
    return sum(
        min(float(sum(word.roles[role] for word in group)), most) * weight for role, most, weight in _CLUES
    )


def _place_of(group: list[Word], picture: Picture) -> Place:
    """On whole pixels, so that a small board is not blurred by being sampled."""
    chief = [word for word in group if word.roles[Role.OTHER] < 0.6] or group
    unit_px = median(word.height for word in chief)
    left, top, right, bottom = bounds(group)
    x, y = max(0, int(left - 6 * unit_px) // 2 * 2), max(0, int(top - 2.2 * unit_px) // 2 * 2)
    w = max(1, min(picture.width, int(right + 6 * unit_px)) - x)
    h = max(1, min(picture.height, int(bottom + 2.2 * unit_px)) - y)
    scale = min(1.0, _READING_PX / unit_px)
    area = x / picture.width, y / picture.height, w / picture.width, h / picture.height
    scores = sorted(group, key=lambda word: -word.roles[Role.SCORE])[:2]
    points = tuple((word.x / picture.width, word.y / picture.height) for word in scores)
    return Place(
        area, max(1, round(w * scale)), max(1, round(h * scale)), _FINDING_PX / (unit_px * scale), points
    )

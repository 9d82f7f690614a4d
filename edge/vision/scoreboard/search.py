"""Finds a scoreboard in one picture: a coarse look at all of it, then a close one at what may be a board."""

import math
import re
from dataclasses import dataclass
from itertools import combinations
from statistics import median

import cv2
import numpy as np

from edge.events import Box
from edge.media import Picture
from edge.vision.scoreboard.layout import Layout, arrange, clock_seconds, label_text
from edge.vision.scoreboard.strips import Rect, Role
from edge.vision.scoreboard.words import Word, WordModel, bounds

COARSE_PX, FINE_PX = 480, 768
"""Widths at which the whole picture is searched."""
_TALLEST = 1.8
"""As a multiple of the width; a taller picture is squeezed."""
# The heights of a board's usual capitals that suit the finder and the reader.
_FINDING_PX, _READING_PX = 10.5, 16
_MOST_PLACES, _MOST_READ = 3, 24
_SURE_SCORE, _SURE_CLOCK, _SURE_LABEL = 0.8, 0.5, 0.4
# Second opinions of a score: how much taller and wider its box is cut, in heights, and the stretch.
_VIEWS = ((0.07, 0.08, 0.9), (-0.04, -0.02, 1.12))
_DIGITS, _CLOCK, _SHORT_CLOCK = map(re.compile, (r"[\d:?]{1,4}", r"\d+:[0-5]\d", r"\d?:[0-5]\d"))
_JOINED_SCORES = re.compile(r"(\d{1,3}) ?- ?(\d{1,3})")


@dataclass(frozen=True)
class Place:
    """An area of the picture, and the size at which its words are read."""

    area: Box
    width: int
    height: int
    finding_scale: float

    def luma(self, picture: Picture) -> np.ndarray:
        return np.ascontiguousarray(picture.sample(self.width, self.height, self.area)[..., 0])

    def box(self, rect: Rect) -> Box:
        x, y, w, h = self.area
        left, top = max(rect[0], 0) / self.width, max(rect[1], 0) / self.height
        right, bottom = min(rect[2] / self.width, 1), min(rect[3] / self.height, 1)
        return x + left * w, y + top * h, (right - left) * w, (bottom - top) * h


@dataclass
class Board:
    """One sure reading of one picture."""

    place: Place
    luma: np.ndarray
    layout: Layout
    scores: tuple[int, int]
    labels: tuple[str | None, str | None]
    clock_s: int | None
    confidence: float

    @property
    def box(self) -> Box:
        left, top, right, bottom = bounds(self.layout.words)
        margin = 0.5 * self.layout.scores[0].height
        return self.place.box((left - margin, top - margin, right + margin, bottom + margin))

    @property
    def score_height(self) -> float:
        """As a share of the picture's."""
        return self.place.box(self.layout.scores[0].rect)[3]

    @property
    def rank(self) -> float:
        """Another game's ticker is smaller than the game's own board, and seldom has a clock."""
        return self.layout.merit + 4 * math.log(self.score_height) + (0 if self.clock_s is None else 1)


class BoardSearch:
    def __init__(self, model: WordModel) -> None:
        self._model = model

    def search(self, picture: Picture, width_px: int = COARSE_PX) -> list[Board]:
        """The boards in a picture, likeliest first."""
        height_px = max(8, round(width_px * min(picture.height / picture.width, _TALLEST) / 2) * 2)
        luma = picture.sample(width_px, height_px)[..., 0]
        words = self._model.find(cv2.copyMakeBorder(luma, 0, -height_px % 8, 0, 0, cv2.BORDER_REPLICATE))
        scale_x, scale_y = picture.width / width_px, picture.height / height_px
        groups = sorted(
            _graphics([_scaled(word, scale_x, scale_y) for word in words]), key=_promise, reverse=True
        )
        places = [_place_of(group, picture) for group in groups[:_MOST_PLACES] if _promise(group) > 0.6]
        boards = [board for place in places if (board := self.read(place, place.luma(picture)))]
        return sorted(boards, key=lambda board: -board.rank)

    def read(self, place: Place, luma: np.ndarray, zoom: float = 1) -> Board | None:
        """The board at this place, if there is one and its score is sure."""
        width, height = (
            max(8, round(side * place.finding_scale * zoom)) for side in (place.width, place.height)
        )
        method = cv2.INTER_AREA if width < 0.6 * place.width else cv2.INTER_LINEAR
        small = cv2.resize(luma, (width, height), interpolation=method)
        found = self._model.find(
            cv2.copyMakeBorder(small, 0, -height % 8, 0, -width % 32, cv2.BORDER_REPLICATE)
        )
        words = _joined([_scaled(word, place.width / width, place.height / height) for word in found])
        if sum(word.roles[Role.SCORE] for word in words) < 0.4:
            return None
        words = sorted(words, key=lambda word: word.height * (word.roles[Role.OTHER] - 1.5))[:_MOST_READ]
        for word in words:
            word.text, word.confidence = self._model.read(luma, word.rect)
        layout = arrange([part for word in self._with_whole_clocks(luma, words) for part in _parted(word)])
        if not layout:
            return None
        confidence = min(self._score_confidence(luma, word) for word in layout.scores)
        if confidence < _SURE_SCORE:
            return None
        home, away = (int(word.text) for word in layout.scores)
        labels = (_label(layout.labels[0]), _label(layout.labels[1])) if layout.labels else (None, None)
        clock = layout.clock
        clock_s = clock_seconds(clock.text) if clock and clock.confidence > _SURE_CLOCK else None
        return Board(place, luma, layout, (home, away), labels, clock_s, confidence)

    def read_clock(self, luma: np.ndarray, rect: Rect) -> int | None:
        text, confidence = self._model.read(luma, rect)
        return clock_seconds(text) if confidence > _SURE_CLOCK else None

    def _with_whole_clocks(self, luma: np.ndarray, words: list[Word]) -> list[Word]:
        """The finder may part a clock at its colon, or leave out its first digit."""
        numbers = sorted((word for word in words if _DIGITS.fullmatch(word.text)), key=lambda word: word.x)
        has_clock = any(_CLOCK.fullmatch(word.text) for word in words)
        for first, second in combinations(numbers, 2):
            is_close = (
                abs(first.y - second.y) < 0.3 * first.height and first.gap_across(second) < 1.3 * first.height
            )
            if is_close and not has_clock:
                whole = self._as_clock(luma, bounds([first, second]))
                if whole:
                    words = [whole, *(word for word in words if word is not first and word is not second)]
        for word in words:
            if _SHORT_CLOCK.fullmatch(word.text):
                left, top, right, bottom = word.rect
                wider = self._as_clock(luma, (left - 0.8 * word.height, top, right, bottom))
                if wider and wider.text[1:] == word.text:
                    words = [
                        wider,
                        *(
                            other
                            for other in words
                            if other.gap_across(wider) > 0 or other.gap_down(wider) > 0
                        ),
                    ]
        return words

    def _as_clock(self, luma: np.ndarray, rect: Rect) -> Word | None:
        text, confidence = self._model.read(luma, rect)
        is_clock = _CLOCK.fullmatch(text) and confidence > _SURE_SCORE
        return Word(rect, np.eye(len(Role))[Role.CLOCK], text, confidence) if is_clock else None

    def _score_confidence(self, luma: np.ndarray, word: Word) -> float:
        """0 unless the number reads the same however it is cut out."""
        left, top, right, bottom = word.rect
        total = word.confidence
        for taller, wider, stretch in _VIEWS:
            x, y = wider * word.height, taller * word.height
            text, confidence = self._model.read(luma, (left - x, top - y, right + x, bottom + y), stretch)
            if text != word.text:
                return 0
            total += confidence
        return total / (1 + len(_VIEWS))


def _label(word: Word) -> str | None:
    return label_text(word.text) if word.confidence > _SURE_LABEL and "?" not in word.text else None


def _scaled(word: Word, x: float, y: float) -> Word:
    left, top, right, bottom = word.rect
    return Word((left * x, top * y, right * x, bottom * y), word.roles)


def _joined(words: list[Word]) -> list[Word]:
    """With the parts of a name, or of a clock, that the finder saw apart made one again."""
    whole: list[Word] = []
    for word in sorted(words, key=lambda word: word.rect[0]):
        for index, before in enumerate(whole):
            is_level = (
                abs(word.y - before.y) < 0.25 * word.height and 0.75 < word.height / before.height < 1.33
            )
            gap = word.gap_across(before) / word.height
            is_name = gap < 0.6 and min(word.roles[Role.TEAM], before.roles[Role.TEAM]) > 0.4
            if is_level and (is_name or gap < -0.15):
                whole[index] = Word(bounds([before, word]), (before.roles + word.roles) / 2)
                break
        else:
            whole.append(word)
    return whole


def _parted(word: Word) -> list[Word]:
    """Two scores, if the finder took `2-1` for one word."""
    match = _JOINED_SCORES.fullmatch(word.text)
    if not match or word.roles[Role.SCORE] < 0.15:
        return [word]
    left, top, right, bottom = word.rect
    digit = (right - left) / (len(match[1]) + len(match[2]) + 0.8)
    return [
        Word((left, top, left + digit * len(match[1]), bottom), word.roles, match[1], word.confidence),
        Word((right - digit * len(match[2]), top, right, bottom), word.roles, match[2], word.confidence),
    ]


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


# For each role: how many words of a board play it, and what each says for the group being a board.
_CLUES = ((Role.SCORE, 2, 1.0), (Role.CLOCK, 1, 0.5), (Role.TEAM, 2, 0.2))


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
    return Place(area, max(1, round(w * scale)), max(1, round(h * scale)), _FINDING_PX / (unit_px * scale))

"""A close look at one place in one picture: what a scoreboard there surely says."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from edge.events import Box
from edge.kernels.pixels import resample
from edge.media import WHOLE
from edge.vision.scoreboard.layout import Layout, arrange, clock_seconds, label_text
from edge.vision.scoreboard.places import Place
from edge.vision.scoreboard.strips import Rect, Role
from edge.vision.scoreboard.words import Word, WordModel, bounds

_MOST_READ = 24
_SURE_SCORE, _SURE_CLOCK, _SURE_LABEL = 0.8, 0.5, 0.9
_MAYBE_SCORE = 0.1
# Second opinions of a score: how much taller and wider its box is cut, in heights, and the stretch.
_VIEWS = ((0.07, 0.08, 0.9), (-0.04, -0.02, 1.12))
_DIGITS, _CLOCK, _SHORT_CLOCK = map(re.compile, (r"[\d:?]{1,4}", r"\d+:[0-5]\d", r"\d?:[0-5]\d"))
_JOINED_SCORES = re.compile(r"(\d{1,3}) ?- ?(\d{1,3})")


@dataclass
class Board:
    """One sure reading of one picture."""

    model: WordModel
    place: Place
    luma: np.ndarray
    layout: Layout
    scores: tuple[int, int]
    clock_s: int | None
    confidence: float

    @cached_property
    def labels(self) -> tuple[str | None, str | None]:
        """Read with care, and so only when asked for."""
        if not self.layout.labels:
            return None, None
        home, away = (_read_label(self.model, self.luma, word) for word in self.layout.labels)
        return home, away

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
        return self.layout.merit + 4 * math.log(self.score_height) + (1.5 if self.layout.clock else 0)


def read_board(model: WordModel, place: Place, luma: np.ndarray, zoom: float = 1) -> Board | None:
    """None unless there is a board, and its score is sure."""
    width, height = (max(8, round(side * place.finding_scale * zoom)) for side in (place.width, place.height))
    found = model.find(resample(luma, WHOLE, width, height))
    words = _joined([word.scaled(place.width / width, place.height / height) for word in found])
    words = sorted(words, key=lambda word: word.height * (word.roles[Role.OTHER] - 1.5))[:_MOST_READ]
    maybe_scores = [word for word in words if word.roles[Role.SCORE] > _MAYBE_SCORE]
    for word in maybe_scores:
        word.text, word.confidence = model.read(luma, word.rect)
    if sum(part.text.isdigit() for word in maybe_scores for part in _parted(word)) < 2:
        return None
    for word in words:
        if word not in maybe_scores:
            word.text, word.confidence = model.read(luma, word.rect)
    layout = arrange([part for word in _with_whole_clocks(model, luma, words) for part in _parted(word)])
    if not layout:
        return None
    confidence = min(_score_confidence(model, luma, word) for word in layout.scores)
    if confidence < _SURE_SCORE:
        return None
    clock = layout.clock
    clock_s = clock_seconds(clock.text) if clock and clock.confidence > _SURE_CLOCK else None
    scores = int(layout.scores[0].text), int(layout.scores[1].text)
    return Board(model, place, luma, layout, scores, clock_s, confidence)


def read_clock(model: WordModel, luma: np.ndarray, rect: Rect) -> int | None:
    text, confidence = model.read(luma, rect)
    return clock_seconds(text) if confidence > _SURE_CLOCK else None


def _with_whole_clocks(model: WordModel, luma: np.ndarray, words: list[Word]) -> list[Word]:
    """The finder may part a clock at its colon, or leave out its first digit."""
    numbers = sorted((word for word in words if _DIGITS.fullmatch(word.text)), key=lambda word: word.x)
    guesses = [(word.grown(left=0.8), word.text) for word in words if _SHORT_CLOCK.fullmatch(word.text)]
    if not any(_CLOCK.fullmatch(word.text) for word in words):
        pairs = ((a, b) for a, b in combinations(numbers, 2) if a.is_level_with(b))
        guesses += [(bounds([a, b]), "") for a, b in pairs if a.gap_across(b) < 1.3 * a.height]
    for rect, ending in guesses:
        clock = Word(rect, np.eye(len(Role))[Role.CLOCK], *model.read(luma, rect))
        if (
            _CLOCK.fullmatch(clock.text)
            and clock.text[1:].endswith(ending)
            and clock.confidence > _SURE_SCORE
        ):
            words = [
                clock,
                *(word for word in words if max(word.gap_across(clock), word.gap_down(clock)) > 0),
            ]
    return words


def _score_confidence(model: WordModel, luma: np.ndarray, word: Word) -> float:
    """0 unless the number reads the same however it is cut out."""
    total = word.confidence
    for taller, wider, stretch in _VIEWS:
        text, confidence = model.read(luma, word.grown(wider, wider, taller), stretch)
        if text != word.text:
            return 0
        total += confidence
    return total / (1 + len(_VIEWS))


def _read_label(model: WordModel, luma: np.ndarray, word: Word) -> str | None:
    """The finder may have cut off a letter, so wider cuts have a say."""
    cuts = (word.grown(0.3, 0.3), word.grown(0.1, 0.1, 0.08), word.grown(left=0.6), word.grown(right=0.6))
    votes: defaultdict[str, float] = defaultdict(float)
    for text, confidence in [(word.text, word.confidence), *(model.read(luma, rect) for rect in cuts)]:
        votes[label_text(text)] += confidence
    best = max(votes, key=votes.__getitem__)
    return best if votes[best] > _SURE_LABEL and "?" not in best and len(best) > 1 else None


def _joined(words: list[Word]) -> list[Word]:
    """With the parts of a name, or of a clock, that the finder saw apart made one again."""
    whole: list[Word] = []
    for word in sorted(words, key=lambda word: word.rect[0]):
        for index, before in enumerate(whole):
            is_level = word.is_level_with(before) and 0.75 < word.height / before.height < 1.33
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
    if not match or word.roles[Role.SCORE] < _MAYBE_SCORE:
        return [word]
    left, top, right, bottom = word.rect
    digit = (right - left) / (len(match[1]) + len(match[2]) + 0.8)
    return [
        Word((left, top, left + digit * len(match[1]), bottom), word.roles, match[1], word.confidence),
        Word((right - digit * len(match[2]), top, right, bottom), word.roles, match[2], word.confidence),
    ]

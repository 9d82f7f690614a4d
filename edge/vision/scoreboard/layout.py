"""Decides which words of a graphic are the two scores, the team labels and the clock."""

import math
import re
from dataclasses import dataclass
from itertools import combinations

from edge.vision.scoreboard.strips import Role
from edge.vision.scoreboard.words import Word

_NUMBER = re.compile(r"\d\d?|1\d\d")
_MINUTES = re.compile(r"(\d\d?|1[0-3]\d)[:.]([0-5]\d)")
_SECONDS = re.compile(r":([0-5]\d)(?:\.\d)?|([0-5]?\d)\.\d")
_PERIOD = re.compile(r"([1I] ?ST|2 ?ND|3 ?RD|4 ?TH|OT|[QP][1-4]|[1-4][QHT])\b.*|.*\b(HALF|QTR)")
_NOT_A_TEAM = re.compile(r".*(\d:\d|& ?(\d|GOAL)).*|SHOTS|SOG|FOULS|BONUS|AGG.*|LIVE|FINAL|POWER ?PLAY")
_LETTERS_FOR_DIGITS = str.maketrans("0158", "OISB")
_SMALLER = 0.85
_SURE_NUMBER = 0.6
_MOST_WORDS_UNTIMED = 11
_LEAST_MERIT, _LEAST_LEAD = -1.2, 1.0


@dataclass
class Layout:
    scores: tuple[Word, Word]
    """Left or top first."""
    labels: tuple[Word, Word] | None
    clock: Word | None
    merit: float
    """How much this looks like a scoreboard, roughly as log odds."""

    @property
    def height(self) -> float:
        return (self.scores[0].height + self.scores[1].height) / 2

    @property
    def words(self) -> list[Word]:
        return [*self.scores, *(self.labels or ()), *([self.clock] if self.clock else [])]


def clock_seconds(text: str) -> int | None:
    if match := _MINUTES.fullmatch(text):
        return 60 * int(match[1]) + int(match[2])
    if match := _SECONDS.fullmatch(text):
        return int(match[1] or match[2])
    return None


def label_text(text: str) -> str:
    """A digit inside a word of letters is a letter that looks like it."""
    parts = [part if part.isdigit() else part.translate(_LETTERS_FOR_DIGITS) for part in text.split()]
    return " ".join(parts).strip(":-+/() ")


def arrange(words: list[Word]) -> Layout | None:
    """None unless one pair of numbers stands out as the score."""
    numbers = [word for word in words if _NUMBER.fullmatch(word.text) and word.confidence > _SURE_NUMBER]
    layouts = [layout for pair in combinations(numbers, 2) if (layout := _around(pair, numbers, words))]
    # Other games' scores may run beside the game's own, but smaller.
    largest = max((layout.height for layout in layouts if layout.merit > 0), default=0)
    layouts = sorted(
        (each for each in layouts if each.height > _SMALLER * largest), key=lambda each: -each.merit
    )
    if not layouts or layouts[0].merit < _LEAST_MERIT:
        return None
    if len(layouts) > 1 and layouts[0].merit - layouts[1].merit < _LEAST_LEAD:
        return None
    return layouts[0]


def _unlikeness(a: Word, b: Word) -> float:
    return abs(math.log(a.height / b.height))


def _is_column(a: Word, b: Word) -> bool:
    return _unlikeness(a, b) <= 0.25 and a.gap_across(b) < 0 < a.gap_down(b) < 2.5 * a.height


def _around(pair: tuple[Word, Word], numbers: list[Word], words: list[Word]) -> Layout | None:
    """The board that this pair would be the score of."""
    height = (pair[0].height + pair[1].height) / 2
    is_row = pair[0].is_level_with(pair[1]) and pair[0].gap_across(pair[1]) > 0
    if _unlikeness(*pair) > 0.25 or not (is_row or _is_column(*pair)):
        return None
    first, second = sorted(pair, key=lambda word: word.x if is_row else word.y)
    labels, clock = _labels(first, second, words, is_row), _clock(first, second, words)
    is_timed = clock is not None or any(_PERIOD.fullmatch(word.text) for word in words)
    if not is_row and _has_tennis_points(words):
        return None
    is_close = is_row and first.gap_across(second) < 3 * height
    # Tennis has two rows of numbers too, and cricket has two batters' runs in a row; neither has a clock.
    if not is_timed and not is_close and not (is_row and labels):
        return None
    # A table of statistics has many words, and no clock.
    if not clock and not is_close and len(words) > _MOST_WORDS_UNTIMED:
        return None
    if is_row and all(any(_is_column(word, other) for other in numbers) for word in pair):
        return None
    # Any line of text may hold two numbers. On a board, little but a label and the time lies between them.
    between = [word for word in words if first.x < word.x < second.x and word.is_level_with(first)]
    if is_row and len(between) > (6 if is_timed else 3):
        return None
    merit = sum(math.log(word.roles[Role.SCORE] + 0.03) for word in pair) - 3 * _unlikeness(*pair)
    merit += 0.8 if labels else 0
    merit += 0.7 if labels and is_close and labels[0].x < first.x and second.x < labels[1].x else 0
    merit -= 1.5 if is_row and _is_lopsided(first, second, labels) else 0
    merit += 0.5 if is_timed else 0
    merit -= 0 if labels or is_timed else 1.1
    # The score is the largest number on nearly every board.
    rivals = [
        number.height for number in numbers if number.roles[Role.SCORE] > 0.3 and number.confidence > 0.9
    ]
    merit -= 6 * max(0, math.log(max(rivals, default=height) / height) - 0.08)
    return Layout((first, second), labels, clock, merit)


def _has_tennis_points(words: list[Word]) -> bool:
    points = [word for word in words if word.text in ("0", "15", "30", "40", "AD")]
    has_period = any(_PERIOD.fullmatch(word.text) for word in words)
    return not has_period and any(
        _is_column(a, b) and a.text + b.text != "00" for a, b in combinations(points, 2)
    )


def _is_lopsided(first: Word, second: Word, labels: tuple[Word, Word] | None) -> bool:
    """Both halves of a board are laid out alike: the same way round, or mirrored."""
    if not labels:
        return False
    near, far = sorted(abs(label.x - score.x) for label, score in zip(labels, (first, second), strict=True))
    return far > 1.6 * near + 2 * first.height


def _is_label(word: Word) -> bool:
    letters = sum(character.isalpha() or character == "?" for character in label_text(word.text))
    is_wordy = (letters >= 2 or "?" in word.text) and not _NOT_A_TEAM.fullmatch(word.text)
    return is_wordy and word.roles[Role.OTHER] < 0.9 and not _PERIOD.fullmatch(word.text)


def _labels(first: Word, second: Word, words: list[Word], is_row: bool) -> tuple[Word, Word] | None:
    best, best_merit = None, -2.8
    candidates = sorted(filter(_is_label, words), key=lambda word: word.x if is_row else word.y)
    for home, away in combinations(candidates, 2):
        if is_row:
            is_placed = home.is_level_with(away) and home.x < second.x and away.x > first.x
            is_placed = is_placed and home.is_level_with(first, 1.6)
        else:
            is_placed = home.is_level_with(first, 0.6) and away.is_level_with(second, 0.6)
        if not is_placed or _unlikeness(home, away) > 0.3:
            continue
        distance = (abs(home.gap_across(first)) + abs(away.gap_across(second))) / first.height
        merit = math.log((home.roles[Role.TEAM] + 0.2) * (away.roles[Role.TEAM] + 0.2)) - 0.08 * distance
        merit -= 1 if is_row and _is_lopsided(first, second, (home, away)) else 0
        merit -= 0.7 * (home.text + away.text).count("?")
        merit -= 3 * _unlikeness(home, away) + abs(home.y - first.y) / first.height
        if merit > best_merit:
            best, best_merit = (home, away), merit
    return best


def _clock(first: Word, second: Word, words: list[Word]) -> Word | None:
    """The game's clock, rather than a shot clock or a penalty's."""
    periods = [word for word in words if _PERIOD.fullmatch(word.text) and "&" not in word.text]

    def merit(word: Word) -> float:
        away = min(math.hypot(word.x - score.x, 2 * (word.y - score.y)) for score in (first, second))
        is_by_period = any(max(word.gap_across(by), word.gap_down(by)) < 2 * word.height for by in periods)
        looks = math.log((word.roles[Role.CLOCK] + 0.1) * word.height**3)
        return looks - 0.04 * away / first.height + (1.5 if is_by_period else 0)

    clocks = [word for word in words if _MINUTES.fullmatch(word.text)]
    last_minute = [word for word in words if _SECONDS.fullmatch(word.text) and word.roles[Role.CLOCK] > 0.5]
    return max(clocks or (last_minute if periods else []), key=merit, default=None)

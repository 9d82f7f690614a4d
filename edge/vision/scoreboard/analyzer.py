"""Follows the scoreboard through a feed, and says what it shows once that is sure."""

from collections.abc import Iterator

import numpy as np

from edge.media import Analyzer, BoardGone, BoardReading, Frame, Setup, ShotFrame
from edge.vision.scoreboard.memory import (
    Candidate,
    Differences,
    KnownBoard,
    Labels,
    commonest,
    commonest_labels,
    is_same_spot,
)
from edge.vision.scoreboard.reading import Board, read_board, read_clock
from edge.vision.scoreboard.search import ZOOMS, FeedSearch, search_still
from edge.vision.scoreboard.words import WordModel

# Between looks: at a new score, at a board that is up, and for one that is not.
_KEEN_S, _WATCHING_S, _SEARCHING_S = 0.3, 0.8, 1.0
_KEEN_AT_FIRST_S = 1.5
_EAGER_SEARCHES, _LONGEST_WAIT_S = 5, 2.5
# While a board is up, the picture is still searched this often, in case that board is only a caption.
_FIRST_RECHECK_S, _RECHECK_S = 2.0, 20.0
# How many readings in a row must agree: on the first score, on a change, on other teams somewhere else.
_FIRST_READINGS, _CHANGE_READINGS, _STRANGER_READINGS = 2, 3, 8
_LONGEST_PAUSE_S = 1.3
# A smaller board of other teams is taken for a ticker until the game's own has been away this long.
_TICKER_SIZE, _TICKER_S = 0.85, 1200.0
_CLOCK_SLACK_S = 1.5
_NEVER = float("-inf")


class ScoreboardAnalyzer(Analyzer):
    takes = (ShotFrame,)
    gives = (BoardReading, BoardGone)

    def __init__(self, model: WordModel) -> None:
        self._model, self._search = model, FeedSearch(model)
        self._known: KnownBoard | None = None
        self._candidate: Candidate | None = None
        self._is_up, self._fruitless = False, 0
        self._first_t: float | None = None
        self._missed_t: float | None = None
        self._due_t = self._searched_t = self._seen_t = _NEVER
        self._clock: tuple[float, int] | None = None

    @classmethod
    def create(cls, setup: Setup) -> "ScoreboardAnalyzer":
        return cls(setup.model(WordModel))

    def push(self, shot: ShotFrame) -> Iterator[BoardReading | BoardGone]:
        frame = shot.frame
        if frame.is_still:
            yield from self._read_still(frame)
        elif frame.t >= self._due_t:
            self._first_t = frame.t if self._first_t is None else self._first_t
            if self._candidate and frame.t - self._candidate.last_t > _LONGEST_PAUSE_S:
                self._candidate = None
            yield from self._look(frame)
            if self._is_new(frame.t) or self._candidate or self._missed_t is not None:
                self._due_t = frame.t + _KEEN_S
            else:
                self._due_t = frame.t + (_WATCHING_S if self._is_up else _SEARCHING_S)

    def _read_still(self, frame: Frame) -> Iterator[BoardReading]:
        if boards := search_still(self._model, frame.picture):
            clock_s = commonest(board.clock_s for board in boards)
            yield _reading(frame, boards[0], commonest_labels(boards), clock_s, frame.t)

    def _look(self, frame: Frame) -> Iterator[BoardReading | BoardGone]:
        known = self._known
        if not known:
            board = self._read_candidate(frame) or self._find_if_due(frame)
            if board:
                yield from self._vote(frame, board, _FIRST_READINGS, None)
            return
        luma = known.board.place.luma(frame.picture)
        differences = known.compare(luma)
        board = self._read_candidate(frame) or self._read_changed(frame, known, luma, differences)
        if board and known.is_misread_as(board, differences) and is_same_spot(board, known.board, 1):
            board = None
        if board:
            yield from self._weigh(frame, known, board, differences)
        elif differences.is_steady:
            self._candidate = None
            yield self._give(frame, known, self._read_clock(frame, known, luma))
        elif differences.is_partly_there:
            self._missed_t = None
        else:
            yield from self._miss(frame)

    def _find(self, frame: Frame) -> Board | None:
        self._searched_t = frame.t
        board = self._search.search(frame.picture, is_keen=self._is_up or self._is_new(frame.t))
        self._fruitless = 0 if board or self._search.has_leads else self._fruitless + 1
        return board

    def _find_if_due(self, frame: Frame) -> Board | None:
        """The longer that there has been nothing like a board, the less often it is searched for."""
        wait_s = min(_WATCHING_S * max(self._fruitless - _EAGER_SEARCHES, 1), _LONGEST_WAIT_S)
        is_due = self._is_new(frame.t) or frame.t - self._searched_t >= wait_s
        return self._find(frame) if is_due else None

    def _is_new(self, t: float) -> bool:
        return not self._known and self._first_t is not None and t - self._first_t < _KEEN_AT_FIRST_S

    def _read_candidate(self, frame: Frame) -> Board | None:
        if not self._candidate:
            return None
        boards = self._candidate.boards
        place = boards[-1].place
        return read_board(self._model, place, place.luma(frame.picture), ZOOMS[len(boards) % len(ZOOMS)])

    def _read_changed(
        self, frame: Frame, known: KnownBoard, luma: np.ndarray, differences: Differences
    ) -> Board | None:
        since_search_s = frame.t - self._searched_t
        if differences.is_steady:
            is_fresh = self._searched_t < known.since_t + 1
            found = (
                self._find(frame) if since_search_s > (_FIRST_RECHECK_S if is_fresh else _RECHECK_S) else None
            )
            if found and is_same_spot(found, known.board, 1):
                return found if found.layout.clock or not known.board.layout.clock else None
            return found if found and found.rank > known.board.rank + 1 else None
        board = (
            read_board(self._model, known.board.place, luma)
            if self._is_up or differences.is_partly_there
            else None
        )
        return board or self._find_if_due(frame)

    def _weigh(
        self, frame: Frame, known: KnownBoard, board: Board, differences: Differences
    ) -> Iterator[BoardReading | BoardGone]:
        is_in_place = is_same_spot(board, known.board, 1)
        has_teams = known.has_teams_of(board, differences if is_in_place else Differences([], []))
        if has_teams and board.scores == known.board.scores:
            self._candidate = None
            known.refresh(board)
            yield self._give(frame, known, board.clock_s)
        elif has_teams or is_in_place:
            self._missed_t = None
            yield from self._vote(frame, board, _CHANGE_READINGS, known.labels if has_teams else None)
        else:
            is_smaller = board.score_height < _TICKER_SIZE * known.board.score_height
            is_ticker = is_smaller and (known.board.layout.clock or not board.layout.clock)
            if not differences.is_steady:
                yield from self._miss(frame)
            if not is_ticker or frame.t - self._seen_t > _TICKER_S:
                yield from self._vote(frame, board, _STRANGER_READINGS, None)

    def _vote(self, frame: Frame, board: Board, needed: int, labels: Labels | None) -> Iterator[BoardReading]:
        """A board in the scene never gets its votes while the camera moves."""
        candidate = self._candidate
        if not candidate or not candidate.agrees_with(board):
            candidate = self._candidate = Candidate(frame.t, frame.t)
        candidate.boards.append(board)
        candidate.last_t = frame.t
        if len(candidate.boards) >= needed:
            self._known = KnownBoard(board, labels or commonest_labels(candidate.boards), candidate.since_t)
            self._candidate = None
            if (before_s := candidate.boards[-2].clock_s) is not None:
                self._clock = frame.t - _KEEN_S, before_s
            yield self._give(frame, self._known, board.clock_s)

    def _miss(self, frame: Frame) -> Iterator[BoardGone]:
        if self._is_up and self._missed_t is None:
            self._missed_t = frame.t
        elif self._missed_t is not None:
            yield BoardGone(self._missed_t)
            self._is_up, self._missed_t = False, None

    def _read_clock(self, frame: Frame, known: KnownBoard, luma: np.ndarray) -> int | None:
        if not (clock := known.board.layout.clock):
            return None
        clock_s = read_clock(self._model, luma, clock.rect)
        if clock_s is not None and self._follows(frame.t, clock_s):
            return clock_s
        # It may have grown a digit, or moved.
        board = read_board(self._model, known.board.place, luma)
        if not board or board.scores != known.board.scores:
            return None
        known.refresh(board)
        return board.clock_s

    def _follows(self, t: float, clock_s: int) -> bool:
        return (
            self._clock is not None and abs(clock_s - self._clock[1]) <= t - self._clock[0] + _CLOCK_SLACK_S
        )

    def _give(self, frame: Frame, known: KnownBoard, clock_s: int | None) -> BoardReading:
        """A clock that has jumped is given from its second reading."""
        self._is_up, self._missed_t, self._seen_t, self._fruitless = True, None, frame.t, 0
        is_sure = clock_s is not None and self._follows(frame.t, clock_s)
        if clock_s is not None:
            self._clock = frame.t, clock_s
        return _reading(frame, known.board, known.labels, clock_s if is_sure else None, known.since_t)


def _reading(frame: Frame, board: Board, labels: Labels, clock_s: int | None, since_t: float) -> BoardReading:
    x, y, w, h = (round(side, 4) for side in board.box)
    confidence = round(board.confidence, 3)
    return BoardReading(
        frame.t, frame.index, *labels, *board.scores, clock_s, (x, y, w, h), confidence, since_t
    )

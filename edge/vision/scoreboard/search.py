"""Searches whole pictures for a scoreboard: thoroughly in a still, and sparingly in a feed."""

from edge.media import Picture
from edge.vision.scoreboard.memory import is_same_spot
from edge.vision.scoreboard.places import COARSE_PX, EDGES, FINE_PX, MIDDLE, WHOLE, Place, find_places
from edge.vision.scoreboard.reading import Board, read_board
from edge.vision.scoreboard.words import WordModel

ZOOMS = (1.0, 1.14, 0.9)
"""Readings that must agree are made at different sizes, so that they do not share their mistakes."""
_SEARCHES_PER_FINE_ONE = 10
# A place that has stayed put this often with no score to read is a logo, and is tried only now and then.
_PATIENCE, _RETRY_EVERY = 5, 4


def search_still(model: WordModel, picture: Picture) -> list[Board]:
    """Several readings of the likeliest board, the best first; none if they disagree on the score."""
    places = [place for width in (COARSE_PX, FINE_PX) for place in find_places(model, picture, width)]
    views = [(place, place.luma(picture)) for place in places]
    boards = [board for zoom in ZOOMS for view in views if (board := read_board(model, *view, zoom))]
    boards.sort(key=lambda board: -board.rank)
    same = [board for board in boards if is_same_spot(board, boards[0], 1)]
    agreeing = [board for board in same if board.scores == boards[0].scores]
    return agreeing if len(agreeing) >= max(2, 0.75 * len(same)) else []


class FeedSearch:
    """A board stays still while the picture moves, so most searches look closely only at what has stayed."""

    def __init__(self, model: WordModel) -> None:
        self._model = model
        self._searches = 0
        self._sightings: dict[Place, int] = {}
        """For each place of the last search, in how many searches in a row it had been seen before."""

    @property
    def has_leads(self) -> bool:
        return any(count < _PATIENCE for count in self._sightings.values())

    def search(self, picture: Picture, is_keen: bool) -> Board | None:
        self._searches += 1
        is_fine = self._searches % _SEARCHES_PER_FINE_ONE == 2
        # A broadcaster keeps the middle clear, but an upright film may hold a broadcast anywhere.
        bands = WHOLE if picture.height >= picture.width else (*EDGES, *MIDDLE) if is_fine else EDGES
        places = find_places(self._model, picture, FINE_PX if is_fine else COARSE_PX, bands)
        self._sightings = {
            place: max((count + 1 for old, count in self._sightings.items() if place.is_at(old)), default=0)
            for place in places
        }
        boards = []
        for place, count in self._sightings.items():
            is_due = 0 < count <= _PATIENCE or (count > 0 and count % _RETRY_EVERY == 0)
            zoom = ZOOMS[count % len(ZOOMS)]
            if (is_keen or is_fine or is_due) and (
                board := read_board(self._model, place, place.luma(picture), zoom)
            ):
                boards.append(board)
                self._sightings[place] = 0
        return max(boards, key=lambda board: board.rank, default=None)

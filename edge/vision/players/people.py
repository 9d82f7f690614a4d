"""The people detector."""

from pathlib import Path

from edge.events import Box
from edge.inference import Network
from edge.media import Picture
from edge.vision.finder import Finder, Found, group_apart, inside
from edge.vision.strategies import whole_window

_FAINT_SCORE, _CLEAR_SCORE = 0.25, 0.53
# The score is also how well the box fits, which is never well for somebody who overflows the picture.
_CLEAR_SCORE_IF_TALL, _TALL = 0.42, 0.6
_PER_CELL = 4
# A still has no later frame to fall back on, so it is searched at two sizes.
_STILL_HEIGHTS_PX = (400, 180)
_STILL_SCORE = 0.27


def load_people_finder(folder: Path) -> Finder:
    network = Network(folder / "people.tflite")
    return Finder(network, ["person"] * _PER_CELL, [_FAINT_SCORE] * _PER_CELL, group_apart)


def is_clear(person: Found) -> bool:
    """A faint person is enough to keep a track; a new one needs a clear one."""
    return person.score >= (_CLEAR_SCORE_IF_TALL if person.box[3] > _TALL else _CLEAR_SCORE)


def bodies_in_still(finder: Finder, picture: Picture) -> list[Box]:
    found = finder.find(picture, [whole_window(picture, height_px) for height_px in _STILL_HEIGHTS_PX])
    bodies = [inside(person.box) for person in found if person.score >= _STILL_SCORE]
    return [body for body in bodies if body[2] and body[3]]

"""Looks at one person, and gives what is read to the person whose shirt it is on."""

import math
from collections.abc import Collection

import numpy as np

from edge.events import Box
from edge.media import Frame
from edge.vision.finder import overlap
from edge.vision.kits import likeness
from edge.vision.players.numbers import NumberReader
from edge.vision.players.person import Person
from edge.vision.players.shirts import cloth_around, torso_of, torso_shirt

_LEAST_CONFIDENCE = 0.25
_TORSO_LOOKS, _CLOTH_WEIGHT = 3, 1.5
# A number must suit its owner this many times better than anybody else whom it overlaps.
_OWNER_LEAD = 1.25


def look_at(
    person: Person, everyone: Collection[Person], frame: Frame, reader: NumberReader
) -> Person | None:
    """Returns whoever got a vote by it."""
    picture = frame.picture
    reading = reader.read(picture, person.track.box)
    person.looked_t, person.blank_looks = frame.t, person.blank_looks + 1
    if reading and reading.confidence < _LEAST_CONFIDENCE:
        reading = None
    if reading or person.shirt_looks < _TORSO_LOOKS:
        person.see_shirt(torso_shirt(picture, person.track.box), 1)
    if not reading:
        return None
    cloth = cloth_around(picture, reading.box)
    owner = _owner(reading.box, cloth, everyone, picture.width / picture.height)
    if owner:
        owner.see_shirt(cloth, _CLOTH_WEIGHT)
        if owner.read_t < frame.t:
            owner.vote(reading, frame.t)
    return owner


def _owner(number: Box, cloth: np.ndarray, everyone: Collection[Person], aspect: float) -> Person | None:
    suits = {
        person: _suitability(person, number, cloth, aspect)
        for person in everyone
        if person.track.misses < 2 and overlap(number, person.track.box) > 0.7
    }
    ranked = sorted(suits, key=lambda person: -suits[person])
    if not ranked or (len(ranked) > 1 and suits[ranked[0]] < _OWNER_LEAD * suits[ranked[1]]):
        return None
    return ranked[0]


def _suitability(person: Person, number: Box, cloth: np.ndarray, aspect: float) -> float:
    """A number lies in the middle of its wearer's torso, is half as high, and is on the same cloth."""
    x, y, w, h = torso_of(person.track.box, aspect)
    across = (number[0] + number[2] / 2 - x - w / 2) / w
    down = (number[1] + number[3] / 2 - y - h / 2) / h
    size = math.log(2 * number[3] / h)
    alike = float(likeness(cloth, person.wearer.shirt)) if person.shirt_looks else 0.6
    return math.exp(-2 * across**2 - down**2 - size**2 / 2) * (alike + 0.1) ** 2 * person.track.score

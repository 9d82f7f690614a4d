"""Real people cut from real pictures, with the numbers that the teachers read on them.

The torso model and RapidOCR's detector propose; the digit model and RapidOCR's recogniser read.
"""

import pickle
import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from edge.events import Box
from edge.inference import Network
from edge.media import Picture
from edge.vision.finder import Finder, Window, inside, overlap
from edge.vision.players.digits import DigitModel, likeliest
from edge.vision.players.numbers import torso_square
from edge.vision.players.people import load_people_finder
from edge.vision.strategies import whole_window
from tools.corpus import CORPUS, DATA, MODELS, cached
from tools.train import people_pictures
from tools.train.lettering import Rect
from tools.train.pictures import fingerprint
from tools.train.shirts import (
    EASILY_FAKED,
    NUMBER,
    UNREAD,
    Scene,
    blank_shirts,
    centre,
    contains,
    read_crop,
    scaled,
    text_boxes,
)

_SHORTEST_PX, _TALLEST_PX, _PAGE_PX = 50, 300, 160
_MOST_BODIES = {"pitch": 16, "photo": 4, "bare": 3}
_HD_MATCH = "Nethika-Alagarathnam+Player_Detection-DTS2430"
_NUMBERED_SPORTS = ("football", "basketball", "baseball", "ice_hockey", "hockey", "kabaddi")
_BARE_SPORTS = ("tennis", "badminton", "table_tennis", "boxing", "wwe", "swimming", "chess", "weight_lifting")
# Capitals that no digit is taken for.
_LETTERS = tuple("CEFHKMNPRUVWXY")


@dataclass
class Proposal:
    box: Rect
    score: float
    number: str
    belief: float
    words: str
    """What RapidOCR reads there."""
    words_score: float


@dataclass
class Torso:
    """A person with their surroundings. Boxes are in its pixels."""

    kind: str
    image: np.ndarray
    body: Rect
    is_cut: bool
    proposals: list[Proposal] = field(default_factory=list)


def _cut_out(kind: str, image: np.ndarray, body: Rect) -> Torso:
    x, y, w, h = body
    margin = 0.3 * max(h, w)
    left, top = max(0, round(x - margin)), max(0, round(y - 0.6 * margin))
    patch = image[top : round(y + h + 0.4 * margin), left : round(x + w + margin)]
    scale = min(1.0, _TALLEST_PX / max(h, w))
    patch = cv2.resize(patch, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    inside = ((x - left) * scale, (y - top) * scale, w * scale, h * scale)
    return Torso(kind, patch, inside, y + h > 0.97 * len(image))


@cache
def _models() -> tuple[Finder, DigitModel]:
    return Finder(Network(MODELS / "torso.tflite"), ["number"], [0.15]), DigitModel(MODELS)


def _found(torso: Torso) -> list[tuple[Rect, float]]:
    height, width = torso.image.shape[:2]
    x, y, w, h = torso.body
    top, side = torso_square(w, h, torso.is_cut)
    area = scaled((x + (w - side) / 2, y + top, side, side), 1 / width, 1 / height)
    sizes = (96,) if side < 90 else (80, 160)
    found = _models()[0].find(Picture.of_bgr(torso.image), [Window(area, size, size) for size in sizes])
    return [(scaled(item.box, width, height), item.score) for item in found[:3]]


def _short_lines(torso: Torso) -> list[Rect]:
    """Of text: among them are the large and tilted numbers that the finder misses."""
    x, y, w, h = (max(0, round(edge)) for edge in torso.body)
    scale, page = _PAGE_PX / max(w, h), np.zeros((_PAGE_PX, _PAGE_PX, 3), np.uint8)
    body = torso.image[y : y + h, x : x + w]
    small = cv2.resize(body, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    page[: len(small), : small.shape[1]] = small
    lines = [scaled(line, 1 / scale, 1 / scale) for line in text_boxes(page)]
    return [(x + left, y + top, across, down) for left, top, across, down in lines if across < 2 * down][:2]


def _propose(torso: Torso) -> None:
    height, width = torso.image.shape[:2]
    picture, boxes = Picture.of_bgr(torso.image), _found(torso)
    for line in _short_lines(torso) if torso.body[3] > 140 and torso.kind == "photo" else ():
        if all(overlap(line, box) < 0.6 or line[2] > 1.4 * box[2] for box, _ in boxes):
            boxes.append((line, 0.0))
    for box, score in boxes:
        if not contains(torso.body, centre(box)) or box[3] < 5:
            continue
        area = scaled(box, 1 / width, 1 / height)
        looks = [_models()[1].read(picture, area, zoom).chances for zoom in (1, 0.87, 1.15)]
        number, belief = likeliest(np.mean(looks, axis=0))
        is_worth_asking = belief > 0.2 or (
            torso.kind != "bare" and box[3] > 13 and (score == 0 or score > 0.5)
        )
        words, words_score = read_crop(torso.image, box) if is_worth_asking else ("", 0.0)
        torso.proposals.append(Proposal(box, score, number, belief, words, words_score))


def _pictures() -> Iterator[tuple[str, np.ndarray, list[Box]]]:
    """With their own boxes where they have any, and otherwise with what the people detector finds."""
    finder = load_people_finder(MODELS)

    def found(image: np.ndarray, height_px: int) -> list[Box]:
        people = finder.find(picture := Picture.of_bgr(image), [whole_window(picture, height_px)])
        return [inside(person.box) for person in people if person.score > 0.4]

    for kind, path in _files():
        if (image := cv2.imread(str(path))) is None:
            continue
        if people_pictures.has_own_boxes(path):
            own = people_pictures.own_boxes(path)
            yield kind, image, [(x - w / 2, y - h / 2, w, h) for x, y, w, h, _ in own]
        else:
            yield kind, image, found(image, 400 if kind in ("pitch", "court") else 176)


def _files() -> Iterator[tuple[str, Path]]:
    taken = {path: kind for kind, path in people_pictures.files()}
    taken |= dict.fromkeys(sorted(DATA.glob(f"{_HD_MATCH}/dataset/images/*.jpg")), "pitch")
    for sport in (*_NUMBERED_SPORTS, *_BARE_SPORTS):
        paths = sorted(DATA.glob(f"jurjsorinliviu+Sports-Type-Classifier/data/{sport}/*.jp*g"))
        taken |= dict.fromkeys(paths, "bare" if sport in _BARE_SPORTS else "photo")
    measured = people_pictures.measured()
    return ((kind, path) for path, kind in taken.items() if path not in measured)


def _torsos() -> Iterator[Torso]:
    measured = (CORPUS / "jerseys" / "frames").glob("[pv]*.jpg")
    prints = np.stack([fingerprint(np.asarray(cv2.imread(str(path)))) for path in measured])
    for kind, image, boxes in _pictures():
        if kind not in ("pitch", "bare") and (prints @ fingerprint(image)).max() > 0.9:
            continue
        height, width = image.shape[:2]
        bodies = sorted((scaled(box, width, height) for box in boxes), key=lambda body: -body[3])
        for body in bodies[: _MOST_BODIES.get(kind, 8)]:
            if body[3] >= _SHORTEST_PX and body[2] > 10:
                _propose(torso := _cut_out(kind, image, body))
                if kind != "bare" or any(proposal.belief > 0.03 for proposal in torso.proposals):
                    yield torso


def _number_in(proposal: Proposal, torso: Torso) -> str | None:
    """A number, `UNREAD` where there may be one, or None where there is none."""
    number, belief, words = proposal.number, proposal.belief, proposal.words
    if torso.kind == "bare":
        return (
            UNREAD if words == number and number not in EASILY_FAKED and proposal.words_score > 0.95 else None
        )
    if proposal.box[3] > 0.5 * torso.body[3] or (words in _LETTERS and proposal.words_score > 0.9):
        return None
    if words == number:
        if number == "1":
            is_sure = proposal.score > 0.6 and belief > 0.6 and proposal.words_score > 0.9
        elif len(number) == 1:
            is_sure = (proposal.score > 0.35 and belief > 0.55) or (
                proposal.words_score > 0.97 and belief > 0.3
            )
        else:
            is_sure = belief > 0.5 or (proposal.words_score > 0.85 and belief > 0.08)
        if is_sure:
            return number
    elif len(words) == 2 and NUMBER.fullmatch(words) and proposal.words_score > 0.8:
        return words if proposal.words_score > 0.97 and belief < 0.5 and proposal.box[3] > 14 else UNREAD
    elif proposal.score > 0.55 and number not in EASILY_FAKED and belief > (0.6 if len(number) == 2 else 0.8):
        return number
    sees_digits = NUMBER.fullmatch(words) and words not in EASILY_FAKED and proposal.words_score > 0.85
    looks_real = belief > (0.5 if number in EASILY_FAKED else 0.12) and proposal.score > 0.25
    return UNREAD if sees_digits or looks_real or (proposal.score > 0.6 and belief > 0.02) else None


def _stands_out(torso: Torso, place: tuple[float, float, float]) -> bool:
    """Whether a smooth place differs from what lies beside the body, and so is probably cloth."""
    x, y, size = map(round, place)
    rows = torso.image[max(0, y - size // 2) : y + size // 2 + 1]
    middle = np.median(rows[:, max(0, x - size // 2) : x + size // 2 + 1], (0, 1))
    left, right = round(torso.body[0]), round(torso.body[0] + torso.body[2])
    sides = rows[:, : max(left, 1)], rows[:, min(right, rows.shape[1] - 1) :]
    return all(np.abs(middle - cv2.mean(side)[:3]).max() > 30 for side in sides)


def _as_scene(torso: Torso) -> Scene:
    scene = Scene(torso.kind, torso.image, people=[torso.body])
    labelled = [(proposal, _number_in(proposal, torso)) for proposal in torso.proposals]
    # Of two readings of one place, the longer is the whole number.
    for proposal, text in sorted(labelled, key=lambda pair: (pair[1] == UNREAD, -len(pair[1] or ""))):
        if text and all(overlap(proposal.box, box) <= 0.15 for box, _ in scene.numbers):
            scene.numbers.append((proposal.box, text))
    for proposal, text in labelled:
        if not text and all(overlap(proposal.box, box) < 0.1 for box, _ in scene.numbers):
            # What fooled the models is listed several times, so that it is drawn more often.
            appeal = 5 * proposal.score**2 + 20 * min(proposal.belief, 0.3)
            scene.lures += [proposal.box] * round(appeal + random.uniform(0.35, 0.6))
    if not scene.numbers:
        scene.blank_shirts = [place for place in blank_shirts(scene) if _stands_out(torso, place)]
    return scene


@cache
def torso_scenes() -> list[Scene]:
    store = cached("torsos.pickle")
    if not store.exists():
        torsos = list(_torsos())
        with store.open("wb") as file:
            pickle.dump(torsos, file)
    with store.open("rb") as file:
        return [_as_scene(torso) for torso in pickle.load(file)]

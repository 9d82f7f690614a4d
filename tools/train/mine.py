"""Labels what the current finder proposes in the training pictures, for the next round.

A proposal becomes a number where the text teacher and the digit model agree. It becomes a decoy
where nobody could wear a number, or where the teacher sees no digit: badges, cuffs, ears and boots.
"""

import json

import numpy as np

from edge.inference import Network
from edge.media import Frame, Picture, ShotFrame
from edge.vision.finder import Finder, overlap
from edge.vision.players.digits import DigitModel, likeliest
from edge.vision.strategies import Full
from tools.corpus import MODELS, cached
from tools.train.lettering import Rect
from tools.train.shirts import EASILY_FAKED, NUMBER, UNREAD, Scene, is_worn, read_crop, scaled, scenes

DECOY = ""


def _label(scene: Scene, box: Rect, chances: np.ndarray) -> str | None:
    """A number, `UNREAD`, `DECOY`, or None where it is best left out."""
    if not scene.may_hide_numbers:
        return DECOY
    if box[3] < 8:
        return None
    words, score = read_crop(scene.image, box)
    number, sure = likeliest(chances)
    worn = is_worn(scene, box) or not scene.people
    sees_digits = score > 0.5 and any(map(str.isdigit, words))
    if number in EASILY_FAKED and words in (*EASILY_FAKED, ""):
        return UNREAD if score > 0.99 and worn and scene.people else DECOY
    if NUMBER.fullmatch(words) and sees_digits:
        agreed = words == number and chances.sum() > 0.3 and (len(words) == 2 or score > 0.9)
        if worn and scene.people and (agreed or (score > 0.98 and len(words) == 2)):
            return words
        return UNREAD if worn and sure > 0.5 else None
    if worn and sure > (0.7 if len(number) == 2 else 0.9):
        return UNREAD
    return None if sees_digits or (worn and len(number) == 2 and sure > 0.35) else DECOY


def mine() -> None:
    finder = Finder(Network(MODELS / "finder.tflite"), ("number", "face"), (0.2, 0.999))
    digits, mined = DigitModel(MODELS), {}
    for scene in scenes():
        if not scene.name.isdigit():
            continue
        height, width = scene.image.shape[:2]
        picture = Picture.of_bgr(scene.image)
        numbers: list[tuple[Rect, str]] = []
        decoys: list[tuple[Rect, float]] = []
        for found in finder.find(picture, Full().windows(ShotFrame(Frame(0, 0, picture), True), 420, ()))[:8]:
            box, chances = scaled(found.box, width, height), digits.read(picture, found.box).chances
            if label := _label(scene, box, chances):
                numbers.append((box, label))
            elif label == DECOY:
                decoys.append((box, chances.sum()))
        numbers += [
            (box, text)
            for box, text in scene.numbers
            if text not in (*EASILY_FAKED, UNREAD) and not any(overlap(box, new) > 0.3 for new, _ in numbers)
        ]
        # A decoy that fooled the digit model is listed several times, so that it is drawn more often.
        lures = [
            box
            for box, legible in decoys
            for _ in range(1 + round(3 * legible))
            if not any(overlap(box, number) > 0.1 for number, _ in numbers)
        ]
        mined[scene.name] = {"numbers": numbers, "lures": [*scene.lures, *lures]}
    cached("mined.json").write_text(json.dumps(mined))
    scenes.cache_clear()

"""Labels what the current finder proposes in the training pictures, for the next round.

A proposal becomes a number where the text teacher reads one and the digit model does not
disagree, and a decoy where it is on nobody or the teacher reads a word.
"""

import json
from pathlib import Path

from edge.inference import Network
from edge.media import Frame, Picture, Shot
from edge.vision.digits import DigitModel
from edge.vision.finder import Finder, overlap
from edge.vision.strategies import Full
from tools.corpus import MODELS, cached
from tools.train.lettering import Rect
from tools.train.shirts import NUMBER, UNREAD, is_worn, read_crop, scenes


def mine(models: Path = MODELS) -> None:
    finder = Finder(Network(models / "finder.tflite"), ("number", "face"), (0.15, 0.999))
    digits, mined = DigitModel(models), {}
    for scene in scenes():
        if not scene.name.isdigit():
            continue
        height, width = scene.image.shape[:2]
        picture = Picture.of_bgr(scene.image)
        numbers: list[tuple[Rect, str]] = []
        decoys: list[Rect] = []
        for found in finder.find(picture, Full().windows(Shot(Frame(0, 0, picture), True), 420, ()))[:8]:
            x, y, w, h = found.box
            box, reading = (x * width, y * height, w * width, h * height), digits.read(picture, found.box)
            if not scene.may_hide_numbers or (scene.people and not is_worn(scene, box) and found.score < 0.6):
                if not any(overlap(box, person) > 0.3 for person in scene.people if scene.may_hide_numbers):
                    decoys.append(box)
            elif scene.people and box[3] >= 8:
                words, score = read_crop(scene.image, box)
                sure = reading.legible * reading.certainty
                if (
                    is_worn(scene, box)
                    and NUMBER.fullmatch(words)
                    and (
                        (words == reading.number and score > 0.5 and reading.legible > 0.3)
                        or (score > 0.98 and len(words) == 2 and found.score > 0.4)
                    )
                ):
                    numbers.append((box, words))
                elif is_worn(scene, box) and sure > 0.6 and found.score > 0.4:
                    numbers.append((box, reading.number if sure > 0.95 and found.score > 0.6 else UNREAD))
                elif reading.legible < 0.1 and not any(map(str.isdigit, words)) and found.score < 0.5:
                    decoys.append(box)
        numbers += [
            (box, text)
            for box, text in scene.numbers
            if not any(overlap(box, new) > 0.3 for new, _ in numbers)
        ]
        decoys = [box for box in decoys if not any(overlap(box, number) > 0.1 for number, _ in numbers)]
        mined[scene.name] = {"numbers": numbers, "decoys": decoys}
    cached("mined.json").write_text(json.dumps(mined))
    scenes.cache_clear()


if __name__ == "__main__":
    mine()

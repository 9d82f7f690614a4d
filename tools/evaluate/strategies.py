"""Speed against names for each search strategy, and the face finder's recall of its teacher's faces."""

import json
import time
from collections.abc import Iterator

import cv2

from edge.files import MODELS
from edge.media import Frame, Picture, ShotFrame
from edge.vision.finder import overlap
from edge.vision.shots.descriptors import faces_in, load_face_finder
from edge.vision.strategies import STRATEGIES
from tools.corpus import CORPUS, cached
from tools.evaluate.names import TUNING, events_of, score

# At the default height one tile is the whole picture, and the tiled strategies are all alike.
_HEIGHTS_PX = (270, 400)


def _faces() -> str:
    finder, hits = load_face_finder(MODELS), []
    for name, boxes in json.loads(cached("held-out-faces.json").read_text()).items():
        picture = Picture.of_bgr(cv2.imread(str(CORPUS / name)))
        found = faces_in(finder, ShotFrame(Frame(0, 0, picture, is_still=True), True))
        for x, y, w, h in boxes:
            box = x / picture.width, y / picture.height, w / picture.width, h / picture.height
            hits.append(any(overlap(face, box) > 0.5 for face in found))
    return f"faces: {sum(hits)} of the teacher's {len(hits)}"


def report() -> Iterator[str]:
    for height_px in _HEIGHTS_PX:
        for strategy in STRATEGIES if height_px != _HEIGHTS_PX[0] else ("strided", "full"):
            began_s = time.process_time()
            settings = {"players.strategy": strategy, "players.search_height_px": height_px}
            scores = score(events_of(TUNING, settings=settings))
            yield (
                f"| {strategy} | {height_px} | {time.process_time() - began_s:.1f} s "
                f"| {scores['names recall']:.2f} | {scores['tags coverage']:.2f} |"
            )
    yield _faces()

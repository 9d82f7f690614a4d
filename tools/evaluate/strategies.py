"""Speed against recall for each search strategy, and the finder's recall of its teacher's faces."""

import json
import time
from collections.abc import Iterator

import cv2

from edge import analyze
from edge.events import Player
from edge.files import MODELS
from edge.media import Frame, Picture, Shot
from edge.sources.files import duration_s
from edge.vision.finder import overlap
from edge.vision.players import load_finder
from edge.vision.search import STILL_HEIGHT_PX
from edge.vision.strategies import STRATEGIES, Full
from tools.corpus import CORPUS, cached, rows


def _faces() -> str:
    finder, hits = load_finder(MODELS), []
    for name, boxes in json.loads(cached("held-out-faces.json").read_text()).items():
        picture = Picture.of_bgr(cv2.imread(str(CORPUS / name)))
        found = finder.find(picture, Full().windows(Shot(Frame(0, 0, picture), True), STILL_HEIGHT_PX, ()))
        for x, y, w, h in boxes:
            box = x / picture.width, y / picture.height, w / picture.width, h / picture.height
            hits.append(any(item.label == "face" and overlap(item.box, box) > 0.5 for item in found))
    return f"faces: {sum(hits)} of the teacher's {len(hits)}"


def report() -> Iterator[str]:
    wanted = {(str(CORPUS / "clips" / row["file"]), row["number"]) for row in rows("clips/numbers.csv")}
    clips = sorted({path for path, _ in wanted})

    def run(only: str, strategy: str) -> tuple[float, set[tuple[str, str]]]:
        began_s, events = (
            time.process_time(),
            analyze(*clips, only=only, settings={"players.strategy": strategy}),
        )
        read = {(event.source, event.number) for event in events if isinstance(event, Player)}
        return 1000 * (time.process_time() - began_s) / sum(map(duration_s, clips)), read

    without_ms = min(run("view", "full")[0] for _ in range(2))
    for strategy in STRATEGIES:
        cost_ms, read = run("player", strategy)
        yield f"| {strategy} | {cost_ms - without_ms:.1f} ms/s | {len(read & wanted)} of {len(wanted)} |"
    yield _faces()

"""Speed against recall for each search strategy, and the finder's recall of its teacher's faces."""

import json
from collections.abc import Iterator

import cv2

from edge.box.bench import timed_pipeline
from edge.config import load_settings
from edge.events import Player
from edge.files import MODELS
from edge.media import Frame, Picture, ShotFrame
from edge.sources.container import Wants
from edge.sources.files import duration_s, read_recording
from edge.vision.finder import overlap
from edge.vision.players.analyzer import load_finder
from edge.vision.players.search import STILL_HEIGHT_PX
from edge.vision.strategies import STRATEGIES, Full
from edge.wiring import Wiring
from tools.corpus import CORPUS, cached, rows


def _faces() -> str:
    finder, hits = load_finder(MODELS), []
    for name, boxes in json.loads(cached("held-out-faces.json").read_text()).items():
        picture = Picture.of_bgr(cv2.imread(str(CORPUS / name)))
        found = finder.find(
            picture, Full().windows(ShotFrame(Frame(0, 0, picture), True), STILL_HEIGHT_PX, ())
        )
        for x, y, w, h in boxes:
            box = x / picture.width, y / picture.height, w / picture.width, h / picture.height
            hits.append(any(item.label == "face" and overlap(item.box, box) > 0.5 for item in found))
    return f"faces: {sum(hits)} of the teacher's {len(hits)}"


def report() -> Iterator[str]:
    wanted = {(str(CORPUS / "clips" / row["file"]), row["number"]) for row in rows("clips/numbers.csv")}
    clips = sorted({path for path, _ in wanted})

    for strategy in STRATEGIES:
        wiring = Wiring(load_settings(None, {"players.strategy": strategy}), [Player])
        read, cost_s = set(), 0.0
        for clip in clips:
            pipeline = timed_pipeline(wiring)
            items = pipeline.run_through(read_recording([clip], Wants(sound=False)))
            read |= {(clip, item.number) for item in items if isinstance(item, Player)}
            cost_s += pipeline.costs_s["players"]
        cost_ms = 1000 * cost_s / sum(map(duration_s, clips))
        yield f"| {strategy} | {cost_ms:.1f} ms/s | {len(read & wanted)} of {len(wanted)} |"
    yield _faces()

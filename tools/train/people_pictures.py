"""The people detector's pictures, each with its boxes: from its own set, or else from DETR.

Labels are cached, one JSON line per picture, so a stopped run carries on.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import av
import cv2
import numpy as np

from tools.corpus import CORPUS, DATA, cached, rows
from tools.train import teachers

LONGEST_SIDE_PX = 960
PHOTOS = {
    "football": 800,
    "basketball": 500,
    "hockey": 400,
    "ice_hockey": 350,
    "kabaddi": 150,
    "cricket": 150,
    "baseball": 150,
    "badminton": 80,
    "tennis": 80,
    "formula1": 80,
    "wwe": 60,
}
# Clips whose sources have no part in the figures for names.
CLIPS = ("d01", "d07", "d08", "d09", "d35", "d36", "d37")
BALL = "0"


@dataclass
class Labelled:
    name: str
    kind: str
    boxes: list[list[float]]
    """Centre x, centre y, width and height as fractions, then how sure the label is."""

    def read(self) -> np.ndarray:
        return np.asarray(cv2.imread(str(cached("people") / f"{self.name}.jpg")))


def has_own_boxes(path: Path) -> bool:
    return path.relative_to(DATA).parts[0].startswith(("Donalcon+", "skaczylo+"))


def own_boxes(path: Path) -> list[list[float]]:
    labels = Path(str(path.with_suffix(".txt")).replace("/images/", "/labels/"))
    lines = [line.split() for line in labels.read_text().splitlines()]
    return [[*map(float, line[1:]), 1.0] for line in lines if len(line) == 5 and line[0] != BALL]


def files() -> Iterator[tuple[str, Path]]:
    pitches = DATA / "Donalcon+football_player_tracking" / "football-players-detection-1"
    yield from (("pitch", path) for path in sorted(pitches.glob("*/images/*.jpg"))[::2])
    pitches = DATA / "skaczylo+football-image-dataset" / "images"
    yield from (("pitch", path) for path in sorted(pitches.glob("*/*.jpg")) if "PES_21" not in path.name)
    yield from (("court", path) for path in sorted(DATA.glob("Po-Shin+MMSR_project/frames/*.jpg"))[::9])
    for sport, count in PHOTOS.items():
        paths = sorted(DATA.glob(f"jurjsorinliviu+Sports-Type-Classifier/data/{sport}/*.jp*g"))
        yield from (("photo", path) for path in paths[:count])
    paths = sorted(DATA.glob("NguyenLTVinh+jersey-number-cv/train/images/[!p]*.jpg"))
    yield from (("photo", path) for path in paths[::4])


def _name(path: Path) -> str:
    return f"{path.parent.name}-{path.stem[-60:]}"


def measured() -> set[Path]:
    """The files that the corpus took its stills of numbers from."""
    return {DATA / row["repo"].replace("/", "+") / row["path"] for row in rows("jerseys/sources.csv")}


def _frames() -> Iterator[tuple[str, np.ndarray]]:
    for name in CLIPS:
        with av.open(str(CORPUS / "clips" / f"{name}.mp4")) as clip:
            for index, frame in enumerate(clip.decode(video=0)):
                if index % 20 == 7:
                    yield f"{name}-{index}", frame.to_ndarray(format="bgr24")


def labelled() -> list[Labelled]:
    index = cached("people-boxes.jsonl")
    index.touch()
    cached("people").mkdir(exist_ok=True)
    known = {line[0]: Labelled(*line) for line in map(json.loads, index.read_text().splitlines())}
    left_out = measured()

    def add(name: str, kind: str, image: np.ndarray, boxes: list[list[float]]) -> None:
        scale = min(1.0, LONGEST_SIDE_PX / max(image.shape))
        image = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        cv2.imwrite(str(cached("people") / f"{name}.jpg"), image)
        known[name] = Labelled(name, kind, boxes)
        with index.open("a") as file:
            print(json.dumps([name, kind, boxes]), file=file)

    for name, frame in _frames():
        if name not in known:
            add(name, "clip", frame, teachers.people(frame, 720))
    for kind, path in files():
        name = _name(path)
        if name in known or path in left_out:
            continue
        image = cv2.imread(str(path))
        if image is None or min(image.shape[:2]) < 150:
            continue
        if kind == "pitch":
            add(name, kind, image, own_boxes(path))
        else:
            add(name, kind, image, teachers.people(image, 800 if kind == "court" else 416))
    return list(known.values())

"""Real pictures with what the teachers found on their players' shirts."""

import json
import random
import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from tools.corpus import DATA, cached
from tools.train import teachers
from tools.train.lettering import Rect, uniform
from tools.train.pictures import catalogue

NUMBER = re.compile(r"[0-9]{1,2}")
UNREAD = "?"
# Both readers take any stripe for a 1 and any badge for a 0.
EASILY_FAKED = ("0", "1")
_BARE_SPORTS = ("formula1", "water_sports", "tennis", "boxing", "gymnastics", "wwe", "badminton", "fencing")


@dataclass
class Scene:
    name: str
    image: np.ndarray
    people: list[Rect] = field(default_factory=list)
    faces: list[Rect] | None = None
    numbers: list[tuple[Rect, str]] = field(default_factory=list)
    decoys: list[Rect] = field(default_factory=list)
    """Lettering that is known not to be a shirt number."""
    lures: list[Rect] = field(default_factory=list)
    """What an earlier finder took for one."""
    may_hide_numbers: bool = True
    blank_shirts: list[tuple[float, float, float]] = field(default_factory=list)
    """Centre and height of places where a number could be printed."""


def centre(box: Rect) -> tuple[float, float]:
    return box[0] + box[2] / 2, box[1] + box[3] / 2


def scaled(box: Rect, across: float, down: float) -> Rect:
    return box[0] * across, box[1] * down, box[2] * across, box[3] * down


def contains(box: Rect, point: tuple[float, float]) -> bool:
    return box[0] <= point[0] <= box[0] + box[2] and box[1] <= point[1] <= box[1] + box[3]


def is_worn(scene: Scene, box: Rect) -> bool:
    """Whether a box lies on somebody's trunk, at a size that a shirt number could have."""
    return any(
        contains((x + 0.08 * w, y + 0.1 * h, 0.84 * w, 0.87 * h), centre(box))
        and 0.035 * h < box[3] < 0.5 * h
        for x, y, w, h in scene.people
    )


def blank_shirts(scene: Scene) -> list[tuple[float, float, float]]:
    places = []
    taken = [box for box, _ in scene.numbers]
    for x, y, w, h in sorted(scene.people, key=lambda box: -box[3])[:4]:
        if h < 45 or h < w * 0.9:
            continue
        cropped = y + h > 0.96 * scene.image.shape[0] and h < 2.1 * w
        tries = []
        for _ in range(14):
            size = min(w * uniform(0.2, 0.42), h * 0.28) if cropped else h * uniform(0.085, 0.16)
            cx, cy = (
                x + w * uniform(0.35, 0.65),
                y + h * (uniform(0.5, 0.8) if cropped else uniform(0.25, 0.4)),
            )
            patch = scene.image[
                max(0, int(cy - size * 0.6)) : int(cy + size * 0.6),
                max(0, int(cx - size / 2)) : int(cx + size / 2),
            ]
            if not patch.size or any(
                contains((a - size, b - size, c + 2 * size, d + 2 * size), (cx, cy)) for a, b, c, d in taken
            ):
                continue
            (blue, green, red), spread = (part.ravel() for part in cv2.meanStdDev(patch))
            skin_or_grass = (1.12 * green < red < 1.7 * green and green > 1.05 * blue) or (
                green > 1.08 * red > 1.2 * blue
            )
            tries.append((spread.mean() + 40 * skin_or_grass, cx, cy, size))
        places += [(cx, cy, size) for roughness, cx, cy, size in sorted(tries)[:2] if roughness < 45]
    return places


def _unpadded(corners: Any) -> Rect:
    x, y, w, h = cv2.boundingRect(np.array(corners, np.int32))
    # The text detector pads its boxes by about this much.
    pad = 0.14 * min(w, h)
    return x + pad, y + pad, w - 2 * pad, h - 2 * pad


def _teacher_scenes() -> list[Scene]:
    people, text, faces = (teachers.labels(name) for name in ("people", "text", "faces"))
    scenes = []
    for picture in catalogue():
        if picture.name not in people:
            is_bare = (
                picture.origin in ("site", "everyday")
                or picture.sport in _BARE_SPORTS
                or picture.group in _BARE_SPORTS
            )
            if is_bare or picture.sport == "football":
                scenes.append(Scene(picture.name, picture.read(), may_hide_numbers=not is_bare))
            continue
        scene = Scene(picture.name, picture.read(), may_hide_numbers=picture.group not in ("tennis", "chess"))
        height, width = scene.image.shape[:2]
        scene.people = [
            ((x - w / 2) * width, (y - h / 2) * height, w * width, h * height)
            for x, y, w, h in people[picture.name]
        ]
        scene.faces = [
            box
            for box in faces[picture.name]
            if any(contains((x, y, w, h / 2), centre(box)) for x, y, w, h in scene.people)
        ]
        for corners, words, score in text.get(picture.name, ()):
            _, y, w, h = box = _unpadded(corners)
            if NUMBER.fullmatch(words) and is_worn(scene, box) and box[2] < 1.9 * box[3]:
                if (
                    score > 0.9
                    and scene.may_hide_numbers
                    and not (picture.origin == "nba" and y > 0.84 * height)
                ):
                    scene.numbers.append((box, words))
            elif (
                len(words) > 2
                and score > 0.8
                and w > 1.7 * h
                and not (words.isdigit() and is_worn(scene, box))
            ):
                scene.decoys.append(box)
        scenes.append(scene)
    return scenes


def read_crop(image: np.ndarray, box: Rect) -> tuple[str, float]:
    """The text teacher's reading of one box."""
    x, y, w, h = box
    crop = image[
        max(0, int(y - 0.14 * h)) : int(y + 1.14 * h) + 1, max(0, int(x - 0.2 * h)) : int(x + w + 0.2 * h) + 1
    ]
    if not crop.size:
        return "", 0.0
    engine = _recogniser()
    found = engine(crop, use_det=False, use_rec=True)
    return found.txts[0].strip(), float(found.scores[0])


def text_boxes(image: np.ndarray) -> list[Rect]:
    """Where the text teacher sees a line."""
    lines = _recogniser()(image, use_det=True, use_rec=False).boxes
    return [] if lines is None else [_unpadded(corners) for corners in lines]


@cache
def _recogniser() -> Any:
    engine = teachers.ocr_engine(736)
    engine(np.zeros((48, 48, 3), np.uint8), use_det=False)
    # A number needs a fifth of the line length that the teacher pads to by default.
    engine.text_rec.rec_image_shape = [3, 48, 64]
    return engine


@cache
def boxed_scenes() -> list[Scene]:
    """Public sets that give boxes or crops; the teacher reads or confirms their numbers."""
    store = cached("boxed.json")
    if not store.exists():
        found: dict[str, list[tuple[Rect, str]]] = {}
        for path in sorted((DATA / "NguyenLTVinh+jersey-number-cv" / "train" / "images").iterdir()):
            image = np.asarray(cv2.imread(str(path)))
            lines = (path.parent.parent / "labels" / f"{path.stem}.txt").read_text().splitlines()
            for x, y, w, h in (
                np.array(line.split()[1:], float) * 640 for line in lines if len(line.split()) == 5
            ):
                box = (x - w / 2, y - h / 2, w, h)
                words, score = read_crop(image, box)
                sure = NUMBER.fullmatch(words) and score > 0.9
                found.setdefault(str(path), []).append((box, words if sure else UNREAD))
        for path in sorted(
            (DATA / "avocados23+yolo-jersey-number-dataset" / "dataset" / "train").glob("*/*.jpg")
        ):
            image = np.asarray(cv2.imread(str(path)))
            height, width = image.shape[:2]
            box = (0.12 * width, 0.14 * height, 0.76 * width, 0.72 * height)
            if height >= 14 and 0.5 < width / height < 1.5 and read_crop(image, box)[0] == path.parent.name:
                found[str(path)] = [(box, path.parent.name)]
        store.write_text(json.dumps(found))
    scenes = []
    for name, numbers in json.loads(store.read_text()).items():
        image = np.asarray(cv2.imread(name))
        if numbers[0][0][3] > 300:
            # A crop blown up to 640 pixels, with a box that is loose.
            (x, y, w, h), number = numbers[0]
            box = ((x + 0.12 * w) / 10, (y + 0.12 * h) / 10, 0.076 * w, 0.076 * h)
            image, numbers = cv2.resize(image, (64, 64), interpolation=cv2.INTER_AREA), [(box, number)]
        if len(numbers) <= 5:
            scenes.append(Scene(Path(name).name, image, numbers=numbers))
    return scenes


@cache
def scenes() -> list[Scene]:
    """Every scene, with the labels of the last mining round (`tools.train.mine`) if there was one."""
    random.seed(0)
    found = _teacher_scenes()
    mined = json.loads(cached("mined.json").read_text()) if cached("mined.json").exists() else {}
    for scene in found:
        if scene.name in mined:
            scene.numbers = mined[scene.name]["numbers"]
            scene.lures = mined[scene.name]["lures"]
        scene.blank_shirts = blank_shirts(scene)
    random.seed()
    return found + boxed_scenes()

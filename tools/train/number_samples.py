"""Training samples for the finder and the digit model: real, printed on real shirts, and drawn."""

import random
from functools import cache

import cv2
import numpy as np

from edge.demo import scene as drawn
from edge.vision.finder import CELL_PX
from edge.vision.players.digits import CROP_PX, crop_side
from tools.train.lettering import (
    Rect,
    chance,
    print_caption,
    print_on,
    random_number,
    random_word,
    spoil,
    uniform,
)
from tools.train.shirts import UNREAD, Scene, centre, contains, scenes

WINDOW_PX = 160
CELLS = WINDOW_PX // CELL_PX
NUMBER_PX = (9, 70)
FACE_PX = (18, 120)


@cache
def _pool(kind: str) -> list[Scene]:
    whole = [scene for scene in scenes() if scene.image.shape[0] > 110]
    return {
        "numbers": [scene for scene in whole if scene.numbers for _ in range(1 + scene.name.isdigit())],
        "read": [
            scene
            for scene in whole
            for _, text in scene.numbers * (1 + scene.name.isdigit())
            if text != UNREAD
        ],
        "crops": [
            scene for scene in scenes() if scene.image.shape[0] <= 110 and scene.numbers[0][1] != UNREAD
        ],
        "shirts": [scene for scene in whole if scene.blank_shirts],
        "faces": [scene for scene in whole if scene.faces],
        "decoys": [scene for scene in whole if scene.decoys],
        "lures": [scene for scene in whole for _ in scene.lures] or [s for s in whole if s.decoys],
        "any": [scene for scene in whole if scene.name.isdigit()],
    }[kind]


def _pick(kind: str) -> Scene:
    return random.choice(_pool(kind))


def _log_uniform(low: float, high: float) -> float:
    return float(np.exp(uniform(np.log(low), np.log(high))))


def _cut(
    image: np.ndarray, at: tuple[float, float], scale: float, side: int, degrees: float
) -> tuple[np.ndarray, np.ndarray]:
    """A square around `at`, scaled and turned, and the matrix that maps points into it."""
    matrix = cv2.getRotationMatrix2D((float(at[0]), float(at[1])), degrees, float(scale))
    matrix[0] *= uniform(0.85, 1.15)
    matrix[:, 2] += side / 2 - matrix @ (*at, 1)
    times = 1 if scale > 0.75 else 2 if scale > 0.35 else 3
    large = cv2.warpAffine(image, matrix * times, (side * times,) * 2, borderMode=cv2.BORDER_REPLICATE)
    return cv2.resize(large, (side, side), interpolation=cv2.INTER_AREA), matrix


def _moved(box: Rect, matrix: np.ndarray) -> Rect:
    x, y = matrix @ (*centre(box), 1)
    w, h = np.hypot(*(matrix[:, :2] * box[2:]).T)
    return x - w / 2, y - h / 2, w, h


def _draw_player(image: np.ndarray, at: tuple[float, float], number_px: float) -> tuple[Rect, str]:
    blue, green, red = (random.choice((random.randint(0, 255), 20, 235)) for _ in range(3))
    figure = drawn.Figure(0, 0, 0, (blue, green, red), random_number())
    return drawn.draw_figure(
        image, at, number_px * 8, figure, uniform(0, 7), random.randrange(4)
    ), figure.number


def finder_sample() -> tuple[np.ndarray, np.ndarray]:
    """A window and, per cell and class: heat, loss weight, x and y offsets, log width and height."""
    kind = random.choices(("numbers", "shirts", "faces", "decoys", "lures", "any"), (33, 32, 6, 5, 14, 10))[0]
    scene, size = _pick(kind), _log_uniform(*NUMBER_PX)
    if kind == "shirts":
        x, y, height = random.choice(scene.blank_shirts)
    elif kind == "any":
        x, y, height = (
            uniform(0, scene.image.shape[1]),
            uniform(0, scene.image.shape[0]),
            size / uniform(0.4, 1.5),
        )
    else:
        boxes = [box for box, _ in scene.numbers] if kind == "numbers" else getattr(scene, kind)
        box = random.choice(boxes or scene.decoys)
        x, y, height = box[0] + uniform(0, box[2]), centre(box)[1], box[3] / (1.8 if kind == "faces" else 1)
    scale = min(size / height, 2.6)
    at = (x + uniform(-55, 55) / scale, y + uniform(-55, 55) / scale)
    image, matrix = _cut(scene.image, at, scale, WINDOW_PX, random.gauss(0, 20 if chance(0.2) else 6))
    if chance(0.4):
        image = np.ascontiguousarray(image[..., np.random.permutation(3)])
    numbers = [_moved(box, matrix) for box, _ in scene.numbers]
    decoys = [_moved(box, matrix) for box in (*scene.decoys, *scene.lures)]
    unsure = [
        _moved((x, y + 0.12 * h, w, 0.75 * h), matrix)
        for x, y, w, h in scene.people
        if scene.may_hide_numbers
    ]
    printed: list[Rect] = []
    for x, y, height in random.sample(scene.blank_shirts, len(scene.blank_shirts)):
        px, py = matrix @ (x, y, 1)
        tall = height * scale * (uniform(0.5, 0.8) if chance(0.2) else uniform(0.9, 1.2))
        crowded = any(
            np.hypot(*np.subtract(centre(box), (px, py))) < 1.3 * (tall + box[3]) for box in printed
        )
        if crowded or not (7 < tall < 90 and contains((8, 8, WINDOW_PX - 16, WINDOW_PX - 16), (px, py))):
            continue
        if kind == "shirts" or chance(0.25):
            is_number = chance(0.8)
            if placed := print_on(
                image,
                random_number() if is_number else random_word(3),
                (px, py),
                tall if is_number else tall * 0.5,
            ):
                printed.append(placed)
                (numbers if is_number else decoys).append(placed)
    spot = (uniform(20, WINDOW_PX - 20), uniform(20, WINDOW_PX - 20))
    faces = None if scene.faces is None else [_moved(box, matrix) for box in scene.faces]
    if kind == "any" and not numbers and chance(0.7):
        if chance(0.25):
            image = cv2.GaussianBlur(image, (0, 0), uniform(1, 6))
            numbers, unsure, faces = [_draw_player(image, spot, size)[0]], [], None
        elif placed := print_caption(image, spot, min(size, 36)):
            decoys.append(placed)
    targets = np.stack([_targets(numbers, NUMBER_PX, unsure, decoys), _targets(faces or [], FACE_PX, [], [])])
    if faces is None:
        targets[1, 1] = 0
    return spoil(image, 1.0 + min(1.5, size / 25)), targets.astype(np.float16)


def _targets(
    boxes: list[Rect], sizes_px: tuple[int, int], unsure: list[Rect], decoys: list[Rect]
) -> np.ndarray:
    target = np.zeros((6, CELLS, CELLS), np.float32)
    y, x = (np.mgrid[:CELLS, :CELLS] + 0.5) * CELL_PX
    target[1] = 1
    for weight, areas in ((0.12, unsure), (1.5, decoys)):
        for left, top, w, h in areas:
            target[1][(abs(x - left - w / 2) < w / 2 + 4) & (abs(y - top - h / 2) < h / 2 + 4)] = weight
    for box in boxes:
        (cx, cy), w, h = centre(box), max(box[2], 2), max(box[3], 2)
        reach_x, reach_y = abs(x - cx), abs(y - cy)
        target[1][(reach_x < max(0.35 * w, 14)) & (reach_y < max(0.35 * h, 14)) & (target[0] == 0)] = 0
        if sizes_px[0] * 0.9 < h < sizes_px[1] * 1.15 and contains(
            (w / 4, h / 4, WINDOW_PX - w / 2, WINDOW_PX - h / 2), (cx, cy)
        ):
            near = (reach_x <= 9.5) & (reach_y <= 9.5)
            target[:2, near] = 1
            target[2, near], target[3, near] = (cx - x[near]) / CELL_PX, (cy - y[near]) / CELL_PX
            target[4, near], target[5, near] = np.log(w / CELL_PX / 2), np.log(h / CELL_PX / 2)
    return target


def _jittered(image: np.ndarray, box: Rect, degrees: float) -> np.ndarray:
    side = crop_side(box[2], box[3]) * np.exp(random.gauss(0, 0.11))
    at = np.add(centre(box), np.random.normal(0, 0.045 * side, 2))
    return _cut(image, (at[0], at[1]), CROP_PX / side, CROP_PX, degrees)[0]


def _shirt_patch() -> np.ndarray:
    """96 pixels of real shirt, scaled so that a number would be 32 high, sometimes restriped."""
    scene = _pick("shirts")
    x, y, height = random.choice(scene.blank_shirts)
    patch = _cut(scene.image, (x, y), 32 / height * uniform(0.8, 1.5), 96, random.gauss(0, 8))[0]
    if chance(0.13):
        across = np.add.outer(np.arange(96) * random.gauss(0, 0.15), np.arange(96))
        stripes = np.sin(across / uniform(2.5, 7) + uniform(0, 6)) > uniform(-0.3, 0.7)
        stripes = stripes if chance(0.75) else stripes.T
        patch[stripes] = patch[stripes] * 0.45 + np.random.uniform(0, 140, 3)
    return patch


def digit_sample() -> tuple[np.ndarray, str]:
    """A crop and the number that it shows, or "" if it shows none that is whole."""
    kinds = {
        "printed": 42,
        "read": 17,
        "crops": 5,
        "drawn": 1,
        "word": 3,
        "caption": 2,
        "decoys": 4,
        "lures": 19,
        "any": 2,
        "hidden": 2,
        "half": 2,
    }
    kind = random.choices(list(kinds), list(kinds.values()))[0]
    text, turn, shrink = "", 0.0, 3.3
    box: Rect | None
    if kind in ("read", "crops"):
        scene = _pick(kind)
        box, text = random.choice([pair for pair in scene.numbers if pair[1] != UNREAD])
        image, turn, shrink = (
            scene.image,
            random.gauss(0, 12),
            min(3.0, max(1.0, box[3] / 10)) if box[3] > 22 and kind == "read" else 1.3,
        )
    elif kind in ("decoys", "lures"):
        scene = _pick(kind)
        x, y, w, h = random.choice(getattr(scene, kind) or scene.decoys)
        part = min(w, h * uniform(0.6, 1.4)) if w > 1.5 * h else w
        image, box, turn, shrink = scene.image, (x + uniform(0, w - part), y, part, h), random.gauss(0, 14), 2
    elif kind == "any":
        scene = _pick("any")
        x, y, w, h = random.choice(scene.people) if scene.people else (0, 0, *scene.image.shape[1::-1])
        size = max(8, h * uniform(0.05, 0.25))
        image, box, shrink = (
            scene.image,
            (x + uniform(0, w) - size / 2, y + uniform(0, h) - size / 2, size, size),
            2,
        )
        if any(contains(box, centre(number)) for number, _ in scene.numbers):
            box = None
    else:
        image = _shirt_patch()
        if kind == "drawn":
            box, text = _draw_player(image, (48, 48), 32)
        elif kind == "caption":
            box = print_caption(image, (48, 48), 24)
        elif kind == "word":
            word = random_word(2) if chance(0.75) else random.choice("ACEFHKMNPRUVWXY")
            box = print_on(image, word, (48, 48), 26) and (uniform(28, 40), 35, uniform(16, 32), 26)
        else:
            text = random_number() if kind == "printed" else str(random.randint(10, 99))
            box = print_on(image, text, (48, 48), 32)
            if box and kind == "half":
                box, text = (
                    (box[0] + random.choice((-0.15, 0.65)) * box[2], box[1], box[2] / 2, box[3] * 0.8),
                    "",
                )
            elif box and (kind == "hidden" or chance(0.12)):
                box, text = _cover(image, box, kind == "hidden"), "" if kind == "hidden" else text
    if not box:
        return digit_sample()
    crop = _jittered(image, box, turn)
    if chance(0.4) and kind != "printed":
        crop = np.ascontiguousarray(crop[..., np.random.permutation(3)])
    return spoil(255 - crop if chance(0.15) else crop, shrink), text


def _cover(image: np.ndarray, box: Rect, hide_a_digit: bool) -> Rect:
    """Put another player in front of one side: over most of a digit, or just up to its edge."""
    x, y, w, h = box
    depth = w * (uniform(0.33, 0.42) if hide_a_digit else uniform(-0.25, 0.06))
    across = np.add.outer((np.arange(96) - 48) * random.gauss(0, 0.12), np.arange(96))
    from_left = chance(0.5)
    covered = across < x + depth if from_left else across > x + w - depth
    image[covered] = _shirt_patch()[covered]
    return (x + depth * from_left, y, w - depth, h) if hide_a_digit else box

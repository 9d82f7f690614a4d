"""Training samples for the finder: real numbers and faces, numbers printed on real shirts, drawn ones."""

import random
from functools import cache

import cv2
import numpy as np

from edge.demo import scene as drawn
from edge.vision.finder import CELL_PX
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
from tools.train.shirts import Scene, centre, contains, scenes

WINDOW_PX = 160
NUMBER_PX = (9, 70)
FACE_PX = (18, 120)


@cache
def _pool(kind: str) -> list[Scene]:
    whole = [scene for scene in scenes() if scene.image.shape[0] > 110]
    return {
        "numbers": [scene for scene in whole if scene.numbers for _ in range(1 + scene.name.isdigit())],
        "shirts": [scene for scene in whole if scene.blank_shirts],
        "faces": [scene for scene in whole if scene.faces],
        "decoys": [scene for scene in whole if scene.decoys],
        "lures": [scene for scene in whole for _ in scene.lures] or [s for s in whole if s.decoys],
        "any": [scene for scene in whole if scene.name.isdigit()],
    }[kind]


def _pick(kind: str) -> Scene:
    return random.choice(_pool(kind))


def log_uniform(low: float, high: float) -> float:
    return float(np.exp(uniform(np.log(low), np.log(high))))


def cut(
    image: np.ndarray, at: tuple[float, float], scale: float, side: int, degrees: float
) -> tuple[np.ndarray, np.ndarray]:
    """A square around `at`, scaled and turned, and the matrix that maps points into it."""
    matrix = cv2.getRotationMatrix2D((float(at[0]), float(at[1])), degrees, float(scale))
    matrix[0] *= uniform(0.85, 1.15)
    matrix[:, 2] += side / 2 - matrix @ (*at, 1)
    times = 1 if scale > 0.75 else 2 if scale > 0.35 else 3
    large = cv2.warpAffine(image, matrix * times, (side * times,) * 2, borderMode=cv2.BORDER_REPLICATE)
    return cv2.resize(large, (side, side), interpolation=cv2.INTER_AREA), matrix


def moved(box: Rect, matrix: np.ndarray) -> Rect:
    x, y = matrix @ (*centre(box), 1)
    w, h = np.hypot(*(matrix[:, :2] * box[2:]).T)
    return x - w / 2, y - h / 2, w, h


def draw_player(image: np.ndarray, at: tuple[float, float], number_px: float) -> tuple[Rect, str]:
    blue, green, red = (random.choice((random.randint(0, 255), 20, 235)) for _ in range(3))
    figure = drawn.Figure(0, 0, 0, (blue, green, red), random_number())
    return drawn.draw_figure(
        image, at, number_px * 8, figure, uniform(0, 7), random.randrange(4)
    ), figure.number


def finder_sample() -> tuple[np.ndarray, np.ndarray]:
    """A window and, per cell and class: heat, loss weight, x and y offsets, log width and height."""
    kind = random.choices(("numbers", "shirts", "faces", "decoys", "lures", "any"), (33, 32, 6, 5, 14, 10))[0]
    scene, size = _pick(kind), log_uniform(*NUMBER_PX)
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
    image, matrix = cut(scene.image, at, scale, WINDOW_PX, random.gauss(0, 20 if chance(0.2) else 6))
    if chance(0.4):
        image = np.ascontiguousarray(image[..., np.random.permutation(3)])
    numbers = [moved(box, matrix) for box, _ in scene.numbers]
    decoys = [moved(box, matrix) for box in (*scene.decoys, *scene.lures)]
    unsure = [
        moved((x, y + 0.12 * h, w, 0.75 * h), matrix) for x, y, w, h in scene.people if scene.may_hide_numbers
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
    faces = None if scene.faces is None else [moved(box, matrix) for box in scene.faces]
    if kind == "any" and not numbers and chance(0.7):
        if chance(0.25):
            image = cv2.GaussianBlur(image, (0, 0), uniform(1, 6))
            numbers, unsure, faces = [draw_player(image, spot, size)[0]], [], None
        elif placed := print_caption(image, spot, min(size, 36)):
            decoys.append(placed)
    targets = np.stack(
        [cell_targets(numbers, NUMBER_PX, unsure, decoys), cell_targets(faces or [], FACE_PX, [], [])]
    )
    if faces is None:
        targets[1, 1] = 0
    return spoil(image, 1.0 + min(1.5, size / 25)), targets.astype(np.float16)


def cell_targets(
    boxes: list[Rect],
    sizes_px: tuple[int, int],
    unsure: list[Rect],
    decoys: list[Rect],
    side_px: int = WINDOW_PX,
) -> np.ndarray:
    cells = side_px // CELL_PX
    target = np.zeros((6, cells, cells), np.float32)
    y, x = (np.mgrid[:cells, :cells] + 0.5) * CELL_PX
    target[1] = 1
    for weight, areas in ((0.12, unsure), (1.5, decoys)):
        for left, top, w, h in areas:
            target[1][(abs(x - left - w / 2) < w / 2 + 4) & (abs(y - top - h / 2) < h / 2 + 4)] = weight
    for box in boxes:
        (cx, cy), w, h = centre(box), max(box[2], 2), max(box[3], 2)
        reach_x, reach_y = abs(x - cx), abs(y - cy)
        target[1][(reach_x < max(0.35 * w, 14)) & (reach_y < max(0.35 * h, 14)) & (target[0] == 0)] = 0
        if sizes_px[0] * 0.9 < h < sizes_px[1] * 1.15 and contains(
            (w / 4, h / 4, side_px - w / 2, side_px - h / 2), (cx, cy)
        ):
            near = (reach_x <= 9.5) & (reach_y <= 9.5)
            target[:2, near] = 1
            target[2, near], target[3, near] = (cx - x[near]) / CELL_PX, (cy - y[near]) / CELL_PX
            target[4, near], target[5, near] = np.log(w / CELL_PX / 2), np.log(h / CELL_PX / 2)
    return target

"""Training samples for the number reader: torsos for its finder, and crops for its digit model."""

import random
from functools import cache

import cv2
import numpy as np

from edge.vision.players.digits import CROP_PX, NO_TENS, crop_side
from edge.vision.players.numbers import TORSO_PX, torso_square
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
from tools.train.number_samples import cell_targets, cut, draw_player, log_uniform, moved
from tools.train.shirts import UNREAD, Scene, boxed_scenes, centre
from tools.train.torsos import torso_scenes

# Numbers are printed this high in the middle of a patch of this side, and kept with room to be jittered.
_PRINTED_PX, _PATCH_PX, _KEPT_PX = 32, 96, 72
_MIDDLE = (_PATCH_PX / 2, _PATCH_PX / 2)
# Below this height nobody can read a number.
_LEAST_PX = 7
_NO_NUMBER = -1
Example = tuple[Scene, Rect, str]


@cache
def _examples(kind: str) -> list[Example]:
    """One basketball match supplies many bodies and few numbers, so it is thinned."""
    worn = [scene for i, scene in enumerate(torso_scenes()) if scene.name != "court" or i % 2]
    if kind == "lures":
        return [
            (scene, box, "") for scene in worn for box in scene.lures * (1 if scene.name == "pitch" else 2)
        ]
    if kind == "shirts":
        return [
            (scene, (x - size / 2, y - size / 2, size, size), "")
            for scene in worn
            for x, y, size in scene.blank_shirts * (1 if scene.name == "pitch" else 2)
        ]
    scenes = {
        "worn": worn,
        "boxed": [scene for scene in boxed_scenes() if len(scene.image) > 110],
        "crops": [scene for scene in boxed_scenes() if len(scene.image) <= 110],
    }[kind]
    return [(scene, box, text) for scene in scenes for box, text in scene.numbers if text != UNREAD]


def _pick(kind: str) -> Example:
    return random.choice(_examples(kind))


def _tilt() -> float:
    return random.gauss(0, 24 if chance(0.18) else 7)


def _shuffle_colours(image: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(image[..., np.random.permutation(3)]) if chance(0.35) else image


def _stripe(image: np.ndarray, at: tuple[float, float], number_px: float) -> None:
    """Stripes or hoops on whatever has the colour of the cloth at `at`."""
    x, y = (int(np.clip(part, 0, len(image) - 1)) for part in at)
    is_cloth = cv2.absdiff(image, np.full_like(image, image[y, x])).max(2) < 55
    steps = np.arange(len(image))
    across = np.add.outer(steps * random.gauss(0, 0.15), steps)
    stripes = np.sin(across / number_px / uniform(0.06, 0.25) + uniform(0, 6)) > uniform(-0.3, 0.6)
    stripes = (stripes if chance(0.8) else stripes.T) & is_cloth
    colour = random.choice(((20, 20, 20), (235, 235, 235), np.random.uniform(0, 230, 3)))
    image[stripes] = image[stripes] * 0.2 + np.multiply(colour, 0.8)


def _print(image: np.ndarray, text: str, at: tuple[float, float], height_px: float) -> Rect | None:
    if is_striped := chance(0.15):
        _stripe(image, at, height_px)
    return print_on(image, text, at, height_px, wipe=not is_striped or chance(0.6))


def _drawn_scene() -> Example:
    image = cv2.resize(cv2.GaussianBlur(_pick("shirts")[0].image, (0, 0), uniform(1, 8)), (260, 300))
    box, text = draw_player(image, (130, 110), 30)
    return Scene("drawn", image, people=[(78, 35, 104, 250)], numbers=[(box, text)]), box, text


def _loose_body(scene: Scene, box: Rect) -> tuple[Rect, bool]:
    """The body as a detector might box it, and whether the picture ends below it."""
    x, y, w, h = scene.people[0]
    is_cut = y + h > len(scene.image) - 0.04 * h
    if chance(0.2) and box[1] - y < 0.45 * h:
        h, is_cut = min(h, box[1] - y + box[3] * uniform(0.9, 2.8)), True
    shift_x, shift_y, wider, taller = np.random.normal(0, 0.12 if chance(0.2) else 0.05, 4)
    across, down = w * np.exp(2 * wider), h * np.exp(taller)
    return (x + (w - across) / 2 + shift_x * w, y + shift_y * h * 0.7, across, down), is_cut


def torso_sample() -> tuple[np.ndarray, np.ndarray]:
    """A torso and, per cell: heat, loss weight, x and y offsets, log width and height."""
    kind = random.choices(("worn", "shirts", "lures", "boxed", "drawn"), (33, 40, 20, 5, 2))[0]
    scene, box, _ = _drawn_scene() if kind == "drawn" else _pick(kind)
    image = scene.image
    if kind == "boxed":
        side = box[3] * log_uniform(1.8, 8)
        at = np.add(centre(box), np.random.normal(0, 0.1 * side, 2))
    else:
        (x, y, w, h), is_cut = _loose_body(scene, box)
        top, side = torso_square(w, h, is_cut)
        at = np.array((x + w / 2, y + top + side / 2))
        if is_cut:
            image = image[: max(round(y + h), round(box[1] + 0.8 * box[3]), 1)]
        if chance(0.2):
            side, at = side / uniform(1, 2.2), (at + centre(box)) / 2
    scale = TORSO_PX / side
    image, matrix = cut(image, (at[0], at[1]), scale, TORSO_PX, _tilt())
    image = _shuffle_colours(image)
    numbers = [moved(each, matrix) for each, text in scene.numbers if text != UNREAD]
    unread = [moved(each, matrix) for each, text in scene.numbers if text == UNREAD]
    decoys = [moved(each, matrix) for each in set(scene.lures)]
    detail_px = box[3] * scale
    if kind == "shirts":
        place, is_number = centre(moved(box, matrix)), chance(0.85)
        detail_px *= uniform(0.45, 0.8) if chance(0.25) else uniform(0.9, 1.4)
        text, height_px = (random_number(), detail_px) if is_number else (random_word(3), detail_px / 2)
        if height_px > 6 and (placed := _print(image, text, place, min(height_px, 70))):
            (numbers if is_number else decoys).append(placed)
    elif kind == "lures":
        detail_px = max(detail_px, 16)
    targets = cell_targets(numbers, (_LEAST_PX, 70), [], decoys, TORSO_PX)
    targets[1] *= np.maximum(cell_targets([], (0, 0), unread, [], TORSO_PX)[1] == 1, targets[0])
    return spoil(image, float(np.clip(detail_px / (_LEAST_PX + 2), 1, 3))), targets.astype(np.float16)


def _patch(scene: Scene, box: Rect, looser: float = 1) -> tuple[np.ndarray, Rect]:
    scale = 1.75 * _PRINTED_PX / crop_side(box[2], box[3]) / looser
    image, matrix = cut(scene.image, centre(box), scale, _PATCH_PX, 0)
    return image, moved(box, matrix)


def _shirt_patch() -> np.ndarray:
    return _patch(*_pick("shirts")[:2], looser=uniform(0.85, 1.4))[0]


def _background() -> np.ndarray:
    """Grass, court or another player."""
    scene, box, _ = _pick("shirts")
    return _patch(scene, box if chance(0.35) else (uniform(0, 5), box[1], box[2], box[3]))[0]


def _turn_away(image: np.ndarray, box: Rect, hidden_px: float) -> tuple[np.ndarray, Rect]:
    """Lose so much of one side of the number: round the body, or behind somebody."""
    x, y, w, h = box
    if is_left := chance(0.5):
        image, x = cv2.flip(image, 1), _PATCH_PX - x - w
    radius = uniform(8, 22) if chance(0.65) else 0.01
    # Cloth more than about 70 degrees round the body cannot be seen.
    bend = x + w - hidden_px - 1.2 * radius
    rows, columns = np.mgrid[:_PATCH_PX, :_PATCH_PX].astype(np.float32)
    down = rows - _PATCH_PX / 2
    beyond = (
        (columns - bend + down * random.gauss(0, 0.1) + down**2 * uniform(-0.002, 0.003)) / radius
    ).clip(0, 1)
    source = columns + (np.arcsin(beyond) - beyond) * radius
    bent = cv2.remap(image, source.astype(np.float32), rows, cv2.INTER_LINEAR)
    bent = (bent * (1 - beyond**3 * uniform(0, 0.4))[..., None]).astype(np.uint8)
    image = np.where(beyond[..., None] < 1, bent, _background())
    w = max(min(w, bend + 0.9 * radius - x), 6)
    return (cv2.flip(image, 1), (_PATCH_PX - x - w, y, w, h)) if is_left else (image, (x, y, w, h))


def _spoil_number(image: np.ndarray, box: Rect, text: str) -> tuple[np.ndarray, Rect, str]:
    """Hide some or none of a number. What has lost a digit is no longer one."""
    x, y, w, h = box
    if chance(0.05):
        bottom = round(y + h * uniform(0.55, 1.1))
        image[bottom:] = image[min(bottom, _PATCH_PX - 1)]
        return image, (x, y, w, min(h, bottom - y + 3)), text
    if len(text) == 2 and chance(0.12):
        return *_turn_away(image, box, w * uniform(0.33, 0.58)), ""
    if chance(0.22):
        hidden_px = w * uniform(-0.3, 0.2) if len(text) == 2 else h * uniform(-0.7, -0.1)
        return *_turn_away(image, box, hidden_px), text
    return image, box, text


def _digit_scene(kind: str) -> tuple[np.ndarray, Rect | None, str, float]:
    """A patch, a box in it, the number there if any, and how many times it may be shrunk."""
    if kind in ("worn", "boxed", "crops", "lures", "drawn"):
        scene, found, text = _drawn_scene() if kind == "drawn" else _pick(kind)
        image, box = _patch(scene, found)
        is_sharp = found[3] > 20 and kind != "crops"
        return _shuffle_colours(image), box, text, 3.3 if is_sharp else 2
    image = _shirt_patch()
    if kind == "caption":
        return image, print_caption(image, _MIDDLE, 24), "", 3
    if kind == "word":
        word = random_word(2) if chance(0.75) else random.choice("ACEFHKMNPRUVWXY")
        return image, _print(image, word, _MIDDLE, 26) and (uniform(28, 40), 35, uniform(16, 32), 26), "", 3
    text = random_number()
    return image, _print(image, text, _MIDDLE, _PRINTED_PX), text, 3.6


def digit_sample() -> tuple[np.ndarray, np.ndarray]:
    """A crop with room around it; and its number's tens and units, and width and height in pixels."""
    kinds = {
        "printed": 46,
        "worn": 20,
        "boxed": 4,
        "crops": 4,
        "drawn": 1,
        "lures": 20,
        "word": 3,
        "caption": 2,
    }
    kind = random.choices(list(kinds), list(kinds.values()))[0]
    image, box, text, shrink = _digit_scene(kind)
    if not box:
        return digit_sample()
    if kind in ("printed", "worn"):
        image, box, text = _spoil_number(image, box, text)
    image, matrix = cut(image, centre(box), CROP_PX / crop_side(box[2], box[3]), _KEPT_PX, 0)
    digits = (int(text[0]) if len(text) == 2 else NO_TENS, int(text[-1])) if text else (_NO_NUMBER,) * 2
    label = np.array([*digits, *moved(box, matrix)[2:]], np.float32)
    return spoil(255 - image if chance(0.12) else image, shrink), label


def loose_crop(image: np.ndarray, label: np.ndarray) -> tuple[np.ndarray, tuple[float, ...]]:
    """What the model sees of a `digit_sample` through an ill-placed box.

    Also how legible that is (0.5: do not judge), and the shift and log zoom that would mend the box.
    """
    is_wild = chance(0.14)
    log_zoom = uniform(-0.5, 0.6) if is_wild else random.gauss(0, 0.11)
    shift_x, shift_y = random.gauss(0, 0.18 if is_wild else 0.05), random.gauss(0, 0.11 if is_wild else 0.05)
    zoom, middle = np.exp(log_zoom), (_KEPT_PX - 1) / 2
    matrix = cv2.getRotationMatrix2D((middle, middle), _tilt(), zoom)
    matrix[:, 2] += (CROP_PX - _KEPT_PX) / 2 + np.multiply((shift_x, shift_y), CROP_PX)
    crop = cv2.warpAffine(image, matrix, (CROP_PX, CROP_PX), borderMode=cv2.BORDER_REPLICATE)
    width, height = label[2:] * zoom / CROP_PX
    outside = max((abs(shift_x) + width / 2 - 0.5) / width, (abs(shift_y) + height / 2 - 0.5) / height)
    legible = 0.0 if label[0] == _NO_NUMBER or outside > 0.25 else 1.0 if outside < 0.05 else 0.5
    return crop, (legible, shift_x, shift_y, log_zoom)

"""Puts drawn boards on real pictures, spoils them as a broadcast does, and cuts examples from them."""

import math
from random import choice, gauss, randint, randrange, uniform

import cv2
import numpy as np

from edge.vision.scoreboard.strips import (
    ALPHABET,
    CELL_PX,
    FARTHEST_EDGE_PX,
    LONGEST_STRIP_PX,
    PADDING,
    STRIP_HEIGHT_PX,
    Rect,
    Role,
    cut_strip,
)
from tools.train.board_designs import draw_graphic
from tools.train.board_tiles import DrawnWord, Tile, chance, photo_patch

CROP_WIDTH_PX, CROP_HEIGHT_PX = 256, 56
IGNORED = -1


def draw_scene(unit_px: float, width_px: float, height_px: float) -> tuple[np.ndarray, list[DrawnWord]]:
    """A picture of at least this size with one graphic in it."""
    board = draw_graphic(unit_px)
    scene = Tile(max(round(width_px), board.width + 24), max(round(height_px * 1.2), board.height + 24))
    room_x, room_y = scene.width - board.width, scene.height - board.height
    scene.put(board, randint(8, room_x - 8), randint(8, room_y - 8))
    canvas = photo_patch(scene.width, scene.height, max(0.8, unit_px / uniform(6, 14))).astype(np.float32)
    scene.paint(canvas)
    return _spoil(canvas, unit_px), scene.words


def _spoil(canvas: np.ndarray, unit_px: float) -> np.ndarray:
    if chance(0.75):
        canvas = cv2.GaussianBlur(canvas, (5, 5), uniform(0.3, 0.3 + unit_px / 17))
    if chance(0.25):
        amount = uniform(0.3, 1.2)
        canvas = cv2.addWeighted(canvas, 1 + amount, cv2.GaussianBlur(canvas, (5, 5), 1.2), -amount, 0)
    picture = cv2.addWeighted(canvas, uniform(0.7, 1.1), canvas, 0, uniform(-10, 25), dtype=cv2.CV_8U)
    if chance(0.85):
        quality = randint(25 if unit_px < 9 else 12, 85)
        coded = cv2.imencode(".jpg", picture, (cv2.IMWRITE_JPEG_QUALITY, quality))[1]
        return np.asarray(cv2.imdecode(coded, cv2.IMREAD_GRAYSCALE))
    return picture


def finder_targets(words: list[DrawnWord]) -> np.ndarray:
    """For each cell: whether it is the core of a word, that word's role, and how far its four edges are."""
    rows, columns = CROP_HEIGHT_PX // CELL_PX, CROP_WIDTH_PX // CELL_PX
    targets = np.zeros((6, rows, columns), np.float16)
    for word in words:
        left, top, right, bottom = word.rect
        height = bottom - top
        across, down = _core(left, right, 0.2 * height, columns), _core(top, bottom, 0.25 * height, rows)
        if word.role is None or not len(across) or not len(down):
            continue
        x, y = (across + 0.5) * CELL_PX, (down[:, None] + 0.5) * CELL_PX
        area = targets[:, down[0] : down[-1] + 1, across[0] : across[-1] + 1]
        is_cut = top < -1 or bottom > CROP_HEIGHT_PX + 1
        area[0], area[1] = IGNORED if height < 4 or is_cut else 1, word.role
        area[2], area[3], area[4], area[5] = x - left, y - top, right - x, bottom - y
    np.minimum(targets, FARTHEST_EDGE_PX, out=targets)
    return targets


def _core(start: float, end: float, margin: float, count: int) -> np.ndarray:
    first, last = math.ceil((start + margin) / CELL_PX - 0.5), math.floor((end - margin) / CELL_PX - 0.5)
    if last < first:
        first = last = math.floor((start + end) / 2 / CELL_PX)
    return np.arange(max(first, 0), min(last + 1, count))


def _crop(picture: np.ndarray, words: list[DrawnWord]) -> tuple[np.ndarray, np.ndarray]:
    anchor = choice([word for word in words if word.role == Role.SCORE] or words).rect
    left = round(
        min(max(anchor[0] - uniform(0.15, 0.85) * CROP_WIDTH_PX, 0), picture.shape[1] - CROP_WIDTH_PX)
    )
    top = round(
        min(max(anchor[1] - uniform(0.1, 0.6) * CROP_HEIGHT_PX, 0), picture.shape[0] - CROP_HEIGHT_PX)
    )
    moved = [_moved(word, 1, 1, -left, -top) for word in words]
    return picture[top : top + CROP_HEIGHT_PX, left : left + CROP_WIDTH_PX], finder_targets(moved)


def _in_the_scene(crop: np.ndarray) -> np.ndarray:
    """A board that the camera sees is askew, and is no broadcaster's."""
    slope = choice((-1, 1)) * uniform(0.06, 0.25)
    skew = np.array([[1, uniform(-0.1, 0.1), 0], [slope, 1, -slope * CROP_WIDTH_PX / 2]])
    return cv2.warpAffine(crop, skew, crop.shape[::-1], borderMode=cv2.BORDER_REFLECT)


def _moved(word: DrawnWord, scale_x: float, scale_y: float, x: float = 0, y: float = 0) -> DrawnWord:
    left, top, right, bottom = word.rect
    rect = left * scale_x + x, top * scale_y + y, right * scale_x + x, bottom * scale_y + y
    return DrawnWord(rect, word.text, word.role)


def _joined_scores(words: list[DrawnWord]) -> list[DrawnWord]:
    """The finder may take `2-1` for one word."""
    if not any(word.text == "-" for word in words) or not chance(0.3):
        return []
    home, away = (word for word in words if word.role == Role.SCORE)
    return [DrawnWord((*home.rect[:2], *away.rect[2:]), f"{home.text}-{away.text}", Role.SCORE)]


def _jittered(rect: Rect) -> Rect:
    left, top, right, bottom = rect
    error = (bottom - top) * 0.06
    return (
        left + gauss(0, 1.4 * error),
        top + gauss(0, error),
        right + gauss(0, 1.4 * error),
        bottom + gauss(0, error),
    )


class Examples:
    """The latest examples for both networks. Drawing goes on through training, so few are seen often."""

    def __init__(self, kept: int = 6000) -> None:
        self._kept = kept
        self.crops: list[tuple[np.ndarray, np.ndarray]] = []
        self._words: list[tuple[np.ndarray, DrawnWord]] = []

    def draw(self) -> None:
        is_coarse = chance(0.33)
        seen_px = uniform(4.2, 8) if is_coarse else uniform(8, 14)
        unit_px = uniform(6, 13) if is_coarse else uniform(6, 19)
        scale = seen_px / unit_px
        picture, words = draw_scene(unit_px, CROP_WIDTH_PX / scale + 2, CROP_HEIGHT_PX / scale + 2)
        size = round(picture.shape[1] * scale), round(picture.shape[0] * scale)
        seen = cv2.resize(picture, size, interpolation=cv2.INTER_AREA if scale < 0.8 else cv2.INTER_LINEAR)
        moved = [_moved(word, size[0] / picture.shape[1], size[1] / picture.shape[0]) for word in words]
        for _ in range(1 if size[0] < 1.3 * CROP_WIDTH_PX else 2):
            self._keep_crop(*_crop(seen, moved))
        if chance(0.08):
            self._keep_crop(_in_the_scene(_crop(seen, moved)[0]), finder_targets([]))
        if chance(0.25):
            self._keep_crop(photo_patch(CROP_WIDTH_PX, CROP_HEIGHT_PX, uniform(0.7, 1.5)), finder_targets([]))
        for word in words + _joined_scores(words):
            self._keep_word(picture, word)
        del self.crops[: -self._kept], self._words[: -4 * self._kept]

    def _keep_crop(self, crop: np.ndarray, targets: np.ndarray) -> None:
        self.crops.append((crop.copy(), targets))

    def _keep_word(self, picture: np.ndarray, word: DrawnWord) -> None:
        left, top, right, bottom = word.rect
        is_legible = bottom - top >= 5.2 and right - left < 13 * (bottom - top)
        if (
            is_legible
            and word.text not in "-:"
            and (word.role or chance(0.45 if len(word.text) < 9 else 0.12))
        ):
            self._words.append(self._cut_out(picture, word))

    @staticmethod
    def _cut_out(picture: np.ndarray, word: DrawnWord) -> tuple[np.ndarray, DrawnWord]:
        left, top, right, bottom = word.rect
        margin = 0.7 * (bottom - top)
        x, y = max(0, int(left - margin)), max(0, int(top - margin))
        return picture[y : int(bottom + margin), x : int(right + margin)].copy(), _moved(word, 1, 1, -x, -y)

    def line(self) -> tuple[np.ndarray, list[int]]:
        """As many words as fit one strip, and their characters."""
        line, text, x = np.full((STRIP_HEIGHT_PX, LONGEST_STRIP_PX), PADDING, np.uint8), "", 0
        for _ in range(10):
            picture, word = self._words[randrange(len(self._words))]
            strip = cut_strip(picture, _jittered(word.rect), uniform(0.85, 1.15))
            if x + strip.shape[1] <= LONGEST_STRIP_PX:
                line[:, x : x + strip.shape[1]] = strip
                text, x = text + word.text, x + strip.shape[1] + randint(8, 11)
            if x > LONGEST_STRIP_PX - 20:
                break
        return line, [ALPHABET.index(character) for character in text]

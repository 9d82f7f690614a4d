"""Prints numbers and words onto cloth in real pictures, and spoils pictures as a broadcast does."""

import pickle
import random
import string
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from tools.corpus import cached

FONTS = Path("/usr/share/fonts")
GLYPH_PX = 48
Rect = tuple[float, float, float, float]
Font = dict[str, np.ndarray]
uniform = random.uniform


def chance(probability: float) -> bool:
    return random.random() < probability


def _load_font(path: Path) -> Font | None:
    from PIL import Image, ImageDraw, ImageFont

    face, font, heights = ImageFont.truetype(path, 72), {}, []
    for character in string.digits + string.ascii_letters + ":-":
        page = Image.new("L", (200, 160))
        ImageDraw.Draw(page).text((40, 120), character, 255, face, anchor="ls")
        font[character] = np.array(page)
        if not font[character].any():
            return None
        heights.append(cv2.boundingRect(font[character])[3])
    _, top, _, height = cv2.boundingRect(font["8"])
    if max(heights[:10]) > 1.15 * min(heights[:10]):
        return None
    for character, glyph in font.items():
        left, _, width, _ = cv2.boundingRect(glyph)
        size = (max(2, round(width * GLYPH_PX / height)), GLYPH_PX)
        font[character] = cv2.resize(
            glyph[top : top + height, left : left + width], size, interpolation=cv2.INTER_AREA
        )
    return font


@cache
def fonts() -> list[Font]:
    """The system's fonts whose digits are solid and look like digits, plus blocky shirt faces."""
    store = cached("fonts.pickle")
    if not store.exists():
        paths = sorted(path for path in FONTS.rglob("*.[ot]tf") if "Emoji" not in path.name)
        loaded = [(path.parent, font) for path in paths if (font := _load_font(path))]
        shapes = np.array(
            [
                [cv2.resize(f[d], (12, 16), interpolation=cv2.INTER_AREA).ravel() for d in string.digits]
                for _, f in loaded
            ],
            float,
        )
        weight = shapes[:, 8].mean(1) / 255
        shapes -= shapes.mean(2, keepdims=True)
        shapes /= np.linalg.norm(shapes, axis=2, keepdims=True) + 1e-6
        right = (np.einsum("fdp,ep->fde", shapes, shapes.mean(0)).argmax(2) == range(10)).sum(1)
        families: dict[Path, list[Font]] = {}
        for (family, font), keep in zip(
            loaded, (right >= 9) & (weight > 0.36) & (weight < 0.85), strict=True
        ):
            if keep:
                families.setdefault(family, []).append(font)
        kept = [
            f
            for group in families.values()
            for f in random.sample(group, min(len(group), 30 if len(group) > 60 else 8))
        ]
        store.write_bytes(pickle.dumps(kept))
    plain: list[Font] = pickle.loads(store.read_bytes())
    return plain + [{**random.choice(plain), **_block_digits()} for _ in range(len(plain) // 2)]


def _block_digits() -> Font:
    """Digits of straight strokes with cut or round corners, as on many shirts and few computers."""
    cut, waist, hook = uniform(0.02, 0.28), uniform(0.42, 0.54), uniform(0, 0.24)
    c, v, m = cut, cut * 0.55, waist
    upper_right = [(0, v + hook * 0.7), (0, v), (c, 0), (1 - c, 0), (1, v)]
    lower = [(1 - c, m), (1, m + v), (1, 1 - v), (1 - c, 1), (c, 1), (0, 1 - v), (0, 1 - v - hook * 0.7)]

    def ring(top: float, bottom: float) -> list[tuple[float, float]]:
        side = [(1 - c, top), (1, top + v), (1, bottom - v), (1 - c, bottom)]
        return [*side, *[(1 - x, y) for x, y in side[::-1]], side[0]]

    six = [[(1, v + hook * 0.5), (1, v), (1 - c, 0), (c, 0), (0, v), (0, 0.8)], ring(m, 1)]
    slanted = [(1, m - v), (0, 0.85)] if chance(0.5) else [(1, m - v), (1 - c, m), (c, m), (0, m + v)]
    strokes = {
        "0": [ring(0, 1)],
        "1": [[(uniform(0.05, 0.5), uniform(0, 0.18)), (0.5, 0), (0.5, 1)]]
        + [[(0.1, 1), (0.9, 1)]] * chance(0.35),
        "2": [[*upper_right, *slanted, (0, 1), (1, 1), (1, 1 - hook * 0.5)]],
        "3": [[*upper_right, (1, m - v), (1 - c, m), (0.35, m)], lower],
        "4": [[(0.78, 1), (0.78, 0), (0.68, 0), (0, 0.68), (1.05, 0.68)]]
        if chance(0.6)
        else [[(0.2, 0), (0, 0.66), (1.05, 0.66)], [(0.8, uniform(0, 0.35)), (0.8, 1)]],
        "5": [[(0.95, 0), (0, 0), (0, m), *lower]],
        "6": six,
        "7": [[(0, hook * 0.7), (0, 0), (1, 0), (1, v), (uniform(0.25, 0.55), 1)]],
        "8": [ring(0, m), ring(m, 1)],
        "9": [[(1 - x, 1 - y) for x, y in stroke] for stroke in six],
    }
    width, pen, font = (
        uniform(30, 58),
        np.ones((random.randint(12, 20), random.randint(13, 22)), np.uint8),
        {},
    )
    for digit, lines in strokes.items():
        page = np.zeros((150, 120), np.uint8)
        cv2.polylines(
            page, [(np.array(line) * (width, 90) + 25).astype(np.int32) for line in lines], False, 255, 2
        )
        ink = cv2.dilate(page, pen)
        x, y, w, h = cv2.boundingRect(ink)
        font[digit] = cv2.resize(
            ink[y : y + h, x : x + w], (w * GLYPH_PX // h, GLYPH_PX), interpolation=cv2.INTER_AREA
        )
    return font


def random_number() -> str:
    if chance(0.36):
        return random.choice(string.digits)
    return random.choice("1111122223344567890"[: 19 if chance(0.3) else 18]) + random.choice(string.digits)


def random_word(shortest: int = 2) -> str:
    word = "".join(random.choices(string.ascii_uppercase + "AEIOSBOIZG", k=random.randint(shortest, 9)))
    return word.capitalize() if chance(0.3) else word


def typeset(text: str, font: Font) -> np.ndarray:
    gap = np.zeros((GLYPH_PX, random.randint(2, 10)), np.uint8)
    return np.hstack([part for character in text for part in (gap, font[character])][1:])


def _waves(height: int, width: int, cells: int) -> np.ndarray:
    coarse = np.random.randn(cells, cells).astype(np.float32)
    return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)


def _ink_for(cloth: np.ndarray) -> np.ndarray:
    contrast = random.choice((45, 75, 95))
    while True:
        ink = random.choice([(245, 245, 245), (235, 235, 235), (20, 20, 20), None, None, (50, 200, 235)])
        colour = np.random.uniform(0, 255, 3) if ink is None else ink + np.random.uniform(-20, 10, 3)
        if abs((colour - cloth) @ (0.11, 0.59, 0.3)) > contrast and np.abs(colour - cloth).max() > 70:
            return colour.astype(np.float32)


def print_on(
    image: np.ndarray,
    text: str,
    centre: tuple[float, float],
    height_px: float,
    cloth: bool = True,
    wipe: bool = True,
) -> Rect | None:
    """Print `text` around `centre`, folded and shaded if on cloth. Returns its box if it fits.

    With `wipe`, a busy pattern under the text is faded first.
    """
    font = random.choice(fonts())
    line = typeset(text, font)
    pad = 34
    sheet = np.zeros((GLYPH_PX + 2 * pad, line.shape[1] + 2 * pad, 3), np.uint8)
    sheet[pad:-pad, pad:-pad, 0] = line
    if line.mean() < uniform(95, 135):
        sheet = cv2.dilate(sheet, np.ones((random.randint(2, 4), random.randint(3, 5)), np.uint8))
    if cloth and chance(0.5):
        name = cv2.resize(
            typeset(random_word(4), font),
            (sheet.shape[1] - random.randint(16, 50), 11),
            interpolation=cv2.INTER_AREA,
        )
        top, left = random.choice((14, 17, 10, 88)), (sheet.shape[1] - name.shape[1]) // 2
        sheet[top : top + 11, left : left + name.shape[1], 2] = name
    ink_mask = np.ascontiguousarray(sheet[..., 0])
    if chance(0.35):
        sheet[..., 1] = cv2.dilate(ink_mask, np.ones((random.choice((3, 5)),) * 2, np.uint8))
    if chance(0.04):
        sheet[..., 0] = ink_mask - cv2.erode(ink_mask, np.ones((random.choice((5, 7)),) * 2, np.uint8))
    scale = height_px / GLYPH_PX
    squeeze = uniform(0.5, 1.1) if cloth else uniform(0.7, 1.1)
    reach_x, reach_y = int(sheet.shape[1] * scale * 0.55) + 2, int(sheet.shape[0] * scale * 0.55) + 2
    x0, y0 = max(0, int(centre[0]) - reach_x), max(0, int(centre[1]) - reach_y)
    area = image[y0 : max(0, int(centre[1]) + reach_y), x0 : max(0, int(centre[0]) + reach_x)]
    rows, columns = area.shape[:2]
    if min(rows, columns) < 4:
        return None
    x = (np.arange(columns, dtype=np.float32) + x0 - np.float32(centre[0]))[None] / np.float32(scale)
    y = (np.arange(rows, dtype=np.float32) + y0 - np.float32(centre[1]))[:, None] / np.float32(scale)
    angle = random.gauss(0, 0.42 if chance(0.25) else 0.15) * cloth
    cos, sin = float(np.cos(angle)), float(np.sin(angle))
    u, v = (x * cos + y * sin) / squeeze, y * cos - x * sin
    if cloth:
        fold = uniform(0.3, 2.6)
        u, v = (
            u * (1 + u * uniform(-0.005, 0.005)) + v * random.gauss(0, 0.1) + _waves(rows, columns, 7) * fold,
            v * (1 + u * uniform(-0.003, 0.003))
            + u * random.gauss(0, 0.12)
            + _waves(rows, columns, 5) * fold * 0.7,
        )
    if scale < 0.7:
        sheet = cv2.blur(sheet, (round(1 / scale),) * 2)
    layers = cv2.remap(sheet, u + sheet.shape[1] / 2, v + sheet.shape[0] / 2, cv2.INTER_LINEAR)
    left, top, width, height = cv2.boundingRect((layers[..., 0] > 90).astype(np.uint8))
    if height < 0.55 * height_px:
        return None
    under = area[top : top + height, left : left + width]
    base = np.array(cv2.mean(under)[:3], np.float32)
    alpha, canvas = layers.astype(np.float32) / 255, area.astype(np.float32)
    if wipe and cv2.meanStdDev(under)[1].max() > 32:
        panel = cv2.blur(
            cv2.dilate(alpha[..., 0], np.ones((int(height_px * 0.4) + 1,) * 2)),
            (int(height_px * 0.3) + 1,) * 2,
        )
        canvas += (base - canvas) * (panel * uniform(0.6, 1))[..., None]
    light = ((cv2.transform(canvas, np.ones((1, 3))) + 120) / (base.sum() + 120)).clip(0.7, 1.15) + _waves(
        rows, columns, 8
    ) * uniform(0, 0.1) * cloth
    ink = _ink_for(base)
    for layer, colour in ((1, np.random.uniform(0, 255, 3).astype(np.float32)), (0, ink), (2, ink)):
        cover = np.ascontiguousarray(alpha[..., layer])
        if cover.any():
            canvas = cv2.blendLinear(cv2.merge([light * part for part in colour]), canvas, cover, 1 - cover)
    area[:] = canvas.clip(0, 255)
    return x0 + left, y0 + top, width, height


def print_caption(image: np.ndarray, centre: tuple[float, float], height_px: float) -> Rect | None:
    """A score bug, clock, board or name card with a number in it. Returns the number's box."""
    x, y = centre
    half = height_px * uniform(0.7, 1.1)
    spans = (uniform(2, 9) * height_px, uniform(0.9, 1.4) * height_px)
    for span in spans[: random.randint(1, 2)]:
        colour = (np.random.uniform(0, 255, 3) * random.choice((0.2, 1, 1))).tolist()
        cv2.rectangle(image, (int(x - span), int(y - half)), (int(x + span), int(y + half)), colour, -1)
    for side in random.sample((-1, 1), random.randint(1, 2)):
        word = random.choice((random_word()[:4], "-" + random_number(), ":" + random_number()))
        print_on(
            image,
            word,
            (x + side * height_px * (1 + 0.42 * len(word)), y),
            height_px * uniform(0.7, 1),
            cloth=False,
        )
    return print_on(image, random_number(), centre, height_px, cloth=False)


def _shrunk(image: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """A lens mixes light, not levels, so white ink spreads and dark ink thins."""
    gamma = random.choice((1, 1.6, 2.2))
    light = cv2.LUT(image, np.linspace(0, 1, 256, dtype=np.float32) ** gamma)
    small = cv2.resize(light, size, interpolation=cv2.INTER_AREA)
    if chance(0.4):
        small = cv2.GaussianBlur(small, (3, 3), uniform(0.35, 0.7))
    return cv2.convertScaleAbs(small ** (1 / gamma), alpha=255)


def spoil(image: np.ndarray, worst_shrink: float = 2.0) -> np.ndarray:
    """Change the light, blur, shrink and compress a BGR picture; returns it as YCrCb."""
    height, width = image.shape[:2]
    if chance(0.35):
        length = random.randint(2, max(2, round(worst_shrink * 2.2)))
        streak = np.zeros((2 * length + 1,) * 2, np.float32)
        cv2.line(
            streak, (length // 2, length + random.randint(-length, length) // 3), (length * 3 // 2, length), 1
        )
        image = cv2.filter2D(image, -1, streak / streak.sum())
    shrink = uniform(1, worst_shrink) if chance(0.75) else 1
    small = _shrunk(image, (round(width / shrink), round(height / shrink)))
    if chance(0.3):
        soft = cv2.GaussianBlur(small, (0, 0), uniform(0.7, 2))
        small = cv2.addWeighted(small, 1 + (sharpening := uniform(0.3, 1.5)), soft, -sharpening, 0)
    gains = np.random.uniform(0.92, 1.08, 3) * uniform(0.72, 1.2)
    small = cv2.transform(small, np.column_stack([np.diag(gains), np.full(3, uniform(-15, 30))]))
    if chance(0.6):
        small = np.asarray(
            cv2.imdecode(
                cv2.imencode(".jpg", small, (cv2.IMWRITE_JPEG_QUALITY, random.randint(30, 92)))[1], 1
            )
        )
    return cv2.cvtColor(cv2.resize(small, (width, height)), cv2.COLOR_BGR2YCrCb)

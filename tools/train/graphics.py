"""Synthetic broadcast graphics: title cards, tables and the logos that wipe between shots."""

import random

import cv2
import numpy as np

from tools.train.lettering import chance, print_on, random_number, random_word, uniform


def _colour() -> np.ndarray:
    grey = uniform(0, 255)
    return np.asarray(grey + (np.random.uniform(0, 255, 3) - grey) * uniform(0.1, 1), np.float32)


def _sheen(height: int, width: int, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    cells = random.randint(2, 5)
    blend = cv2.resize(
        np.random.rand(cells, cells).astype(np.float32), (width, height), interpolation=cv2.INTER_CUBIC
    )
    return np.asarray((first + (second - first) * blend[..., None]).clip(0, 255), np.uint8)


def emblem(height: int, width: int) -> np.ndarray:
    """Shiny shapes, rings and stars in two or three colours, with some lettering."""
    palette = [_colour() * uniform(0.2, 1), _colour(), np.full(3, uniform(150, 255), np.float32)]
    image = _sheen(height, width, palette[0], palette[0] * 0.4 + palette[1] * uniform(0, 0.6))
    middle = np.array((width, height)) * np.random.uniform(0.35, 0.65, 2)
    for _ in range(random.randint(1, 9)):
        mask = np.zeros((height, width), np.uint8)
        radius = height * uniform(0.12, 0.65)
        at = middle + np.random.normal(0, height * random.choice((0, 0.3)), 2)
        if chance(0.45):
            axes = (int(radius), int(radius * random.choice((1, uniform(0.3, 1)))))
            cv2.ellipse(
                mask, at.astype(int).tolist(), axes, uniform(0, 180), 0, 360, 255, random.choice((-1, 2, 6))
            )
        else:
            corners = random.choice((3, 4, 5, 6, 10, 10))
            turn = np.linspace(0, 2 * np.pi, corners, endpoint=False) + uniform(0, 6)
            reach = (
                radius
                * np.where(np.arange(corners) % 2 * (corners == 10), 0.45, 1)
                * random.choice((1, 1, 3))
            )
            cv2.fillPoly(
                mask,
                [(at + np.column_stack([np.cos(turn), np.sin(turn)]) * reach[:, None]).astype(np.int32)],
                255,
            )
        cv2.copyTo(_sheen(height, width, *random.sample(palette, 2)), mask, image)
    if chance(0.5):
        print_on(image, random_word(), (middle[0], middle[1]), height * uniform(0.08, 0.3), cloth=False)
    if chance(0.4):
        glow = np.zeros_like(image)
        cv2.circle(
            glow, (random.randrange(width), random.randrange(height)), height // 7, (255, 240, 220), -1
        )
        image = cv2.add(image, cv2.blur(glow, (height // 4,) * 2))
    return image


def _ball(height: int, width: int) -> np.ndarray:
    """Shiny panels, as on the giant balls and trophies that sweep across before a replay."""
    seeds = np.random.uniform(0, (height, width), (random.randint(3, 16), 2))
    y, x = np.mgrid[:height, :width]
    panels = np.hypot(y[..., None] - seeds[:, 0], x[..., None] - seeds[:, 1]).argmin(2)
    tint = _colour() if chance(0.7) else np.full(3, 90, np.float32)
    dark, light = (
        _sheen(height, width, tint * low + lift, tint * 0.8 + lift) for low, lift in ((0.1, 0), (0.3, 150))
    )
    image = np.where((np.random.rand(len(seeds)) < 0.4)[panels, None], light, dark)
    image[cv2.Canny(panels.astype(np.uint8), 0, 0) > 0] = random.choice((20, 230))
    return image


def card(backdrop: np.ndarray) -> np.ndarray:
    """A full-screen graphic the size of `backdrop`, which may show round its edges."""
    height, width = backdrop.shape[:2]
    image = emblem(height, width) if chance(0.7) else _ball(height, width)
    if chance(0.25):
        image = backdrop // random.choice((1, 2, 4)) if chance(0.6) else image
        inset, rows = int(width * uniform(0.04, 0.18)), random.randint(3, 9)
        panel = image[height // 10 : -height // 10, inset:-inset]
        tall, wide = panel.shape[:2]
        panel[:] = _sheen(tall, wide, _colour() * 0.5, _colour() * 0.5) if chance(0.7) else _colour()
        for y in np.linspace(0.2, 0.8, rows) * height:
            print_on(image, random_word(5), (width * 0.4, y), height * 0.36 / rows + 2, cloth=False)
            print_on(image, random_number(), (width * 0.72, y), height * 0.36 / rows + 2, cloth=False)
    elif chance(0.55):
        outside = np.full((height, width), 255, np.uint8)
        cv2.circle(
            outside, (int(width * uniform(0.3, 0.7)), height // 2), int(height * uniform(0.55, 1)), 0, -1
        )
        cv2.copyTo(backdrop, outside, image)
    return image


def crest_wipe(backdrop: np.ndarray, crest: np.ndarray) -> np.ndarray:
    """A BGRA crest, large and tilted, over a shiny card or over the darkened play."""
    height, width = backdrop.shape[:2]
    is_over_play = chance(0.3)
    if is_over_play:
        image = cv2.convertScaleAbs(backdrop, alpha=uniform(0.3, 1))
    else:
        image = emblem(height, width) if chance(0.4) else _sheen(height, width, _colour() * 0.4, _colour())
    middle = np.array(crest.shape[1::-1]) / 2
    scale = height / crest.shape[0] * (uniform(1, 2.2) if is_over_play else uniform(0.4, 1.6))
    move = cv2.getRotationMatrix2D(middle.tolist(), np.random.normal(0, 8), scale)
    move[:, 2] += np.array((width, height)) * np.random.uniform(0.4, 0.6, 2) - middle
    placed = cv2.warpAffine(crest, move, (width, height))
    ink, cover = np.ascontiguousarray(placed[..., :3]), placed[..., 3].astype(np.float32) / 255
    if chance(0.4):
        metal = _sheen(height, width, np.full(3, 255, np.float32), _colour())
        ink = cv2.multiply(cv2.cvtColor(ink[..., 1], cv2.COLOR_GRAY2BGR), metal, scale=1 / 230)
    return cv2.blendLinear(ink, image, cover, 1 - cover)

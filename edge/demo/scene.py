"""Draws a televised football match: a pitch, stands, players with numbered shirts and a scoreboard."""

import math
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

Bgr = tuple[int, int, int]
WIDTH, HEIGHT = 960, 540
_SKINS: tuple[Bgr, ...] = ((150, 180, 225), (95, 130, 185), (55, 80, 120), (125, 160, 210))
# How far down the picture the stands reach, and how blurred they are, for each framing.
_STANDS = {"long": (0.2, 0.7), "medium": (0.36, 2.0), "closeup": (0.6, 6.0), "outfield": (1.0, 1.2)}
_FAN_PX = {"long": 2, "medium": 5, "closeup": 14, "outfield": 11}
_PAN_PX = 480


@dataclass(frozen=True)
class Figure:
    """A player seen from behind. Position (of the chest) and height are fractions of the picture."""

    x: float
    y: float
    height: float
    shirt: Bgr
    number: str = ""


@dataclass(frozen=True)
class Shot:
    view: str
    seconds: float
    figures: tuple[Figure, ...] = ()
    seed: int = 0


def draw_shot(shot: Shot, t: float) -> np.ndarray:
    """The BGR picture `t` seconds into a shot."""
    if shot.view == "graphic":
        return _draw_title(shot.seed, t)
    left = round(_PAN_PX / 2 * (1 + math.sin(shot.seed + t * 0.3)))
    picture = _backdrop(shot.view, shot.seed)[:, left : left + WIDTH].copy()
    for index, figure in enumerate(sorted(shot.figures, key=lambda figure: figure.y)):
        sway = 0.025 * math.sin(t * 0.9 + index * 2)
        centre = ((figure.x + sway) * WIDTH, figure.y * HEIGHT)
        draw_figure(picture, centre, figure.height * HEIGHT, figure, t * 7 + index, shot.seed + index)
    return picture


def draw_board(
    picture: np.ndarray, teams: tuple[tuple[str, Bgr], tuple[str, Bgr]], score: tuple[int, int], clock_s: int
) -> None:
    """A broadcaster's scoreboard, top left. Each team has a label and a shirt colour."""
    navy, white = (70, 35, 20), (245, 245, 245)
    (home, home_shirt), (away, away_shirt) = teams
    cells = (
        (f"{clock_s // 60:02}:{clock_s % 60:02}", 76, white, navy),
        ("", 6, home_shirt, navy),
        (home, 82, navy, white),
        (f"{score[0]} - {score[1]}", 72, white, navy),
        (away, 82, navy, white),
        ("", 6, away_shirt, navy),
    )
    left, top, height = 40, 26, 30
    for text, width, plate, ink in cells:
        picture[top : top + height, left : left + width] = plate
        _draw_centred(picture, text, (left + width / 2, top + height / 2), 20, ink)
        left += width


def scatter(seed: int, shirts: tuple[Bgr, Bgr]) -> tuple[Figure, ...]:
    """Two teams spread over a wide shot."""
    places = np.random.default_rng(seed).uniform((0.05, 0.33), (0.95, 0.9), (16, 2))
    return tuple(Figure(x, y, 0.045 + 0.05 * y, shirts[i % 2]) for i, (x, y) in enumerate(places))


def draw_figure(
    picture: np.ndarray,
    centre: tuple[float, float],
    height_px: float,
    figure: Figure,
    stride: float,
    look: int,
) -> tuple[int, int, int, int]:
    """Draw one player and return the box of the number, in pixels."""

    def at(*points: tuple[float, float]) -> np.ndarray:
        return np.round(np.array(points) * height_px + centre).astype(np.int32)

    def limb(colour: Bgr, thickness: float, *points: tuple[float, float]) -> None:
        cv2.polylines(
            picture, [at(*points)], False, colour, max(1, round(thickness * height_px)), cv2.LINE_AA
        )

    blue, green, red = figure.shirt
    skin, shade = _SKINS[look % len(_SKINS)], (blue * 3 // 4, green * 3 // 4, red * 3 // 4)
    ink = (30, 25, 25) if 0.11 * blue + 0.59 * green + 0.3 * red > 150 else (245, 245, 245)
    for side in (-1, 1):
        lift = 0.035 * math.sin(stride) * side
        limb(skin, 0.07, (0.055 * side, 0.25), (0.07 * side, 0.44 + lift))
        limb(shade, 0.055, (0.07 * side, 0.47 + lift), (0.065 * side, 0.66 + 2 * lift))
        limb((25, 25, 25), 0.045, (0.065 * side, 0.68 + 2 * lift), (0.08 * side, 0.69 + 2 * lift))
        limb(ink, 0.1, (0.05 * side, 0.2), (0.06 * side, 0.3 + lift / 2))
        limb(skin, 0.046, (0.16 * side, -0.04), (0.185 * side, 0.04 - lift), (0.165 * side, 0.15 - lift))
        limb(shade, 0.062, (0.11 * side, -0.125), (0.16 * side, -0.04))
    limb(skin, 0.055, (0, -0.2), (0, -0.16))
    limb(skin, 0.105, (0, -0.245), (0, -0.23))
    limb((25, 32, 45), 0.105, (0, -0.258), (0, -0.248))
    right = [(0.035, -0.172), (0.125, -0.145), (0.122, -0.02), (0.102, 0.1), (0.108, 0.19)]
    cv2.fillPoly(picture, [at(*right, *[(-x, y) for x, y in right[::-1]])], figure.shirt, cv2.LINE_AA)
    limb(shade, 0.01, (-0.1, 0.15), (-0.02, 0.165), (0.06, 0.155))
    return _draw_centred(picture, figure.number, centre, round(height_px * 0.165), ink)


def _draw_centred(
    picture: np.ndarray, text: str, centre: tuple[float, float], size_px: int, colour: Bgr
) -> tuple[int, int, int, int]:
    font = cv2.FontFace("sans")
    width = cv2.getTextSize((0, 0), text, (0, 0), font, size_px, 600)[2] if text else 0
    height = round(size_px * 0.76)
    left, top = round(centre[0] - width / 2), round(centre[1] - height / 2)
    cv2.putText(picture, text, (left, top + height), colour, font, size_px, 600)
    return left, top, width, height


@lru_cache(maxsize=2)
def _backdrop(view: str, seed: int) -> np.ndarray:
    rng = np.random.default_rng(seed)
    width, (share, blur_px), fan_px = WIDTH + _PAN_PX, _STANDS[view], _FAN_PX[view]
    horizon = round(HEIGHT * share)
    y, x = np.mgrid[:HEIGHT, :width].astype(np.float32)
    mown = np.sin((x - width / 2) / (y + 500) * 60 / fan_px) > 0
    grass = np.array((55, 135, 75)) * rng.uniform(0.85, 1.15, 3)
    light = (0.93 + 0.1 * mown + rng.normal(0, 0.03, mown.shape))[..., None]
    picture = np.clip(grass * light, 0, 255).astype(np.uint8)
    chalk = (225, 232, 225)
    cv2.line(picture, (0, horizon + 30), (width, horizon + 30), chalk, 2, cv2.LINE_AA)
    if view == "long":
        middle = int(rng.integers(500, 900))
        cv2.line(picture, (middle, horizon + 30), (middle - 40, HEIGHT), chalk, 2, cv2.LINE_AA)
        cv2.ellipse(picture, (middle - 18, 320), (190, 62), 0, 0, 360, chalk, 2, cv2.LINE_AA)
    picture[:horizon] = rng.integers(25, 70, 3)
    coats = rng.integers(20, 210, (5, 1)) + rng.integers(-20, 45, (5, 3))
    for row in range(0, horizon, fan_px * 3):
        for column in range(0, width, fan_px * 3):
            fan_x, fan_y = (np.array((column, row)) + rng.integers(-fan_px, fan_px, 2)).tolist()
            if fan_y < horizon - 3 * fan_px or share == 1:
                cv2.circle(
                    picture, (fan_x, fan_y + 2 * fan_px), fan_px * 3 // 2, coats[rng.integers(5)].tolist(), -1
                )
                cv2.circle(picture, (fan_x, fan_y), fan_px * 3 // 4, _SKINS[rng.integers(4)], -1)
    if share < 1:
        board_px = 12 + 4 * fan_px
        picture[horizon - board_px : horizon] = rng.integers(20, 150, 3)
        for column in range(0, width, board_px * 8):
            _draw_centred(picture, "TOUCHLINE", (column, horizon - board_px / 2), board_px * 2 // 3, chalk)
    return np.asarray(cv2.GaussianBlur(picture, (0, 0), blur_px))


def _draw_title(seed: int, t: float) -> np.ndarray:
    top, bottom = np.random.default_rng(seed).integers(10, 130, (2, 3))
    picture = np.repeat(np.linspace(top, bottom, HEIGHT).astype(np.uint8)[:, None], WIDTH, axis=1)
    for ring in range(3):
        start = t * 40 + ring * 120
        radius = 190 + 22 * ring
        cv2.ellipse(
            picture, (480, 270), (radius, radius), 0, start, start + 200, (90, 220, 170), 6, cv2.LINE_AA
        )
    _draw_centred(picture, "MATCH DAY", (480, 270), 54, (255, 255, 255))
    return picture

"""Edits real shots, and camera moves over real stills, into films whose transitions are known."""

import random
from collections.abc import Callable, Iterator
from itertools import pairwise

import av
import cv2
import numpy as np

from edge.media import Picture
from edge.media.items import THUMBNAIL_SIZE
from tools.corpus import CORPUS, Row, rows
from tools.train import graphics
from tools.train.lettering import chance, uniform
from tools.train.pictures import catalogue

WIDTH, HEIGHT = SIZE = (128, 72)
Film = list[np.ndarray]
Edit = tuple[int, int, str]
_Y, _X = np.mgrid[:HEIGHT, :WIDTH].astype(np.float32)
# The labelled ends of a gradual transition are a little uncertain.
_MARGIN_FRAMES = 3


def real_shots(clip: Row) -> list[Film]:
    """A clip's shots, at about 25 to 30 frames a second."""
    with av.open(str(CORPUS / "clips" / clip["file"])) as file:
        frames = [
            cv2.cvtColor(Picture.of_frame(frame).sample(*SIZE), cv2.COLOR_YCrCb2BGR)
            for frame in file.decode(video=0)
        ]
    spans = [
        (int(row["first_frame"]), int(row["last_frame"]))
        for row in rows("clips/transitions.csv")
        if row["file"] == clip["file"]
    ]
    shots = []
    for (first, last), (following, end) in pairwise(
        [(-1, 2), *sorted(spans), (len(frames) - 5, len(frames))]
    ):
        shot = frames[last + _MARGIN_FRAMES * (last > first) : following - _MARGIN_FRAMES * (end > following)]
        shots.append(shot[:: round(float(clip["fps"]) / 28) or 1])
    return [shot for shot in shots if len(shot) >= 12]


def _wander(length: int, speed: float) -> np.ndarray:
    knots = np.random.normal(0, speed, length // random.randint(5, 20) + 2)
    return np.cumsum(np.interp(np.linspace(0, len(knots) - 1, length), range(len(knots)), knots))


class Editor:
    def __init__(self, clips: list[Row]) -> None:
        self._clips = [shots for clip in clips if (shots := real_shots(clip))]
        self._weights = [sum(map(len, shots)) ** 0.6 for shots in self._clips]
        names = {clip["file"] for clip in clips}
        stills = [p for p in catalogue() if p.origin in ("photo", "nba", "wide") or p.group in names]
        stills = random.sample(stills, 700) + random.sample([p for p in stills if p.sport == "football"], 500)
        self._stills = [
            cv2.resize(picture.read(), (256, 144), interpolation=cv2.INTER_AREA) for picture in stills
        ]
        self._emblems = [graphics.emblem(144, 256) for _ in range(300)]

    def _real(self, shots: list[Film], length: int) -> Film:
        shot = random.choices(shots, [len(shot) ** 0.5 for shot in shots])[0]
        speed = random.choice((0.2, 0.35, 0.5, 1, 1, 1, 1, 1, 2, 2, 3))
        speed = min(speed, max(1, len(shot) // length))
        order = np.r_[: len(shot), len(shot) - 2 : 0 : -1]
        # Slow motion either repeats frames or blends them, which looks much like a dissolve.
        blends, frames = chance(0.6), []
        for place in random.randrange(len(shot)) + np.arange(length) * speed:
            early, late = (shot[order[(int(place) + step) % len(order)]] for step in (0, 1))
            frames.append(cv2.addWeighted(early, 1 - place % 1, late, place % 1, 0) if blends else early)
        zoom = uniform(1.2, 2.2) if chance(0.4) else 1
        return self._filmed(frames, zoom, uniform(0, 1.5) * (zoom > 1), 0.004 * (zoom > 1))

    def _still(self, length: int) -> Film:
        still = random.choice(self._stills)
        still = cv2.GaussianBlur(still, (0, 0), uniform(0.5, 2.5))
        film = self._filmed(
            [still] * length,
            uniform(1, 2),
            random.choice((0.1, 0.4, 1, 3, 7)),
            random.choice((0, 0.005, 0.03)),
        )
        for _ in range(random.randint(0, 2)):
            self._add_passer_by(film, uniform(8, 30), uniform(0.3, 4))
        return film

    def _filmed(self, frames: Film, zoom: float, pan: float, zooming: float) -> Film:
        """Through a moving camera, with the blur that its speed gives."""
        count, (height, width) = len(frames), frames[0].shape[:2]
        x, y = _wander(count, pan), _wander(count, pan / 3)
        if zoom > 1:
            x, y = x + uniform(-0.3, 0.3) * WIDTH * (zoom - 1), y + uniform(-0.3, 0.3) * HEIGHT * (zoom - 1)
        if pan and chance(0.15):
            x += np.cumsum(
                np.exp(-(((np.arange(count) - uniform(0, count)) / uniform(2, 7)) ** 2))
            ) * uniform(-22, 22)
        scale = (zoom * np.exp(_wander(count, zooming))).clip(0.9, 4) * WIDTH / width
        film = []
        for i, frame in enumerate(frames):
            matrix = np.array(
                [
                    [scale[i], 0, WIDTH / 2 - scale[i] * width / 2 + x[i]],
                    [0, scale[i], HEIGHT / 2 - scale[i] * height / 2 + y[i]],
                ]
            )
            image = cv2.warpAffine(frame, matrix, SIZE, borderMode=cv2.BORDER_REFLECT)
            smear = int(abs(x[i] - x[max(0, i - 1)]) * 0.6)
            film.append(cv2.blur(image, (smear, 1)) if smear > 1 else image)
        return film

    def _add_passer_by(self, film: Film, half_width: float, speed: float) -> None:
        body = cv2.blur(cv2.resize(random.choice(self._stills)[40:100, 100:150], SIZE), (5, 5))
        body //= random.choice((1, 1, 4))
        xs = WIDTH / 2 + (np.arange(len(film)) - uniform(0.2, 0.8) * len(film)) * speed * random.choice(
            (-1, 1)
        )
        for i, x in enumerate(xs + _wander(len(film), 0.5)):
            mask = np.zeros((HEIGHT, WIDTH), np.uint8)
            cv2.ellipse(
                mask, (int(x), 45), (int(half_width), int(half_width * 2)), 8 * np.sin(i / 3), 0, 360, 255, -1
            )
            film[i] = cv2.copyTo(np.roll(body, int(x), 1), mask, film[i].copy())

    def _shot(self, shots: list[Film], length: int) -> Film:
        film = self._real(shots, length) if chance(0.72) else self._still(length)
        if chance(0.5):
            film = [frame[:, ::-1].copy() for frame in film]
        at = random.randrange(length // 3, length * 2 // 3)
        if chance(0.14):
            gain, lift, every = (
                uniform(1, 1.8),
                uniform(15, 120),
                random.choice((99, 99, random.randint(2, 8))),
            )
            decay = random.choice(([1], [1, 1], [1, 0.6, 0.3], [1, 1, 1], np.hanning(12)[1:-1] * 0.6))
            for start in range(at, length * 3 // 4, every + len(decay)):
                for i, share in zip(range(start, length), decay, strict=False):
                    film[i] = cv2.convertScaleAbs(film[i], alpha=1 + (gain - 1) * share, beta=lift * share)
        elif chance(0.1):
            top, left, caption = random.randint(46, 58), random.randint(0, 30), random.choice(self._emblems)
            shares = ((np.arange(length) - at) / random.choice((-12, -1, 1, 12))).clip(0, 1)
            for frame, share in zip(film, shares, strict=True):
                under = frame[top : top + 13, left : WIDTH - 8]
                under[:] = under * (1 - share) + caption[60:73, left : WIDTH - 8] * share
        elif chance(0.14):
            self._add_passer_by(film, uniform(18, 45), uniform(6, 18))
        return film

    def _gradual(self, count: int) -> Callable[[np.ndarray, np.ndarray, float], np.ndarray]:
        kind = random.choices(("dissolve", "fade", "edge", "logo"), (40, 8, 8, 44))[0]
        tone, emblem = random.choice((0, 0, 255)), random.choice(self._emblems)
        angle, spin, style = (
            uniform(0, 6.3),
            uniform(-120, 120) * chance(0.6),
            random.choice(("grow", "sweep", "mix")),
        )
        along = ((_X - WIDTH / 2) * np.cos(angle) + (_Y - HEIGHT / 2) * np.sin(angle)) / WIDTH
        radius, cover = np.hypot(_X - WIDTH / 2, _Y - HEIGHT / 2) / WIDTH, uniform(0.4, 0.9)

        def mix(a: np.ndarray, b: np.ndarray, share: np.ndarray | float) -> np.ndarray:
            return (a + (b.astype(np.float32) - a) * np.clip(np.asarray(share), 0, 1)[..., None]).astype(
                np.uint8
            )

        def render(a: np.ndarray, b: np.ndarray, p: float) -> np.ndarray:
            peak = 1 - abs(2 * p - 1)
            if kind == "dissolve":
                return mix(a, b, p)
            if kind == "fade":
                return mix(a if p < 0.5 else b, np.full_like(a, tone), peak * 1.1)
            if kind == "edge":
                return mix(a, b, ((p - 0.5) * 1.1 - along) * 15)
            matrix = cv2.getRotationMatrix2D(
                (128, 72), spin * (p - 0.5), 0.35 + 0.7 * (peak if spin > 0 else p)
            )
            matrix[:, 2] += (WIDTH / 2 - 128 + (style == "sweep") * (p - 0.5) * 120, HEIGHT / 2 - 72)
            logo = cv2.warpAffine(emblem, matrix, SIZE, borderMode=cv2.BORDER_REFLECT)
            if style == "sweep":
                front = (p - 0.5) * (1 + cover) - along
                return mix(mix(a, b, front * 30), logo, (cover * 0.6 - abs(front)) * 20)
            return mix(
                mix(a, b, (p - 0.5) * count / 2 + 0.5),
                logo,
                (peak * cover - radius) * 25 if style == "grow" else peak * 2 * cover,
            )

        return render

    def film(self) -> tuple[Iterator[np.ndarray], list[Edit]]:
        """YCrCb thumbnails, and the first frame, last frame and kind of each transition."""
        shots = random.choices(self._clips, self._weights)[0]
        film, edits = self._shot(shots, 45), []
        for _ in range(7):
            if len(shots) == 1 or chance(0.3):
                shots = random.choices(self._clips, self._weights)[0]
            count = random.choice((random.randint(2, 12), random.randint(8, 32))) if chance(0.42) else 0
            following = self._shot(shots, random.randint(40, 70) + count)
            render, start = self._gradual(count), len(film) - count
            edits.append((start, start + max(count - 1, 0), "gradual" if count else "cut"))
            film[start:] = [
                render(a, b, (i + 1) / (count + 1))
                for i, (a, b) in enumerate(zip(film[start:], following, strict=False))
            ]
            film += following[count:]
        gains = np.random.uniform(0.85, 1.15, 3) * uniform(0.65, 1.15)
        grade = np.diag(gains)[np.random.permutation(3) if chance(0.2) else np.arange(3)]
        bars = np.ones((HEIGHT, WIDTH, 1), np.uint8)
        if chance(0.2):
            edge_x, edge_y = random.choice(((16, 0), (0, 9), (random.randint(16, 44), 0)))
            bars[:edge_y] = bars[HEIGHT - edge_y :] = bars[:, :edge_x] = bars[:, WIDTH - edge_x :] = 0
        bug = random.choice(self._emblems)[: 6 * chance(0.5), :36]

        def finish(frame: np.ndarray) -> np.ndarray:
            frame = cv2.transform(frame, grade)
            frame[4 : 4 + len(bug), 6:42] = bug
            return cv2.cvtColor(
                cv2.resize(frame * bars, THUMBNAIL_SIZE, interpolation=cv2.INTER_AREA), cv2.COLOR_BGR2YCrCb
            )

        return map(finish, film), edits

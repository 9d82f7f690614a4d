"""The genre paper's descriptors of a frame and its recent past, for users' own sport models."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from edge.events import Box
from edge.inference import Network
from edge.kernels import compare
from edge.media import Analyzer, Setup, ShotFrame
from edge.vision.finder import Finder
from edge.vision.shots.shot_model import EMBEDDING_SIZE
from edge.vision.strategies import Full

FEATURES = "sport-1"
SIZES = {
    "faces": 4, "colour variety": 2, "motion": 5, "shot variation": 1, "DCT energy": 4,
    "intensity": 2, "dominant colour": 4, "colour layout": 12, "embedding": EMBEDDING_SIZE,
}  # fmt: skip
_ENDS = np.cumsum(list(SIZES.values()))
COLUMNS = {name: slice(end - size, end) for (name, size), end in zip(SIZES.items(), _ENDS, strict=True)}

INTERVAL_S = 0.9
_SHOT_RATE_S = 20.0
# Trained sport models expect faces as they are found at these sizes.
_FACE_SEARCH_PX, _STILL_FACE_SEARCH_PX = 270, 400

_DCT = np.cos(np.pi / 8 * np.outer(np.arange(8), np.arange(8) + 0.5)).astype(np.float32) / 2
_DIAGONAL = np.add.outer(np.arange(8), np.arange(8))
_BANDS = np.array(
    [(low <= _DIAGONAL) & (high >= _DIAGONAL) for low, high in ((1, 2), (3, 5), (6, 8), (9, 14))], np.float32
).reshape(4, 64)
_ZIGZAG = ([0, 0, 1, 2, 1, 0], [0, 1, 0, 0, 1, 2])


def _faces(faces: list[Box]) -> list[float]:
    if not faces:
        return [0, 0, 0, 0]
    x, y, w, h = faces[0]
    return [min(len(faces), 5), h, abs(x + w / 2 - 0.5), y + h / 2]


def _motion(blocks: np.ndarray | None) -> list[float]:
    """Mean speed in the four quarters and the centre."""
    if blocks is None:
        return [0] * 5
    speed = np.hypot(blocks[3], blocks[4]) * (blocks[2] > 2)
    return [*speed.reshape(2, 3, 2, 4).mean((1, 3)).ravel(), speed[1:5, 2:6].mean()]


def describe(shot: ShotFrame, faces: list[Box], shots_per_s: float) -> np.ndarray:
    """For a frame that the shot model has looked at."""
    assert shot.overview is not None and shot.embedding is not None
    thumbnail = shot.frame.thumbnail
    colours = compare.coherence(thumbnail, 0)[0]
    used, commonest = colours[colours > 0], int(colours.argmax())
    blocks = shot.overview[..., 0].reshape(16, 8, 28, 8)[::2, :, ::2].transpose(0, 2, 1, 3).astype(np.float32)
    energy = _BANDS @ np.abs(_DCT @ blocks @ _DCT.T).mean((0, 1)).ravel()
    cells = thumbnail[2:34].reshape(8, 4, 8, 8, 3).sum(1, dtype=np.float32).sum(2).transpose(2, 0, 1) / 32
    layout = (_DCT @ cells @ _DCT.T)[:, _ZIGZAG[0], _ZIGZAG[1]]
    parts = [
        _faces(faces),
        [-(used @ np.log(used)), (used > 0.01).sum()],
        _motion(shot.motion),
        [shots_per_s],
        np.log1p(energy),
        [thumbnail[..., 0].mean(), thumbnail[..., 0].std()],
        [commonest // 49, commonest // 7 % 7, commonest % 7, colours[commonest]],
        layout[0],
        layout[1:, :3].ravel(),
        shot.embedding,
    ]
    return np.concatenate(parts, dtype=np.float32)


@dataclass
class Described:
    features: np.ndarray


def load_face_finder(folder: Path) -> Finder:
    return Finder(Network(folder / "finder.tflite"), ("number", "face"), (0.9999, 0.5))


def faces_in(finder: Finder, shot: ShotFrame) -> list[Box]:
    """In video, wide shots and graphics are not searched: they have no face large enough."""
    is_still = shot.frame.is_still
    if not is_still and shot.view in ("long", "graphic"):
        return []
    windows = Full().windows(shot, _STILL_FACE_SEARCH_PX if is_still else _FACE_SEARCH_PX, ())
    return [found.box for found in finder.find(shot.frame.picture, windows) if found.label == "face"]


class Describer(Analyzer):
    """Describes about one frame a second, among those that the shot model has looked at."""

    takes = (ShotFrame,)
    gives = (Described,)

    @classmethod
    def create(cls, setup: Setup) -> "Describer":
        return cls(setup.model(load_face_finder))

    def __init__(self, finder: Finder) -> None:
        self._finder = finder
        self._starts: deque[float] = deque(maxlen=200)
        self._last_t = float("-inf")

    def push(self, shot: ShotFrame) -> Iterator[Described]:
        t = shot.frame.t
        if shot.starts:
            self._starts.append(t)
        if shot.embedding is not None and t - self._last_t >= INTERVAL_S:
            self._last_t = t
            rate = sum(start > t - _SHOT_RATE_S for start in self._starts) / _SHOT_RATE_S
            yield Described(describe(shot, faces_in(self._finder, shot), rate))

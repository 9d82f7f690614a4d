"""Tells slow motion in a close shot. Limbs at true speed rise and fall several times a second."""

from functools import cache
from statistics import median

import numpy as np

from edge.media import Frame

# In a thumbnail's pixels: the spacing of the flow, the window that gives it, and its surroundings.
_CELL_PX, _WINDOW_PX, _AROUND_CELLS = 2, 1.6, 3.0
_LAG_S = 0.15
_LEAST_STEPS, _MOST_STEPS = 12, 30
# Pixels a step, against the surroundings. Where less moves, there is nothing to judge.
_LEAST_MOTION = 0.1
# On close shots of live play the steadiness is seldom above 0.15; from a high-speed camera it is about 0.4.
_SLOWER, SLOW = 0.17, 0.31
# Squared slopes of luma: what noise gives, and what is enough to trust a flow.
_NOISE, _FULL_TEXTURE = 2.0, 15.0


@cache
def _weights(size: int, spread: float, step: int) -> np.ndarray:
    weights = np.exp(-0.5 * (np.subtract.outer(np.arange(0, size, step), np.arange(size)) / spread) ** 2)
    return np.asarray(weights / weights.sum(1, keepdims=True), np.float32)


def _blurred(maps: np.ndarray, spread: float, step: int = 1) -> np.ndarray:
    rows, columns = (_weights(size, spread, step) for size in maps.shape[-2:])
    return np.asarray(rows @ maps @ columns.T)


def _own_flow(before: np.ndarray, after: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Lucas and Kanade's flow across and down, without what the camera adds; and how far to trust it."""
    (down, across), change = np.gradient((before + after) / 2), before - after
    products = [across * across, across * down, down * down, across * change, down * change]
    xx, xy, yy, xt, yt = _blurred(np.array(products), _WINDOW_PX, _CELL_PX)
    texture = np.minimum(np.minimum(xx, yy) / _FULL_TEXTURE, 1)
    xx, yy = xx + _NOISE, yy + _NOISE
    flow = np.array([yy * xt - xy * yt, xx * yt - xy * xt]) / (xx * yy - xy * xy)
    return flow - _blurred(flow, _AROUND_CELLS), texture**2


class SlowMotion:
    """Judges one shot from its first seconds."""

    def __init__(self) -> None:
        self._before: np.ndarray | None = None
        self._steps: list[tuple[float, np.ndarray, np.ndarray]] = []
        self._steadiness: list[float] = []

    @property
    def steadiness(self) -> float:
        """How well things keep their own motion over a sixth of a second, up to 1. Until it is known, 0."""
        return median(self._steadiness) if len(self._steadiness) >= _LEAST_STEPS else 0.0

    @property
    def is_slower(self) -> bool:
        return self.steadiness > _SLOWER

    def add(self, frame: Frame) -> None:
        count = len(self._steadiness)
        if count >= _MOST_STEPS or (count >= _LEAST_STEPS and not self.is_slower):
            return
        before, self._before = self._before, frame.thumbnail[..., 0].astype(np.float32)
        if before is None:
            return
        self._steps.append((frame.t, *_own_flow(before, self._before)))
        while frame.t - self._steps[0][0] >= _LAG_S:
            self._steadiness.append(self._compare())
            del self._steps[0]

    def _compare(self) -> float:
        """The oldest step with the newest."""
        (_, first, trust), second = self._steps[0], self._steps[-1][1]
        weights = trust / (trust.sum() + 1e-6)
        energy = (weights * (first**2 + second**2)).sum((1, 2)) / 2
        if energy.sum() < _LEAST_MOTION**2:
            return 0.0
        # Anyone who runs across the picture keeps that motion, so the lesser of the two axes counts.
        return float(((weights * first * second).sum((1, 2)) / (energy + 1e-6)).min())

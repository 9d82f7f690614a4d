"""Tells slow motion in a close shot. Limbs at true speed rise and fall several times a second."""

from statistics import median

import cv2
import numpy as np

from edge.media import Frame

_SIZE_PX, _CELL_PX = (84, 48), 4
_LAG_S = 0.15
_LEAST_STEPS, _MOST_STEPS = 12, 30
# Pixels a step, against the surroundings. Where less moves, there is nothing to judge.
_LEAST_MOTION = 0.2
# On close shots of live play the steadiness is seldom above 0.25; from a high-speed camera it is about 0.6.
_SLOWER, SLOW = 0.22, 0.38
_FULL_TEXTURE = 30


def _own(flow: np.ndarray) -> np.ndarray:
    """Without what the camera adds."""
    return flow - cv2.blur(flow, (7, 7))


class SlowMotion:
    """Judges one shot from its first seconds."""

    def __init__(self) -> None:
        self._flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
        self._flow.setFinestScale(0)
        self._flow.setGradientDescentIterations(8)
        self._before: np.ndarray | None = None
        self._steps: list[tuple[float, np.ndarray, np.ndarray]] = []
        self._steadiness: list[float] = []
        self._cells = np.dstack(
            np.meshgrid(*(np.arange(side // _CELL_PX, dtype=np.float32) for side in _SIZE_PX))
        )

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
        before, self._before = (
            self._before,
            cv2.resize(frame.thumbnail[..., 0], _SIZE_PX, interpolation=cv2.INTER_CUBIC),
        )
        if before is None:
            return
        cells = (slice(_CELL_PX // 2, None, _CELL_PX),) * 2
        flow = self._flow.calc(before, self._before, np.empty(0))[cells]
        edges = (cv2.blur(np.abs(cv2.Sobel(before, cv2.CV_32F, x, 1 - x)), (6, 6))[cells] for x in (0, 1))
        trust = np.square(np.minimum(np.minimum(*edges) / _FULL_TEXTURE, 1))
        self._steps.append((frame.t, flow, trust))
        while frame.t - self._steps[0][0] >= _LAG_S:
            self._steadiness.append(self._compare())
            del self._steps[0]

    def _compare(self) -> float:
        """The oldest step with the newest, at the places that things have moved to."""
        _, earlier, trust = self._steps[0]
        moved = self._cells + np.sum([flow for _, flow, _ in self._steps[:-1]], axis=0) / _CELL_PX
        later = cv2.remap(
            self._steps[-1][1],
            moved[..., 0],
            moved[..., 1],
            cv2.INTER_LINEAR,
            borderMode=cv2.BORDER_REPLICATE,
        )
        first, second, weights = _own(earlier), _own(later), trust[..., None] / (trust.sum() + 1e-6)
        energy = (weights * (first**2 + second**2)).sum((0, 1)) / 2
        if energy.sum() < _LEAST_MOTION**2:
            return 0.0
        # Anyone who runs across the picture keeps that motion, so the lesser of the two axes counts.
        return float(((weights * first * second).sum((0, 1)) / (energy + 1e-6)).min())

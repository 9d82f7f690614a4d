"""Finds the logo that a broadcast sweeps over the picture on the way into a replay, and out of it."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from edge.kernels import compare
from edge.media import ShotFrame

# A wipe lies within this much of the start of the shot that it uncovers.
_BEFORE_S, _AFTER_S = 1.6, 1.2
_LONGEST_S = 1.6
_SIDE_FRAMES = 3
_SLACK_S = 0.4
# The share of a frame in colours that neither shot has at a wipe's height, and how much of that ends it.
_COVERED, _EDGE = 0.25, 0.4
_LEAST_CONTRAST = 8
_LOGOS_KEPT = 24
# Squared difference over variance: about 1 for unrelated pictures.
_SAME_LOGO = 0.2


@dataclass(frozen=True)
class Wipe:
    t: float
    end: float
    is_repeat: bool
    """The same logo has been seen before. Without that, this may be only a very short shot."""


def _colours(thumbnail: np.ndarray) -> np.ndarray:
    return np.asarray(compare.coherence(thumbnail, 1).sum(0))


def _novelty(
    frames: Sequence[np.ndarray], before: Sequence[np.ndarray], after: Sequence[np.ndarray]
) -> np.ndarray:
    """Each frame's share of colours that are in neither shot, nor in a dissolve between them."""
    dissolves = [(mix * before[-1] + (1 - mix) * after[0]).astype(np.uint8) for mix in (0.3, 0.5, 0.7)]
    usual = np.max([_colours(frame) for frame in (*before, *after, *dissolves)], axis=0)
    return np.array([np.maximum(_colours(frame) - usual, 0).sum() for frame in frames])


def _middle(thumbnail: np.ndarray) -> np.ndarray:
    cells = thumbnail[4:32, 12:52].reshape(7, 4, 10, 4, 3)
    return np.asarray(cells.mean((1, 3), dtype=np.float32).reshape(-1, 3))


def _is_same_logo(a: np.ndarray, b: np.ndarray) -> bool:
    """Each is several frames of a wipe. They need have only one in common, since frames are skipped."""
    errors = np.square(a[:, None] - b).sum(3).mean(2)
    contrasts = a.var(1).sum(1)[:, None] + b.var(1).sum(1)
    return bool((errors / contrasts).min() < _SAME_LOGO)


class WipeFinder:
    def __init__(self) -> None:
        self._recent: deque[tuple[float, np.ndarray]] = deque()
        self._logos: deque[np.ndarray] = deque(maxlen=_LOGOS_KEPT)
        self._start_t: float | None = None
        self._wiped_t = float("-inf")

    def push(self, shot: ShotFrame) -> Wipe | None:
        """A wipe that ended about a second ago."""
        t = shot.frame.t
        if shot.frame.after_gap:
            self._recent.clear()
            self._start_t = None
        if shot.starts and self._recent and self._start_t is None:
            self._start_t = t
        self._recent.append((t, shot.frame.thumbnail))
        while self._start_t is None and self._recent[0][0] < t - _BEFORE_S:
            self._recent.popleft()
        if self._start_t is None or t < self._start_t + _AFTER_S:
            return None
        start_t, self._start_t = self._start_t, None
        return self._judge(start_t) if len(self._recent) > 2 * _SIDE_FRAMES else None

    def _judge(self, start_t: float) -> Wipe | None:
        times, frames = zip(*self._recent, strict=True)
        novelty = _novelty(frames, frames[:_SIDE_FRAMES], frames[-_SIDE_FRAMES:])
        first = last = peak = int(novelty.argmax())
        if novelty[peak] < _COVERED:
            return None
        while novelty[first - 1] > _EDGE * novelty[peak]:
            first -= 1
        while novelty[last + 1] > _EDGE * novelty[peak]:
            last += 1
        t, end = times[first], times[last + 1]
        if end - t > _LONGEST_S or t <= self._wiped_t or not t - _SLACK_S < start_t < end + _SLACK_S:
            return None
        # A camera that swings brings new colours too, but they come and go slowly.
        near = _novelty(
            frames[first : last + 1], frames[max(0, first - 4) : first - 1], frames[last + 2 : last + 5]
        )
        covered = [frame for frame, share in zip(frames[first:], near, strict=False) if share > _COVERED]
        # A flash, or a fade through black or white, has no logo.
        logo = np.array(
            [middle for frame in covered if (middle := _middle(frame))[:, 0].std() > _LEAST_CONTRAST]
        )
        if not len(logo):
            return None
        is_repeat = any(_is_same_logo(logo, known) for known in self._logos)
        self._logos.append(logo)
        self._wiped_t = end
        return Wipe(t, end, is_repeat)

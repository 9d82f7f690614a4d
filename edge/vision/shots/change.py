"""How much, and in what way, the picture differs between two frames."""

import math
from dataclasses import dataclass

import numpy as np

from edge.kernels import compare
from edge.media import Frame

# About 1% of a thumbnail, as the coherence vector's authors chose.
_COHERENT_PX = 24


@dataclass(frozen=True)
class Place:
    """Where a frame lies. It is kept in place of the frame, whose picture takes megabytes."""

    t: float
    index: int


class Signature:
    """What is compared of a frame. Luma is levelled, so that a flash or a fade changes it little."""

    def __init__(self, frame: Frame) -> None:
        self.place = Place(frame.t, frame.index)
        thumbnail = self.thumbnail = frame.thumbnail
        self.luma = thumbnail[..., 0].astype(np.float32).ravel()
        self.mean = float(self.luma.sum()) / self.luma.size
        centred = self.luma - self.mean
        self.spread = math.sqrt(float(centred @ centred) / centred.size)
        self.standard = centred / (self.spread + 4)
        self.levelled = (self.standard * 40 + 128).clip(0, 255).astype(np.uint8).reshape(thumbnail.shape[:2])
        rows = self.levelled[::2].astype(np.uint16) + self.levelled[1::2]
        self.small = ((rows[:, ::2] + rows[:, 1::2]) >> 2).astype(np.uint8)
        self.colours = compare.coherence(thumbnail, _COHERENT_PX).reshape(1, -1)
        self.histograms = compare.histograms(thumbnail)
        self.chroma = thumbnail[::2, ::2, 1:].astype(np.float32).reshape(1, -1)


@dataclass
class Change:
    features: np.ndarray
    blocks: np.ndarray
    pan_px: float

    @property
    def size(self) -> float:
        """What motion cannot explain, plus the change of colours: near 0 within a shot."""
        return float(self.features[0] ** 2 + self.features[1] ** 2)


def change(before: Signature, after: Signature) -> Change:
    dx, dy, shifted = compare.best_shift(before.small, after.small)
    blocks = compare.match_blocks(before.levelled, after.levelled, (2 * dx, 2 * dy))
    still, moved, unexplained, well, badly, scatter = compare.summarise_blocks(blocks)
    likeness = float(before.standard @ after.standard) / before.standard.size
    likeness *= (before.spread + 4) * (after.spread + 4) / (before.spread * after.spread + 1)
    amounts = [
        unexplained,
        *compare.row_distances(before.colours, after.colours),
        *compare.row_distances(before.histograms, after.histograms),
        compare.row_distances(before.chroma, after.chroma)[0] / before.chroma.size / 8,
        still / 40,
        moved / 20,
        shifted / 40,
        1 - well,
        badly,
        scatter / 8,
        math.hypot(dx, dy) / 16,
        max(0, 1 - likeness),
        abs(after.mean - before.mean) / 80,
        abs(math.log((after.spread + 3) / (before.spread + 3))),
    ]
    # Roots spread out the small values, where a quiet cut and a lively shot lie close together.
    return Change(np.sqrt(np.array(amounts, np.float32)), blocks, 2 * math.hypot(dx, dy))


def blend(before: Signature, middle: Signature, after: Signature) -> tuple[float, float]:
    """How far `middle` is from a mix of its neighbours, and how much contrast it has lost to them."""
    span, part = after.luma - before.luma, middle.luma - before.luma
    length, along, own = float(span @ span), float(span @ part), float(part @ part)
    share = min(max(along / (length + 1), 0), 1)
    off = max(own - 2 * share * along + share * share * length, 0)
    floor = 4 * span.size
    dip = math.log((2 * middle.spread + 4) / (before.spread + after.spread + 4))
    return min(math.sqrt((off + floor / 2) / (length + floor)), 1.5), min(max(3 * dip, -1), 1)

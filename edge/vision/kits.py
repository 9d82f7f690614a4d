"""Kit colours, and how well a patch of cloth matches them."""

import math
from collections.abc import Sequence

import numpy as np

_RGB_TO_YCRCB = np.array([[0.299, 0.587, 0.114], [0.5, -0.4187, -0.0813], [-0.1687, -0.3313, 0.5]])
# Shade and floodlight change lightness most and saturation next; hue hardly moves.
_LIGHTNESS_TOLERANCE, _SATURATION_TOLERANCE, _HUE_TOLERANCE = 0.32, 0.27, 0.56
# Numbers, skin and grass fit no kit; a shirt picked at random fits one about this well.
_STRAY_FIT, _USUAL_FIT, _EVIDENCE_WEIGHT = 0.03, 0.12, 5.0
_BLURRED_SHARE = 0.7
# On camera, no black is black, no white is white, and every colour is duller than its code.
_SEEN_SCALE, _SEEN_OFFSET = (0.72, 0.8, 0.8), (0.2, 0, 0)
_GREY = np.array([0, 128, 128], np.float32)

SHADES = np.array(
    [
        (light, saturation * math.cos(math.tau * hue / hues), saturation * math.sin(math.tau * hue / hues))
        for light in (0.3, 0.5, 0.72, 0.95)
        for saturation, hues in ((0, 1), (0.25, 6), (0.52, 12), (0.82, 16))
        for hue in range(hues)
    ],
    np.float32,
)
"""The colours that a shirt is described by, as `_cone` gives them."""
_SHADE_SCALES = 1 / np.array([0.15, 0.13, 0.13], np.float32)
_SCALED_SHADES = (SHADES * _SHADE_SCALES).T
_SHADE_NORMS = 0.5 * (_SCALED_SHADES**2).sum(0)


def palette(colours: Sequence[str]) -> np.ndarray:
    """`#rrggbb` colours as rows of YCrCb."""
    rgb = np.array([list(bytes.fromhex(colour[1:])) for colour in colours], float).reshape(-1, 3)
    return rgb @ _RGB_TO_YCRCB.T + (0, 128, 128)


def colour_of(ycrcb: np.ndarray) -> str:
    """The `#rrggbb` of the middle colour among some pixels."""
    rgb = np.linalg.solve(_RGB_TO_YCRCB, np.median(ycrcb.reshape(-1, 3), axis=0) - (0, 128, 128))
    return "#" + rgb.round().clip(0, 255).astype(np.uint8).tobytes().hex()


def _cone(ycrcb: np.ndarray) -> np.ndarray:
    """Rows of lightness and two of colour, whose length is the saturation and whose angle is the hue."""
    cone = ycrcb.astype(np.float32) - _GREY
    strength = np.hypot(cone[:, 1], cone[:, 2]) + 1e-3
    value = cone[:, 0] + strength
    cone[:, 0] = np.sqrt(value.clip(0, 255) / 255)
    cone[:, 1:] *= (np.tanh(3.2 * strength / (value + 40)) / strength)[:, None]
    return cone


def _closeness(cones: np.ndarray, kit: np.ndarray) -> np.ndarray:
    """From 0 to 1, for each of `cones` and each colour of `kit`."""
    (light, colour), (kit_light, kit_colour) = ((c[:, 0], c[:, 1] + 1j * c[:, 2]) for c in (cones, kit))
    saturation, kit_saturation = np.abs(colour)[:, None], np.abs(kit_colour)
    turn = 2 - 2 * np.cos(np.angle(colour)[:, None] - np.angle(kit_colour))
    distance = (
        ((light[:, None] - kit_light) / _LIGHTNESS_TOLERANCE) ** 2
        + ((saturation - kit_saturation) / _SATURATION_TOLERANCE) ** 2
        + np.minimum(saturation, kit_saturation) * turn / _HUE_TOLERANCE**2
    )
    return np.asarray(np.exp(-distance))


def closeness(pixels: np.ndarray, colours: np.ndarray) -> np.ndarray:
    """For each YCrCb pixel, from 0 to 1, how like the nearest of `colours` it is."""
    return np.asarray(_closeness(_cone(pixels), _cone(colours)).max(1))


def shirt_of(pixels: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    """How some YCrCb pixels are shared among the `SHADES`."""
    cones = _cone(pixels.reshape(-1, 3)) * _SHADE_SCALES
    nearness = np.exp(cones @ _SCALED_SHADES - _SHADE_NORMS - 0.5 * (cones * cones).sum(1, keepdims=True))
    shares = (1 if weights is None else weights.ravel()) / nearness.sum(1) @ nearness
    return np.asarray(shares / shares.sum())


def likeness(shirts: np.ndarray, others: np.ndarray) -> np.ndarray:
    """From 0 to 1, for each pair of shirts: their cosine, which the main colour counts most in."""
    lengths, other_lengths = (np.sqrt((each * each).sum(-1)) for each in (shirts, others))
    return np.asarray(shirts @ others.T / np.multiply.outer(lengths, other_lengths))


def kit_evidence(colours: Sequence[str]) -> np.ndarray:
    """For each shade, the log odds that it adds to a shirt's being this kit. Multiply a shirt by it."""
    listed = palette(colours)
    # From afar, stripes blur into their mean.
    near = _closeness(SHADES, _cone(np.vstack([listed, listed.mean(0)])) * _SEEN_SCALE + _SEEN_OFFSET)
    if len(listed) > 1:
        near[:, -1] *= _BLURRED_SHARE
    fit = 0.5 * (near.max(1) + near.mean(1))
    return np.asarray(_EVIDENCE_WEIGHT * np.log((fit + _STRAY_FIT) / _USUAL_FIT))


def colour_of_shirt(shirt: np.ndarray) -> str:
    """The `#rrggbb` of a shirt's main colour."""
    near = _closeness(SHADES, SHADES[[shirt.argmax()]])[:, 0] * shirt
    light, *colour = near @ SHADES / near.sum()
    value, saturation = 255 * light**2, math.hypot(*colour) + 1e-6
    strength = math.atanh(saturation) * (value + 40) / 3.2
    return colour_of(np.array([value - strength, *np.multiply(colour, strength / saturation)]) + _GREY)

"""Kit colours, and how well a patch of cloth matches them."""

from collections.abc import Sequence

import numpy as np

_RGB_TO_YCRCB = np.array([[0.299, 0.587, 0.114], [0.5, -0.4187, -0.0813], [-0.1687, -0.3313, 0.5]])
# Shade and floodlight change lightness most and saturation next; hue hardly moves.
_LIGHTNESS_TOLERANCE, _SATURATION_TOLERANCE, _HUE_TOLERANCE = 0.36, 0.5, 0.3


def palette(colours: Sequence[str]) -> np.ndarray:
    """`#rrggbb` colours as rows of YCrCb."""
    rgb = np.array([list(bytes.fromhex(colour[1:])) for colour in colours], float).reshape(-1, 3)
    return rgb @ _RGB_TO_YCRCB.T + (0, 128, 128)


def colour_of(ycrcb: np.ndarray) -> str:
    """The `#rrggbb` of the middle colour among some pixels."""
    rgb = np.linalg.solve(_RGB_TO_YCRCB, np.median(ycrcb.reshape(-1, 3), axis=0) - (0, 128, 128))
    return "#" + rgb.round().clip(0, 255).astype(np.uint8).tobytes().hex()


def _cone(ycrcb: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Lightness, saturation and hue, the last as a unit complex number so that red does not wrap."""
    luma, chroma = ycrcb[:, 0].astype(float), (ycrcb[:, 1] - 128.0) + 1j * (ycrcb[:, 2] - 128.0)
    strength = np.abs(chroma)
    value = luma + strength
    return (
        np.sqrt(value.clip(0, 255) / 255),
        np.tanh(3.2 * strength / (value + 40)),
        chroma / (strength + 1e-6),
    )


def closeness(pixels: np.ndarray, colours: np.ndarray) -> np.ndarray:
    """For each YCrCb pixel, from 0 to 1, how like the nearest of `colours` it is."""
    light, saturation, hue = (part[:, None] for part in _cone(pixels))
    kit_light, kit_saturation, kit_hue = _cone(colours)
    distance = (
        ((light - kit_light) / _LIGHTNESS_TOLERANCE) ** 2
        + ((saturation - kit_saturation) / _SATURATION_TOLERANCE) ** 2
        + np.minimum(saturation, kit_saturation) * (np.abs(hue - kit_hue) / _HUE_TOLERANCE / 2) ** 2
    )
    return np.exp(-distance.min(1))

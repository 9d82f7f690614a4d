"""The scene model: which sport a frame shows, and whether it shows play at all."""

from pathlib import Path

import numpy as np

from edge.events import SPORTS
from edge.inference import Network, load_arrays, softmax

FEATURES = "scene-1"
SUBJECTS = ("play", "outfield", "graphic")


def scene_features(network: Network, overview: np.ndarray, embedding: np.ndarray) -> np.ndarray:
    """A general network's account of the picture, beside the shot model's. Training uses this too."""
    return np.concatenate([np.sqrt(network(overview)[0].ravel().clip(0)), embedding])


class SceneModel:
    def __init__(self, folder: Path) -> None:
        self._network = Network(folder / "scene.tflite")
        arrays = load_arrays(folder / "scene.npz", FEATURES)
        self._hidden, self._hidden_bias, self._output, self._output_bias = (
            arrays[name].astype(np.float32) for name in ("hidden", "hidden_bias", "output", "output_bias")
        )

    def classify(self, overview: np.ndarray, embedding: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The probability of each of `SPORTS`, and of each of `SUBJECTS`."""
        features = scene_features(self._network, overview, embedding)
        hidden = np.maximum(features @ self._hidden + self._hidden_bias, 0)
        logits = hidden @ self._output + self._output_bias
        return softmax(logits[: len(SPORTS)]), softmax(logits[len(SPORTS) :])

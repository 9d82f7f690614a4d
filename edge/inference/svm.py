"""Evaluates a compact RBF SVM."""

from collections.abc import Mapping
from dataclasses import dataclass, fields

import numpy as np

from edge.inference.network import softmax


@dataclass
class Svm:
    labels: np.ndarray
    mean: np.ndarray
    scale: np.ndarray
    """Multiplies each centred feature; the kernel's width is folded in."""
    vectors: np.ndarray
    dual: np.ndarray
    """One column for each pair of classes."""
    intercept: np.ndarray
    mix: np.ndarray
    """With `bias`, turns the pairs' decisions into calibrated log-odds of each class."""
    bias: np.ndarray

    def __post_init__(self) -> None:
        self._vectors = self.vectors.astype(np.float32)
        self._norms = (self._vectors**2).sum(1)

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray], prefix: str = "") -> "Svm":
        return cls(*(arrays[prefix + field.name] for field in fields(cls)))

    def to_arrays(self, prefix: str = "") -> dict[str, np.ndarray]:
        return {prefix + field.name: getattr(self, field.name) for field in fields(self)}

    def decisions(self, features: np.ndarray) -> np.ndarray:
        """scikit-learn's one-against-one decision values, for one example or a row each."""
        x = (np.asarray(features, np.float32) - self.mean) * self.scale
        distances = self._norms + (x * x).sum(-1, keepdims=True) - 2 * (x @ self._vectors.T)
        return np.exp(-distances) @ self.dual + self.intercept

    def probabilities(self, features: np.ndarray) -> np.ndarray:
        return softmax(self.decisions(features) @ self.mix + self.bias)

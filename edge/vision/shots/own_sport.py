"""A sport model from `touchline train sport`, and its file."""

from pathlib import Path

import numpy as np

from edge.errors import InputError
from edge.files import read_limited, short_digest
from edge.inference import Svm, load_arrays, save_arrays
from edge.vision.shots.descriptors import COLUMNS, FEATURES

VERSION = 2
# Files of version 1 have no stamp and no examples. All were trained on this shot model.
_FIRST_STAMP = {"version": np.array(1), "shot_model": np.array("8b6f90fa0e61e710")}


def directions(features: np.ndarray) -> np.ndarray:
    """Embeddings of unit length: the product of two is their likeness, which is at most 1."""
    embeddings = features[..., COLUMNS["embedding"]]
    return np.asarray(embeddings / np.linalg.norm(embeddings, axis=-1, keepdims=True).clip(1e-6))


def _shot_model_digest(folder: Path) -> str:
    return short_digest(read_limited(folder / "shots.tflite", "model", 100))


class OwnSportModel:
    """Says `other` for a frame that is unlike all of its `examples`, if it has any."""

    def __init__(self, svm: Svm, examples: np.ndarray | None = None, least_likeness: float = 0) -> None:
        self._svm, self._examples, self._least_likeness = svm, examples, least_likeness
        self.labels: list[str] = list(dict.fromkeys([*svm.labels.tolist(), "other"]))

    @classmethod
    def load(cls, path: Path, folder: Path) -> "OwnSportModel":
        arrays = _FIRST_STAMP | load_arrays(path, FEATURES)
        if arrays["version"] > VERSION:
            raise InputError(f"the model {path} is from a later Touchline. Upgrade, or train it again")
        if arrays["shot_model"] != _shot_model_digest(folder):
            raise InputError(
                f"the model {path} was trained with another shots.tflite than the one in {folder}. "
                "Train it again with `touchline train`"
            )
        if arrays["version"] == 1:
            return cls(Svm.from_arrays(arrays))
        examples = arrays["examples"].astype(np.float32)
        return cls(Svm.from_arrays(arrays), examples, float(arrays["least_likeness"]))

    def save(self, path: Path, folder: Path) -> None:
        stamp = {"version": VERSION, "shot_model": _shot_model_digest(folder)}
        known = {"examples": np.asarray(self._examples, np.float16), "least_likeness": self._least_likeness}
        save_arrays(path, FEATURES, {**self._svm.to_arrays(), **stamp, **known})

    def probabilities(self, features: np.ndarray) -> np.ndarray:
        belief = np.zeros(len(self.labels))
        if (
            self._examples is not None
            and (self._examples @ directions(features)).max() < self._least_likeness
        ):
            belief[self.labels.index("other")] = 1
        else:
            belief[: len(self._svm.labels)] = self._svm.probabilities(features)
        return belief

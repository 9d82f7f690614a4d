"""The genre paper's table for `train sport`'s SVM: each descriptor alone, then with all those before it.

It is fitted to the corpus's stills, which have no motion or shot rate.
"""

import numpy as np

from edge.config import load_settings
from edge.sources.container import Wants
from edge.sources.files import read_recording
from edge.training.sport import describe_media, fit_sport
from edge.vision.shots.descriptors import COLUMNS, Described
from edge.wiring import Wiring
from tools.corpus import Part, scene_stills
from tools.evaluate.recalls import recalls


def _described(part: Part) -> tuple[np.ndarray, np.ndarray]:
    wiring, stills = Wiring(load_settings(), [Described]), scene_stills("sports", part)
    looks = [describe_media(read_recording([str(path)], Wants()), wiring)[0] for path in stills]
    return np.array(looks), np.array(list(stills.values()))


def figures() -> dict[str, float]:
    (x, y), (probes, truth) = _described("train"), _described("score")

    def mean_recall(columns: slice) -> float:
        mask = np.zeros(x.shape[1], np.float32)
        mask[columns] = 1
        svm = fit_sport(x * mask, y, np.arange(len(y)))
        verdicts = svm.labels[svm.probabilities(probes * mask).argmax(1)]
        return recalls(zip(truth, verdicts, strict=True))["mean recall"]

    found = {}
    for name, columns in COLUMNS.items():
        if x[:, columns].std(0).max() > 1e-6:
            found[f"{name} alone"] = mean_recall(columns)
            found[f"up to {name}"] = mean_recall(slice(columns.stop))
    return found

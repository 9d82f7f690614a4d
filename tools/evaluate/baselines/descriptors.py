"""The genre paper's table: each descriptor alone, then with all those before it."""

from collections.abc import Iterator

import numpy as np

from edge.config import load_settings
from edge.sources.container import Wants
from edge.sources.files import read_recording
from edge.training.sport import describe_media, fit_sport
from edge.vision.shots.descriptors import COLUMNS
from edge.vision.shots.sport import Described
from edge.wiring import Wiring
from tools.corpus import held_out_stills
from tools.train.sport import examples


def report() -> Iterator[str]:
    wiring, stills = Wiring(load_settings(), [Described]), held_out_stills("sports")
    probes = np.array([describe_media(read_recording([str(path)], Wants()), wiring)[0] for path in stills])
    (x, y), truth = examples(), np.array(list(stills.values()))

    def mean_recall(columns: slice) -> str:
        mask = np.zeros(x.shape[1], np.float32)
        mask[columns] = 1
        if not (x * mask).any():
            return "needs video"
        svm = fit_sport(x[::2] * mask, y[::2], np.arange(len(y))[::2])
        verdicts = svm.labels[svm.probabilities(probes * mask).argmax(1)]
        return f"{np.mean([np.mean(verdicts[truth == sport] == sport) for sport in svm.labels]):.2f}"

    for name, columns in COLUMNS.items():
        yield f"| {name} | {mean_recall(columns)} | {mean_recall(slice(columns.stop))} |"

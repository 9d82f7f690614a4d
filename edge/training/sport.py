"""Fits a sport model to a folder with a subfolder of videos or stills for each label."""

import logging
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np
from sklearn.model_selection import StratifiedGroupKFold
from tqdm import tqdm

from edge.config import load_settings
from edge.errors import InputError
from edge.files import write_whole
from edge.inference import Svm, save_arrays
from edge.loop import Pipeline
from edge.sources.container import Wants
from edge.sources.files import media_in, read_recording
from edge.training.svm import fit_svm
from edge.vision.shots.descriptors import COLUMNS, FEATURES, SIZES
from edge.vision.shots.sport import Described
from edge.wiring import Wiring

log = logging.getLogger(__name__)

_LEAST_FILES, _FOLDS = 3, 3
# An SVM's cost grows with the square of its examples, and a long video repeats itself.
_MOST_LOOKS, _MOST_EXAMPLES = 60, 6000
# The embedding measures best; the paper's descriptors keep a voice for what it cannot see, such as motion.
_DESCRIPTOR_EMPHASIS = 0.5


def describe_media(media: Iterable[object], wiring: Wiring) -> list[np.ndarray]:
    """The very features that the loop gives the sport model."""
    pipeline = Pipeline(wiring.analyzers())
    return [item.features for item in pipeline.run_through(media) if isinstance(item, Described)]


def _gather(folder: Path) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    folders = [
        path for path in sorted(folder.iterdir()) if path.is_dir() and not path.name.startswith((".", "__"))
    ]
    if len(folders) < 2:
        raise InputError(f"{folder} needs at least two subfolders, each named for its label")
    files = [(path.name, file) for path in folders for file in media_in(path)]
    wiring, rows = Wiring(load_settings(), [Described]), []
    most = min(_MOST_LOOKS, max(1, _MOST_EXAMPLES // len(files)))
    _check_enough(Counter(label for label, _ in files), folders)
    for label, file in tqdm(files, unit="file", disable=None):
        try:
            looks = describe_media(read_recording([file], Wants(sound=False)), wiring)
        except InputError as error:
            log.warning("%s; it is left out", error)
            continue
        rows += [(look, label, file) for look in looks[:: -(-len(looks) // most) or 1]]
    _check_enough(Counter(label for label, _ in {row[1:] for row in rows}), folders)
    features, labels, groups = map(np.array, zip(*rows, strict=True))
    return features, labels, groups


def _check_enough(counts: Counter[str], folders: list[Path]) -> None:
    for path in folders:
        if counts[path.name] < _LEAST_FILES:
            raise InputError(
                f"{path} has too few examples ({counts[path.name]}). Give {_LEAST_FILES} files or more"
            )


def fit_sport(features: np.ndarray, labels: np.ndarray, groups: np.ndarray) -> Svm:
    emphasis = np.full(sum(SIZES.values()), _DESCRIPTOR_EMPHASIS)
    emphasis[COLUMNS["embedding"]] = 1
    return fit_svm(features, labels, groups, emphasis=emphasis, balanced=True)


def train_sport(folder: Path, out: Path) -> None:
    features, labels, groups = _gather(folder)
    names = sorted(set(labels))
    confusion = np.zeros((len(names), len(names)), int)
    for train, test in StratifiedGroupKFold(_FOLDS).split(features, labels, groups):
        model = fit_sport(features[train], labels[train], groups[train])
        for file in set(groups[test]):
            verdict = model.labels[model.probabilities(features[groups == file]).mean(0).argmax()]
            confusion[names.index(labels[groups == file][0]), names.index(verdict)] += 1
    print(
        "Accuracy on files held out of training: "
        f"{confusion.trace() / confusion.sum():.1%} of {confusion.sum()}"
    )
    print("Rows are the true labels, and columns the verdicts, in the same order:")
    for name, row in zip(names, confusion, strict=True):
        print(f"  {name:<20}" + "".join(f"{count:>6}" for count in row))
    save_arrays(out, FEATURES, fit_sport(features, labels, groups).to_arrays())
    write_whole(out.with_suffix(".confusion.png"), _draw(confusion, names))


def _draw(confusion: np.ndarray, names: list[str]) -> bytes:
    cell, margin, face = 90, 170, cv2.FontFace("sans")
    image = np.full((cell * len(names) + 40, margin + cell * len(names), 3), 255, np.uint8)
    for row, name in enumerate(names):
        top = 40 + row * cell
        cv2.putText(image, name[:18], (8, top + cell // 2), (0, 0, 0), face, 15)
        cv2.putText(image, name[:11], (margin + row * cell + 4, 26), (0, 0, 0), face, 13)
        for column, count in enumerate(confusion[row]):
            left, share = margin + column * cell, count / confusion[row].sum()
            image[top : top + cell - 2, left : left + cell - 2] = 245 - share * np.array((150, 50, 170))
            cv2.putText(image, str(count), (left + cell // 3, top + cell // 2 + 6), (0, 0, 0), face, 20)
    return cv2.imencode(".png", image)[1].tobytes()

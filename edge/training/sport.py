"""Fits a sport model to a folder with a subfolder of videos or stills for each label."""

import logging
import math
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from edge.config import load_settings
from edge.errors import InputError
from edge.files import write_whole
from edge.inference import Svm
from edge.loop import Pipeline
from edge.sources.container import Wants
from edge.sources.files import media_in, read_recording
from edge.training.svm import fit_svm
from edge.vision.shots.descriptors import COLUMNS, SIZES, Described
from edge.vision.shots.own_sport import OwnSportModel, directions
from edge.wiring import Wiring

log = logging.getLogger(__name__)

_LEAST_FILES, _FOLDS = 3, 3
# An SVM's cost grows with the square of its examples, and a long video repeats itself.
_MOST_LOOKS, _MOST_EXAMPLES = 60, 6000
# The embedding measures best; the paper's descriptors keep a voice for what it cannot see, such as motion.
_DESCRIPTOR_EMPHASIS = 0.5
# A model abstains on a frame that is less like its examples than nearly all of them are like other files'.
_MOST_KEPT, _UNLIKE_PERCENT, _ALWAYS_ALIKE = 1500, 3, 0.6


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


def _least_likeness(features: np.ndarray, groups: np.ndarray) -> float:
    looks = directions(features)
    nearest = [(looks[groups == file] @ looks[groups != file].T).max(1) for file in np.unique(groups)]
    return min(_ALWAYS_ALIKE, float(np.percentile(np.concatenate(nearest), _UNLIKE_PERCENT)))


def _folds(labels: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Each label's files are dealt in turn, so that every fold leaves two or more of each to train on."""
    folds = np.zeros(len(labels), int)
    for label in np.unique(labels):
        folds[labels == label] = np.unique(groups[labels == label], return_inverse=True)[1] % _FOLDS
    return folds


def train_sport(folder: Path, out: Path) -> None:
    features, labels, groups = _gather(folder)
    names = sorted(set(labels))
    confusion = np.zeros((len(names), len(names)), int)
    folds = _folds(labels, groups)
    for fold in range(_FOLDS):
        train, test = folds != fold, folds == fold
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
    examples = directions(features[:: math.ceil(len(features) / _MOST_KEPT)])
    own = OwnSportModel(fit_sport(features, labels, groups), examples, _least_likeness(features, groups))
    own.save(out, load_settings().model_folder)
    write_whole(picture := out.with_suffix(".confusion.png"), _draw(confusion, names))
    print(f"Wrote a picture of that table to {picture}")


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

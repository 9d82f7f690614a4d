"""Trains the transition SVMs: `python -m tools.train.transitions`.

With `--folds`, also trains two models on half of the clips' sources each, for `tools.evaluate`.
"""

import random
import sys
from collections import defaultdict
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from edge.inference import Svm, save_arrays
from edge.loop import Pipeline
from edge.media import Frame
from edge.training.svm import fit_svm
from edge.vision.shots.change import Place
from edge.vision.shots.sampling import FrameChooser
from edge.vision.shots.signal import SignalWatch
from edge.vision.shots.transitions import CUT, FEATURES, GRADUAL, STEADY, TransitionAnalyzer, TransitionModel
from tools.corpus import MODELS, Row, cached, is_measure_only, labelled_clips, transition_fold
from tools.train.splices import Edit, Editor

FILMS = 600


class Recorder(TransitionModel):
    """Stands in for the model, notes each question with its true answer, and answers as best it can."""

    def __init__(self, machines: dict[str, Svm]) -> None:
        self._machines = machines
        self.edits: list[Edit] = []
        self.film = 0
        self.examples: dict[str, list[tuple[np.ndarray, int, int]]] = defaultdict(list)

    def _truth(self, before: Place, after: Place) -> int | None:
        """None at the faint ends of a gradual transition, where either answer will do."""
        for first, last, kind in self.edits:
            if kind == "cut" and before.index < first <= after.index:
                return CUT
            if kind == "gradual" and before.index <= last and after.index >= first:
                return GRADUAL if before.index < last - 1 and after.index > first + 1 else None
        return STEADY

    def judge_step(self, features: np.ndarray, before: Place, after: Place) -> np.ndarray:
        if (truth := self._truth(before, after)) is not None:
            self.examples["step"].append((features, truth, self.film))
        return self._machines["step"].probabilities(features) if self._machines else np.eye(3)[STEADY]

    def is_cut(self, features: np.ndarray, before: Place, after: Place) -> bool:
        truth = self._truth(before, after)
        self.examples["cut"].append((features, truth == CUT, self.film))
        return truth == CUT

    def is_gradual(self, features: np.ndarray, before: Place, after: Place) -> bool:
        middle = (before.index + after.index) / 2
        truth = any(first - 2 <= middle <= last + 2 for first, last, _ in self.edits)
        if truth or self._truth(before, after) == STEADY:
            self.examples["gradual"].append((features, truth, self.film))
        return truth


def _record(editor: Editor, recorder: Recorder, films: int) -> None:
    for recorder.film in range(films):
        thumbnails, recorder.edits = editor.film()
        pipeline = Pipeline([FrameChooser(), SignalWatch(), TransitionAnalyzer(recorder)])
        fps, stride = random.choice((25, 30)), random.choice((1, 1, 2))
        picture: Any = SimpleNamespace(is_lazy=stride == 1 and random.random() < 0.4)
        for index, thumbnail in enumerate(thumbnails):
            if index % stride == 0:
                frame = Frame(index / fps, index, picture)
                frame.thumbnail = thumbnail
                list(pipeline.push(frame))


def _fit(examples: list[tuple[np.ndarray, int, int]], most: int) -> Svm:
    """On at most `most` examples: a random share, and those that a first fit found hardest."""
    x, y, films = (np.array(column) for column in zip(*examples, strict=True))
    chosen = np.random.permutation(len(x))[: most * 2 // 3]
    machine = fit_svm(x[chosen], y[chosen].astype(int), films[chosen], penalty=8)
    if len(x) > len(chosen):
        beliefs = np.concatenate([machine.probabilities(part) for part in np.array_split(x, 20)])
        right = beliefs[np.arange(len(x)), y.astype(int)]
        hard = np.random.permutation(np.flatnonzero((right > 0.05) & (right < 0.8)))[: most // 3]
        chosen = np.union1d(chosen, hard)
        machine = fit_svm(x[chosen], y[chosen].astype(int), films[chosen], penalty=8)
    print(
        f"{len(x)} examples, {np.bincount(y.astype(int))}, {len(machine.vectors)} support vectors", flush=True
    )
    return machine


def train(clips: list[Row], folder: Path) -> None:
    editor = Editor(clips)
    machines: dict[str, Svm] = {}
    for names, films in ((("step",), FILMS // 2), (("cut", "gradual"), FILMS)):
        recorder = Recorder(dict(machines))
        _record(editor, recorder, films)
        machines |= {name: _fit(recorder.examples[name], 9000) for name in names}
    arrays = {
        key: array
        for name, machine in machines.items()
        for key, array in machine.to_arrays(f"{name}_").items()
    }
    save_arrays(folder / "transitions.npz", FEATURES, arrays)


def main() -> None:
    clips = [clip for clip in labelled_clips() if not is_measure_only(clip)]
    for half in range(2) if "--folds" in sys.argv else ():
        train([clip for clip in clips if transition_fold(clip) != half], cached(f"fold{half}"))
    train(clips, MODELS)


if __name__ == "__main__":
    main()

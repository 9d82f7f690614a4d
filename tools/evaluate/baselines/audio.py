"""The audio paper's method: a correlation sequence into an SVM, and five features into fuzzy c-means."""

from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from edge.audio.features import FRAME_RATE, Features, measure
from edge.training.svm import fit_svm
from tools.corpus import Row
from tools.evaluate.audio import boundaries, programmes
from tools.train.programmes import load

_WINDOW, _STEP, _SEQUENCE = FRAME_RATE, 5, 11
_CLUSTERS = 12


def _sequences(features: Features, with_spectrum: bool) -> np.ndarray:
    """For each step, how alike the second before and the second after are, there and nearby."""
    rms = sliding_window_view(features.rms, _WINDOW)
    before, after = rms[:-_WINDOW:_STEP], rms[_WINDOW::_STEP]
    curves = [(before * after).sum(1) / (np.maximum((before**2).sum(1), (after**2).sum(1)) + 1e-12)]
    if with_spectrum:
        mel = sliding_window_view(features.log_mel_db, _WINDOW, axis=0).mean(2)
        curves.append(np.log(np.abs(mel[:-_WINDOW:_STEP] - mel[_WINDOW::_STEP]).mean(1) + 1))
    return np.hstack([sliding_window_view(np.pad(c, _SEQUENCE // 2, "edge"), _SEQUENCE) for c in curves])


def _times(count: int) -> np.ndarray:
    return (_WINDOW + _STEP * np.arange(count)) / FRAME_RATE


def _five_features(features: Features, segment: Row) -> list[float]:
    span = slice(*(round(float(segment[edge]) * FRAME_RATE) for edge in ("start_s", "end_s")))
    rms = features.rms[span] + 1e-6
    shapes = (features.zero_crossings, features.centroid_hz, features.spread_hz)
    return [np.log(rms.mean()), np.mean(rms < 0.5 * rms.mean()), *(shape[span].mean() for shape in shapes)]


def _memberships(x: np.ndarray, centres: np.ndarray) -> np.ndarray:
    nearness = 1 / (((x[:, None] - centres) ** 2).sum(2) + 1e-9)
    return nearness / nearness.sum(1, keepdims=True)


def figures() -> dict[str, float]:
    scores = {}
    train, test = programmes(held_out=False), programmes()
    heard: dict[Path, Features] = {path: measure(load(path, most_s=200)) for path in (*train, *test)}
    for title, with_spectrum in (("correlation SVM", False), ("with spectral change", True)):
        rows, cuts = [_sequences(heard[path], with_spectrum) for path in train], []
        for own, segments in zip(rows, train.values(), strict=True):
            starts = np.array([float(segment["start_s"]) for segment in segments])
            cuts.append(np.abs(_times(len(own))[:, None] - starts).min(1) < 0.12)
        x, y = np.concatenate(rows), np.concatenate(cuts)
        kept = y | (np.arange(len(y)) % 4 == 0)
        svm, found = fit_svm(x[kept], y[kept], np.flatnonzero(kept) // 1000), {}
        for path in test:
            belief = svm.probabilities(_sequences(heard[path], with_spectrum))[:, 1]
            is_peak = belief == sliding_window_view(np.pad(belief, 15), 31).max(1)
            found[path] = _times(len(belief))[is_peak & (belief > 0.5)].tolist()
        scores[f"{title}, boundary F1"] = boundaries(found, test, 0.5).f1
    x, probes = (
        np.array([_five_features(heard[p], s) for p in half for s in half[p]]) for half in (train, test)
    )
    labels, truth = (
        np.array([s["label"] for segments in half.values() for s in segments]) for half in (train, test)
    )
    x, probes = (x - x.mean(0)) / x.std(0), (probes - x.mean(0)) / x.std(0)
    centres = x[:_CLUSTERS]
    for _ in range(100):
        weights = _memberships(x, centres) ** 2
        centres = weights.T @ x / weights.sum(0)[:, None]
    names = np.unique(labels)
    meaning = weights.T @ (labels[:, None] == names) / weights.sum(0)[:, None]
    verdicts = names[(_memberships(probes, centres) ** 2 @ meaning).argmax(1)]
    return scores | {"fuzzy c-means given the boundaries, segments right": float(np.mean(verdicts == truth))}

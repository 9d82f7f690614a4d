"""Fits an RBF SVM with scikit-learn and turns it into arrays."""

from itertools import combinations

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedGroupKFold
from sklearn.svm import SVC

from edge.inference import Svm


def _pair_weights(machine: SVC) -> np.ndarray:
    """libsvm's packed coefficients, as one column for each pair of classes."""
    ends = np.cumsum(machine.n_support_)
    own = [slice(end - count, end) for end, count in zip(ends, machine.n_support_, strict=True)]
    pairs = list(combinations(range(len(own)), 2))
    dual = np.zeros((ends[-1], len(pairs)), np.float32)
    for column, (first, second) in enumerate(pairs):
        dual[own[first], column] = machine.dual_coef_[second - 1, own[first]]
        dual[own[second], column] = machine.dual_coef_[first, own[second]]
    return dual


def fit_svm(
    features: np.ndarray,
    labels: np.ndarray,
    groups: np.ndarray,
    *,
    penalty: float = 4,
    gamma: float = 0.5,
    emphasis: np.ndarray | float = 1,
    balanced: bool = False,
) -> Svm:
    """Confidence is calibrated on groups that the machine making each decision had not seen.

    `gamma` is relative to the features' total variance, after `emphasis` has weighted them.
    """
    mean, spread = features.mean(0, float), features.std(0, float)
    scale = np.where(spread > 1e-6, emphasis / np.maximum(spread, 1e-6), 0)
    scale *= np.sqrt(gamma / max(((spread * scale) ** 2).sum(), 1e-6))
    x, weights = (features - mean) * scale, "balanced" if balanced else None

    def fit(rows: np.ndarray | slice) -> SVC:
        machine = SVC(C=penalty, gamma=1, class_weight=weights, decision_function_shape="ovo", cache_size=800)
        return machine.fit(x[rows], labels[rows])

    machine, folds = fit(slice(None)), min(3, *np.unique(labels, return_counts=True)[1])
    unseen = np.zeros((len(x), len(machine.intercept_)))
    for train, test in StratifiedGroupKFold(folds).split(x, labels, groups):
        judge = fit(train) if set(labels[train]) == set(labels) else machine
        unseen[test] = (
            judge.decision_function(x[test]).reshape(len(test), unseen.shape[1]) if len(test) else 0
        )
    calibration = LogisticRegression(class_weight=weights, max_iter=500).fit(unseen, labels)
    mix, bias = calibration.coef_.T, calibration.intercept_
    if len(machine.classes_) == 2:
        mix, bias = np.hstack([0 * mix, mix]), np.hstack([0, bias])
    arrays = mean, scale, machine.support_vectors_, _pair_weights(machine), machine.intercept_, mix, bias
    mean, scale, vectors, *rest = (array.astype(np.float32) for array in arrays)
    return Svm(machine.classes_, mean, scale, vectors.astype(np.float16), *rest)

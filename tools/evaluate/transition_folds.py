"""Cross-validated by source: needs the two models of `tools.train.transitions --folds`."""

from tools.corpus import cached, labelled_clips, transition_fold
from tools.evaluate.transitions import measure


def figures() -> dict[str, float]:
    return measure(labelled_clips(), lambda clip: cached(f"fold{transition_fold(clip)}"))

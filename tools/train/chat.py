"""Trains the highlight model for chat: `python -m tools.train.chat`.

With `--folds`, also writes a model for each fold, for `tools.evaluate`. With `--compare`, it only
prints the cross-validated comparison of the paper's models.
"""

import sys
from collections.abc import Callable, Iterator
from functools import cache

import numpy as np
import torch

from edge.training.family import Family
from edge.training.matches import Example, f_score, read_match
from tools.corpus import CHAT_FOLDS, MODELS, cached, chat_matches

KIND, STEPS = "stim", 800


@cache
def matches() -> list[tuple[Example, int]]:
    """The League of Legends matches. Dota's labels were chosen from the chat, so they would teach a bias."""
    chosen = {path: fold for path, (fold, _) in chat_matches().items() if path.name.startswith("lol")}
    return [(read_match(path, ["chat"]), fold) for path, fold in chosen.items()]


def fit(kind: str, without: int | None = None) -> Family:
    torch.manual_seed(0)
    examples = [example for example, fold in matches() if fold != without]
    family = Family(kind, ["chat"], examples)
    family.fit(examples, STEPS)
    return family


def _delayed_rate(example: Example) -> tuple[np.ndarray, np.ndarray]:
    """The mean rate of the next 20 seconds."""
    rate = np.convolve(np.exp(example.shape[:, 0]), np.ones(20))[19:]
    return rate, rate


def compare() -> Iterator[str]:
    for kind in ("rate", "mlp", "stim", "mtim"):
        scores = []
        for held in range(CHAT_FOLDS):
            judge: Callable[[Example], tuple[np.ndarray, np.ndarray]]
            judge = _delayed_rate if kind == "rate" else fit(kind, held).score
            scores += [
                [f_score(s, one.labels) for s in judge(one)] for one, fold in matches() if fold == held
            ]
        live, whole = np.mean(scores, axis=0)
        yield f"{kind}: F {whole:.3f} over the whole file, {live:.3f} live"


def main() -> None:
    if "--compare" in sys.argv:
        for line in compare():
            print(line, flush=True)
        return
    for fold in range(CHAT_FOLDS) if "--folds" in sys.argv else ():
        fit(KIND, fold).save(cached(f"chat-fold{fold}.npz"))
    fit(KIND).save(MODELS / "highlights-chat.npz")


if __name__ == "__main__":
    main()

"""Excitement from chat, in folds by day. Needs the models of `python -m tools.train.chat --folds`."""

import numpy as np

from edge import analyze
from edge.events import Excitement
from edge.training.matches import f_score, marked_seconds, read_marks
from tools.corpus import cached, chat_matches


def _f_score(live: bool) -> float:
    scores = []
    for folder, (fold, seconds) in chat_matches().items():
        if folder.name.startswith("lol"):
            curve, settings = np.zeros(seconds), {"highlights.model": cached(f"chat-fold{fold}.npz")}
            for event in analyze(
                chat=folder / "chat.csv.gz", only="excitement", live=live, settings=settings
            ):
                if isinstance(event, Excitement) and event.t < seconds:
                    curve[int(event.t)] = event.score
            scores.append(f_score(curve, marked_seconds(read_marks(folder / "highlights.csv"), seconds)))
    return float(np.mean(scores))


def figures() -> dict[str, float]:
    return {"F over the whole file": _f_score(live=False), "F live": _f_score(live=True)}

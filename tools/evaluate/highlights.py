"""Excitement from chat and from sound. Needs the `--folds` of both models' training."""

from collections.abc import Iterator

import numpy as np
from sklearn.metrics import roc_auc_score

from edge import analyze
from edge.events import Excitement, Highlight
from edge.training.matches import f_score, marked_seconds, read_marks
from tools.corpus import CHAT_FOLDS, CORPUS, cached, chat_matches, excited_clips
from tools.evaluate.audio import recordings
from tools.evaluate.scores import events_of


def _chat(live: bool) -> float:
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


def report() -> Iterator[str]:
    yield f"chat, {CHAT_FOLDS} folds by day: F {_chat(False):.3f} over the whole file, {_chat(True):.3f} live"
    labels, tops = [], []
    for path, (fold, is_highlight) in excited_clips().items():
        seconds = events_of(
            Excitement, [path], settings={"highlights.model": cached(f"sound-fold{fold}.npz")}
        )
        labels.append(is_highlight)
        tops.append(max(second.score for second in seconds[path]))
    yield f"sound, cross-validated on athletics: AUC {roc_auc_score(labels, tops):.3f} of {len(labels)} clips"
    goal = CORPUS / "clips" / "d04.mp4"
    top = max(events_of(Excitement, [goal])[goal], key=lambda second: second.score)
    yield f"{goal.name}: the top excitement is {top.score:.2f}, at {top.t:.0f} s"
    for label in ("music", "speech", "commentary"):
        found = events_of(Highlight, recordings(label))
        yield f"{sum(map(len, found.values()))} highlights in {len(found)} recordings of {label}"

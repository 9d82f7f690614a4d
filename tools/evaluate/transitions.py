"""Cross-validated by source: needs the two models of `tools.train.transitions --folds`."""

from collections.abc import Iterator
from pathlib import Path

from edge.events import Transition
from tools.corpus import CORPUS, MODELS, Row, cached, labelled_clips, rows, transition_fold
from tools.evaluate.scores import Tally, events_of, matched

_EDGE_FRAMES, _SLACK_FRAMES = 5, 2


def judge(clip: Row, path: Path, models: Path) -> tuple[list[float], list[Row], list[int]]:
    """The middle frames of the events, the labels, and which labels were found."""
    last = round(float(clip["seconds"]) * float(clip["fps"])) - _EDGE_FRAMES
    events = events_of(Transition, [path], settings={"models": models})[path]
    middles = [middle for e in events if _EDGE_FRAMES <= (middle := (e.frame + e.last_frame) / 2) < last]
    labels = [
        row
        for row in rows("clips/transitions.csv")
        if row["file"] == clip["file"]
        and _EDGE_FRAMES <= (int(row["first_frame"]) + int(row["last_frame"])) / 2 < last
    ]
    spans = [(int(r["first_frame"]) - _SLACK_FRAMES, int(r["last_frame"]) + _SLACK_FRAMES) for r in labels]
    return middles, labels, matched(middles, spans)


def report() -> Iterator[str]:
    for title, is_crossed in (("cross-validated", True), ("shipped model, partly trained on", False)):
        tally, gradual = Tally(), []
        for clip in labelled_clips():
            models = cached(f"fold{transition_fold(clip)}") if is_crossed else MODELS
            middles, labels, found = judge(clip, CORPUS / "clips" / clip["file"], models)
            tally.add(len(found), len(middles), len(labels))
            gradual += [index in found for index, label in enumerate(labels) if label["kind"] != "cut"]
        yield f"{title}: {tally}; gradual {sum(gradual)} of {len(gradual)}"

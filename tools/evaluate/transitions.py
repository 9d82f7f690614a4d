"""The shipped model, on the clips that it never trained on. `transition_folds` cross-validates on all."""

from collections.abc import Callable
from pathlib import Path

from edge.events import Transition
from tools.corpus import CORPUS, MODELS, Row, is_measure_only, labelled_clips, rows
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


def measure(clips: list[Row], models_for: Callable[[Row], Path]) -> dict[str, float]:
    tally, gradual = Tally(), []
    for clip in clips:
        middles, labels, found = judge(clip, CORPUS / "clips" / clip["file"], models_for(clip))
        tally.add(len(found), len(middles), len(labels))
        gradual += [index in found for index, label in enumerate(labels) if label["kind"] != "cut"]
    return {
        **tally.figures("all"),
        "labelled": tally.right + tally.missed,
        "gradual found": sum(gradual),
        "gradual labelled": len(gradual),
    }


def figures() -> dict[str, float]:
    return measure([clip for clip in labelled_clips() if is_measure_only(clip)], lambda clip: MODELS)

"""What a timed run found of all that is labelled in its feed. A ratio means little without it."""

import json
from collections.abc import Iterator

from tools.bench.feeds import CLIPS_S
from tools.corpus import rows

_SLACK_S = 0.2


def _clips() -> Iterator[tuple[str, float, float]]:
    """Each clip's file, and where it starts and ends in a feed."""
    start_s = 0.0
    for clip, length_s in CLIPS_S.items():
        yield f"{clip}.mp4", start_s, (start_s := start_s + length_s)


def _cuts() -> Iterator[float]:
    rates = {row["file"]: float(row["fps"]) for row in rows("clips/sources.csv")}
    for file, start_s, end_s in _clips():
        frames = (int(row["first_frame"]) for row in rows("clips/transitions.csv") if row["file"] == file)
        yield from (t for frame in frames if (t := start_s + frame / rates[file]) < end_s - _SLACK_S)
        yield end_s


def _numbers() -> Iterator[tuple[str, float, float]]:
    for file, start_s, _ in _clips():
        for row in rows("clips/numbers.csv"):
            if row["file"] == file:
                yield row["number"], start_s + float(row["start_s"]), start_s + float(row["end_s"])


def findings(printed: bytes, length_s: float) -> str:
    events = [json.loads(line) for line in printed.splitlines()]
    said = {kind: [e for e in events if e["type"] == kind] for kind in ("transition", "player", "score")}
    left_t = {e["target"]: e["t"] for e in events if e["type"] == "player_left"}
    cuts = [any(abs(e["t"] - t) < _SLACK_S for e in said["transition"]) for t in _cuts() if t < length_s - 1]
    numbers = [
        any(
            e["number"] == number and e["t"] < last_t + _SLACK_S and first_t < left_t[e["id"]] + _SLACK_S
            for e in said["player"]
        )
        for number, first_t, last_t in _numbers()
        if last_t < length_s
    ]
    scores = " ".join(f"{e['home_score']}-{e['away_score']}" for e in said["score"])
    return f"{sum(cuts)}/{len(cuts)} cuts, {sum(numbers)}/{len(numbers)} numbers, {scores}"

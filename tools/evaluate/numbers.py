"""Shirt numbers in frames and clips, with no roster."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

import cv2

from edge.config import load_settings
from edge.events import Player
from edge.loop import Pipeline
from edge.sources.container import Wants
from edge.sources.files import read_recording
from edge.wiring import Wiring
from tools.corpus import CORPUS, Row, fold, is_held_out, rows
from tools.evaluate.scores import Tally, events_of

_HEIGHTS_PX = (0, 24, 40, 64)


def frames(tuning: bool | None = None) -> dict[Path, list[Row]]:
    """Those never trained on. Thresholds were set on one half, by match; figures come from the other."""
    groups = {row["file"]: row["group"] or row["file"] for row in rows("jerseys/sources.csv")}
    labels: dict[Path, list[Row]] = defaultdict(list)
    for row in rows("jerseys/frames.csv"):
        is_tuning = fold(groups[row["file"]], 2) == 0
        if not row["file"].startswith("frames/nba") and tuning in (None, is_tuning):
            labels[CORPUS / "jerseys" / row["file"]] += [row] if row["number"] else []
    return labels


def score(read: Mapping[Path, set[str]], labels: Mapping[Path, list[Row]]) -> Tally:
    tally = Tally()
    for path, boxes in labels.items():
        wanted = {box["number"] for box in boxes if box["optional"] != "1"}
        found = read[path] - ({box["number"] for box in boxes} - wanted)
        tally.add(len(found & wanted), len(found), len(wanted))
    return tally


def _by_height(found: Mapping[Path, list[Player]], labels: Mapping[Path, list[Row]]) -> Iterator[str]:
    def band(height_px: float) -> int:
        return max(least for least in _HEIGHTS_PX if height_px >= least)

    tallies = {least: Tally() for least in _HEIGHTS_PX}
    for path, boxes in labels.items():
        height_px, read = len(cv2.imread(str(path))), {player.number for player in found[path]}
        for box in boxes:
            if box["optional"] != "1":
                is_read = box["number"] in read
                tallies[band(float(box["h"]))].add(is_read, is_read, 1)
        for player in found[path]:
            if all(box["number"] != player.number for box in boxes):
                tallies[band(player.box[3] * height_px)].add(0, 1, 0)
    yield from (f"from {least} px high: {tally}" for least, tally in tallies.items())


def _when_sent(path: Path, wiring: Wiring) -> Iterator[tuple[Player, float]]:
    """Each event, with the time of the frame that had just arrived."""
    pipeline = Pipeline(wiring.analyzers())
    for item in read_recording([str(path)], Wants(sound=False)):
        yield from ((out, item.t) for out in pipeline.push(item) if isinstance(out, Player))
    yield from ((out, item.t) for out in pipeline.flush() if isinstance(out, Player))


def _clips() -> Iterator[str]:
    sources = {CORPUS / "clips" / row["file"]: row for row in rows("clips/sources.csv")}
    wiring = Wiring(load_settings(), [Player])
    found = {path: list(_when_sent(path, wiring)) for path in sources}
    for title, held_out in (("clips never trained on", True), ("clips trained on", False)):
        own = {path: found[path] for path, row in sources.items() if is_held_out(row) == held_out}
        firsts: dict[tuple[Path, str], float] = {}
        for row in reversed(rows("clips/numbers.csv")):
            if (path := CORPUS / "clips" / row["file"]) in own:
                firsts[path, row["number"]] = float(row["start_s"])
        delays_s = [
            min(sent) - legible_t
            for (path, number), legible_t in firsts.items()
            if (sent := [t for player, t in own[path] if player.number == number])
        ]
        yield (
            f"{title}: {len(delays_s)} of {len(firsts)} numbers, {sum(d <= 0.4 for d in delays_s)} of them "
            f"within 400 ms, in {sum(map(len, own.values()))} events"
        )
    bare = [path for path, row in sources.items() if row["sport"] in ("none", "tennis", "water_sports")]
    bare += [path for path, row in sources.items() if row["sport"] in ("snowboard", "cycling", "motorsport")]
    yield f"{sum(len(found[path]) for path in bare)} events in the {len(bare)} clips with no numbered shirts"


def report() -> Iterator[str]:
    found = events_of(Player, list(frames()))
    read = {path: {player.number for player in players} for path, players in found.items()}
    for title, tuning in (("frames never tuned on", False), ("tuning frames", True), ("both", None)):
        yield f"{title}: {score(read, frames(tuning))}"
    yield from _by_height(found, frames())
    yield from _clips()

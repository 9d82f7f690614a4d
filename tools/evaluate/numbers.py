"""Shirt numbers with no roster: in stills, and by the reader alone on the labelled bodies of clips."""

import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import av

from edge.events import Box, Player
from edge.media import Picture
from edge.vision.players.numbers import NumberReader
from tools.corpus import CORPUS, MODELS, Row, fold, rows
from tools.evaluate.names import SCORED
from tools.evaluate.scores import Tally, events_of

_SURE = 0.7


def frames(tuning: bool) -> dict[Path, list[Row]]:
    """Those never trained on. Thresholds were set on one half, by match; figures come from the other."""
    groups = {row["file"]: row["group"] or row["file"] for row in rows("jerseys/sources.csv")}
    labels: dict[Path, list[Row]] = defaultdict(list)
    for row in rows("jerseys/frames.csv"):
        is_tuning = fold(groups[row["file"]], 2) == 0
        if not row["file"].startswith("frames/nba") and is_tuning == tuning:
            labels[CORPUS / "jerseys" / row["file"]] += [row] if row["number"] else []
    return labels


def score(read: Mapping[Path, set[str]], labels: Mapping[Path, list[Row]]) -> Tally:
    tally = Tally()
    for path, boxes in labels.items():
        wanted = {box["number"] for box in boxes if box["optional"] != "1"}
        found = read[path] - ({box["number"] for box in boxes} - wanted)
        tally.add(len(found & wanted), len(found), len(wanted))
    return tally


def _labelled_bodies(clips: Sequence[str]) -> Iterator[tuple[Picture, Box, Row]]:
    labels: dict[tuple[str, int], list[Row]] = defaultdict(list)
    for row in rows("clips/people.csv"):
        if row["x"] and row["state"] != "unsure":
            labels[row["file"], int(row["frame"])].append(row)
    for clip in clips:
        with av.open(str(CORPUS / "clips" / clip)) as file:
            for index, frame in enumerate(file.decode(video=0)):
                picture = Picture.of_frame(frame)
                for row in labels[clip, index]:
                    x, y, w, h = (float(row[key]) for key in "xywh")
                    yield picture, (x, y, w, h), row


def _looks(clips: Sequence[str]) -> dict[str, float]:
    """One look at each body, twice a second, whichever way it faces."""
    reader, spent_s, looks, sure = NumberReader(MODELS), 0.0, [], []
    for picture, body, row in _labelled_bodies(clips):
        began_s = time.thread_time()
        reading = reader.read(picture, body)
        spent_s += time.thread_time() - began_s
        looks.append(player := (row["file"], row["shot"], row["kit"], row["number"]))
        if reading and reading.confidence >= _SURE:
            sure.append((player, reading.number == row["number"]))
    right = [player for player, is_right in sure if is_right]
    return {
        "sure looks that are right": len(right) / max(len(sure), 1),
        "players with a right look": len(set(right)) / len(set(looks)),
        "ms a look": 1000 * spent_s / len(looks),
    }


def figures() -> dict[str, float]:
    labels = frames(tuning=False)
    found = events_of(Player, list(labels))
    read = {path: {player.number for player in players} for path, players in found.items()}
    return {**score(read, labels).figures("stills"), **_looks(SCORED)}

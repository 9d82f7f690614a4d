"""Segments, commentary and whistles, on recordings that the sound model never heard."""

import csv
import subprocess
import sys
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from edge.events import Audio, Sound
from edge.sources.files import duration_s
from tools.corpus import CORPUS, Row, cached, is_held_out_sound, rows
from tools.evaluate.scores import Tally, events_of, matched

Starts = Sequence[tuple[float, str]]
_PROGRAMMES = 12


def recordings(label: str, held_out: bool = True) -> list[Path]:
    return [
        CORPUS / "sounds" / row["file"]
        for row in rows("sounds/sources.csv")
        if row["label"] == label and is_held_out_sound(row) == held_out
    ]


def programmes(held_out: bool = True) -> dict[Path, list[Row]]:
    """Made by the corpus's own mixer, from one half of the recordings."""
    folder = cached("programmes" if held_out else "training-programmes")
    if not (folder / "segments.csv").exists():
        for label in ("speech", "music", "noise", "crowd", "babble"):
            (folder / label).mkdir(parents=True, exist_ok=True)
            for path in recordings(label, held_out):
                (folder / label / path.name).write_bytes(path.read_bytes())
        mixer = next(CORPUS.rglob("mix.py"))
        subprocess.run([sys.executable, mixer, folder, folder, str(_PROGRAMMES)], check=True)
    segments = defaultdict(list)
    for row in csv.DictReader((folder / "segments.csv").read_text().splitlines()):
        segments[folder / row["file"]].append(row)
    return segments


def _labels(starts: Starts, seconds: float) -> np.ndarray:
    times, names = zip(*starts, strict=True)
    return np.array(names)[(np.searchsorted(times, np.arange(0.005, seconds, 0.01)) - 1).clip(0)]


def boundaries(
    found: Mapping[Path, Sequence[float]], truth: Mapping[Path, list[Row]], slack_s: float
) -> Tally:
    tally = Tally()
    for path, segments in truth.items():
        spans = [(float(row["start_s"]) - slack_s, float(row["start_s"]) + slack_s) for row in segments[1:]]
        tally.add(len(matched(found[path], spans)), len(found[path]), len(spans))
    return tally


def score(title: str, found: Mapping[Path, Starts], truth: Mapping[Path, list[Row]]) -> dict[str, float]:
    right = []
    for path, segments in truth.items():
        seconds = float(segments[-1]["end_s"])
        labelled = _labels([(float(row["start_s"]), row["label"]) for row in segments], seconds)
        right.append(_labels(found[path], seconds) == labelled)
    cuts = {path: [t for t, _ in starts[1:]] for path, starts in found.items()}
    return {
        f"{title} time right": float(np.concatenate(right).mean()),
        f"{title} boundary F1": boundaries(cuts, truth, 0.5).f1,
    }


def heard(paths: Sequence[Path]) -> dict[Path, Starts]:
    return {path: [(e.t, e.label) for e in events] for path, events in events_of(Audio, paths).items()}


def _through(name: str, options: Sequence[str], truth: Mapping[Path, list[Row]]) -> dict[Path, list[Row]]:
    for path in truth:
        if not (changed := path.with_suffix(f".{name}.wav")).exists():
            subprocess.run(["ffmpeg", "-v", "error", "-i", path, *options, changed], check=True)
    return {path.with_suffix(f".{name}.wav"): segments for path, segments in truth.items()}


def _whistles(paths: Sequence[Path]) -> list[int]:
    return [sum(e.label == "whistle" for e in events) for events in events_of(Sound, paths).values()]


def figures() -> dict[str, float]:
    truth, found = programmes(), dict[str, float]()
    echo = "aecho=0.9:0.9:23|47|83|131:0.5|0.35|0.25|0.15"
    room = f"sine=50,volume=0.02[hum];[0]{echo}[r];[r][hum]amix=2:first:2:1 1:0"
    for title, changed in (
        ("programmes", truth),
        ("12 dB quieter", _through("quiet", ["-lavfi", "volume=-12dB", "-ar", "16000"], truth)),
        ("echo and hum", _through("room", ["-lavfi", room, "-ar", "16000"], truth)),
        ("G.711", _through("g711", ["-ar", "8000", "-c:a", "pcm_mulaw"], truth)),
    ):
        found |= score(title, heard(list(changed)), changed)
    labels = [
        _labels(starts, duration_s(str(path))) for path, starts in heard(recordings("commentary")).items()
    ]
    blown, others = _whistles(recordings("whistle")), recordings("speech") + recordings("music")
    return found | {
        "commentary heard as speech": float(np.char.startswith(np.concatenate(labels), "speech").mean()),
        "recordings of a whistle": len(blown),
        "whistles found": int(np.count_nonzero(blown)),
        "false whistles": sum(_whistles(others)),
        "minutes of speech and music": sum(duration_s(str(path)) for path in others) / 60,
    }

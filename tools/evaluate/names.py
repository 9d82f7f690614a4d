"""Names and tags on real clips, by the corpus's own metrics, with default settings."""

import runpy
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec

from edge import analyze
from tools.corpus import CORPUS, rows

# Split by source. Nothing is trained or tuned on the scored clips, and their errors are never studied.
SCORED = tuple(f"d{number}.mp4" for number in (*range(26, 34), 52, 55, 63))
TUNING = tuple(f"d{number:02}.mp4" for number in (2, 3, 4, 5, 6, 10, 13, 14, 19, 20, 22, 24, 25, 53, 61, 65))
WITHOUT_NUMBERS = tuple(f"d{number}.mp4" for number in (38, 39, 40, *range(43, 48), 49, 50, 51))
Events = dict[str, list[dict[str, Any]]]


@cache
def _metrics() -> dict[str, Any]:
    return runpy.run_path(str(CORPUS / "metrics.py"))


def events_of(
    clips: Iterable[str], folder: Path = CORPUS / "clips", settings: Mapping[str, Any] | None = None
) -> Events:
    """Each clip is analysed with the sheet that the metrics prescribe, where its kits are known."""
    kits = {row["file"]: row for row in rows("clips/kits.csv") if row["kit_a"]}
    events = {}
    with TemporaryDirectory() as scratch:
        for clip in clips:
            sheet = Path(scratch, "sheet.csv") if clip in kits else None
            if sheet:
                sheet.write_text(_metrics()["roster"](kits[clip]))
            found = analyze(folder / clip, only="player,position", roster=sheet, settings=settings)
            events[clip] = msgspec.to_builtins(list(found))
    return events


def score(events: Events) -> dict[str, float]:
    metrics = _metrics()
    metrics["ONLY"].clear()
    metrics["ONLY"].update(events)
    return {
        f"{job} {name}": value
        for job in ("names", "tags")
        for name, value in metrics[job](CORPUS / "clips", events).items()
    }


def figures() -> dict[str, float]:
    scores = score(events_of(SCORED))
    false = [
        event for each in events_of(WITHOUT_NUMBERS).values() for event in each if event["type"] == "player"
    ]
    wanted = ("names precision", "names recall", "tags precision", "tags coverage")
    return {**{name: scores[name] for name in wanted}, "players where there are no numbers": len(false)}


def report() -> Iterator[str]:
    for name, value in figures().items():
        yield f"{name}: {value:.3g}"

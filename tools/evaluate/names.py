"""Names and tags on real clips, by the corpus's own metrics, with default settings."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from edge import analyze
from edge.events import Event, Player
from tools.corpus import CORPUS, rows
from tools.evaluate.scores import by_corpus_metric, corpus_metrics

# Split by source. Nothing is trained or tuned on the scored clips, and their errors are never studied.
SCORED = tuple(f"d{number}.mp4" for number in (*range(26, 34), 52, 55, 63))
TUNING = tuple(f"d{number:02}.mp4" for number in (2, 3, 4, 5, 6, 10, 13, 14, 19, 20, 22, 24, 25, 53, 61, 65))
WITHOUT_NUMBERS = tuple(f"d{number}.mp4" for number in (38, 39, 40, *range(43, 48), 49, 50, 51))
Events = dict[str, list[Event]]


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
                sheet.write_text(corpus_metrics()["roster"](kits[clip]))
            events[clip] = list(
                analyze(folder / clip, only="player,position", roster=sheet, settings=settings)
            )
    return events


def score(events: Events) -> dict[str, float]:
    return {
        f"{job} {name}": value
        for job in ("names", "tags")
        for name, value in by_corpus_metric(job, "clips", events).items()
    }


def figures() -> dict[str, float]:
    false = sum(isinstance(event, Player) for each in events_of(WITHOUT_NUMBERS).values() for event in each)
    return score(events_of(SCORED)) | {"players where there are no numbers": false}

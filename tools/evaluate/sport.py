"""The sport of stills and clips that are only ever scored. No verdict counts as wrong."""

from pathlib import Path

from edge.events import SPORTS, Sport
from tools.corpus import CORPUS, Part, rows, scene_part, scene_stills
from tools.evaluate.recalls import recalls
from tools.evaluate.scores import events_of


def _last_verdicts(title: str, labels: dict[Path, str]) -> dict[str, float]:
    last = {path: events[-1].sport for path, events in events_of(Sport, list(labels)).items() if events}
    scores = recalls((label, last.get(path)) for path, label in labels.items())
    return {f"{title}, {name}": value for name, value in scores.items()}


def figures(part: Part = "score") -> dict[str, float]:
    named = {"soccer": "football"} | {sport: sport for sport in SPORTS}
    clips = {
        CORPUS / "clips" / row["file"]: named.get(row["sport"], "other")
        for row in rows("clips/sources.csv")
        if scene_part(row) == part
    }
    return _last_verdicts("stills", scene_stills("sports", part)) | _last_verdicts("clips", clips)

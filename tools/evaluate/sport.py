"""The sport of stills and clips that neither the shot model nor the sport model saw."""

from collections.abc import Iterator

from edge.events import SPORTS, Sport
from tools.corpus import CORPUS, held_out_stills, is_held_out, rows
from tools.evaluate.scores import events_of, recalls


def report() -> Iterator[str]:
    named = {"soccer": "football"} | {sport: sport for sport in SPORTS}
    clips = {
        CORPUS / "clips" / row["file"]: named.get(row["sport"], "other")
        for row in rows("clips/sources.csv")
        if is_held_out(row)
    }
    for title, labels in (("stills", held_out_stills("sports")), ("clips", clips)):
        found = events_of(Sport, list(labels))
        yield f"{title}: {recalls((label, found[path][-1].sport) for path, label in labels.items())}"

"""Views of stills from sources that the shot model never saw."""

from collections.abc import Iterator

from edge.events import View
from tools.corpus import held_out_stills
from tools.evaluate.scores import events_of, recalls


def report() -> Iterator[str]:
    labels = held_out_stills("views")
    found = events_of(View, list(labels))
    yield recalls((label, found[path][0].view) for path, label in labels.items())

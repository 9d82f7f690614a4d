"""Views of stills from sources that the view models never trained on."""

from edge.events import View
from tools.corpus import Part, scene_stills
from tools.evaluate.recalls import recalls
from tools.evaluate.scores import events_of


def figures(part: Part = "score") -> dict[str, float]:
    labels = scene_stills("views", part)
    found = events_of(View, list(labels))
    return recalls((label, found[path][0].view) for path, label in labels.items())

"""Speed against names for each search strategy, on the tuning clips."""

import time

from edge.vision.strategies import STRATEGIES
from tools.evaluate.names import TUNING, events_of, score

# At the default height one tile is the whole picture, and the tiled strategies are all alike.
_HEIGHTS_PX = (270, 400)


def figures() -> dict[str, float]:
    found = {}
    for height_px in _HEIGHTS_PX:
        for strategy in STRATEGIES if height_px != _HEIGHTS_PX[0] else ("strided", "full"):
            began_s, title = time.process_time(), f"{strategy} at {height_px}"
            settings = {"players.strategy": strategy, "players.search_height_px": height_px}
            scores = score(events_of(TUNING, settings=settings))
            found[f"{title}, CPU seconds"] = time.process_time() - began_s
            found |= {f"{title}, {name}": scores[name] for name in ("names recall", "tags coverage")}
    return found

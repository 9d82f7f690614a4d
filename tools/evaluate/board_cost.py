"""What the scoreboard costs for each frame of a feed: python -m tools.evaluate.board_cost FILE...

This is CPU time after the first seconds. It includes sampling, and whatever decoding only the board needs.
"""

import sys
import time

from edge.config import load_settings
from edge.loop import Pipeline
from edge.media import BoardReading, ShotFrame
from edge.sources.container import Wants
from edge.sources.files import read_recording
from edge.vision.scoreboard.analyzer import ScoreboardAnalyzer
from edge.wiring import Wiring

_WARM_UP_S = 3.0


def cost(path: str) -> tuple[float, int]:
    """Milliseconds for each frame of the source, and how many readings there were."""
    wiring = Wiring(load_settings(None, {}), [ShotFrame])
    analyzer = ScoreboardAnalyzer.create(wiring.setup(live=False))
    spent_s, readings, indices = 0.0, 0, []
    for item in Pipeline(wiring.analyzers()).run_through(read_recording([path], Wants(True, False))):
        if isinstance(item, ShotFrame):
            began_s = time.thread_time()
            readings += sum(isinstance(said, BoardReading) for said in analyzer.push(item))
            if item.frame.t > _WARM_UP_S:
                spent_s += time.thread_time() - began_s
                indices.append(item.frame.index)
    return 1000 * spent_s / (indices[-1] - indices[0]), readings


if __name__ == "__main__":
    for name in sys.argv[1:]:
        print("{}: {:.3f} ms a frame, {} readings".format(name, *cost(name)))

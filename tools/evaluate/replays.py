"""The time marked as replay, in the clips that are only ever scored.

`python -m tools.evaluate.replays` also prints the figures of the other clips, which guided the design.
"""

from tools.evaluate.boards import clip_paths, measure


def figures(is_scored: bool = True) -> dict[str, float]:
    return measure("replays", clip_paths("replays", is_scored), "replay")


if __name__ == "__main__":
    print("scored:", figures())
    print("studied:", figures(is_scored=False))

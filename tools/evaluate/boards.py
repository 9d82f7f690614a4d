"""Scoreboards in stills and clips, on the designs and sources that are only ever scored.

`python -m tools.evaluate.boards` also prints the figures of the other part, which guided the design.
"""

from functools import cache
from pathlib import Path

from edge import analyze
from tools.corpus import CORPUS, Row, fold, rows
from tools.evaluate.scores import by_corpus_metric


def is_scored_still(still: Row) -> bool:
    """Whole designs; the frames without a board count as one."""
    return fold(still["design"], 2) == 1


@cache
def scored_clips() -> frozenset[str]:
    """Whole sources. One that also gave stills goes where their design went."""
    stills = [row for row in rows("boards/sources.csv") if row["design"] != "none"]
    by_design = {row["repo"]: is_scored_still(row) for row in stills}
    # A false score in this clip was looked at, and led to a rule.
    clips = [row for row in rows("clips/sources.csv") if row["file"] != "d70.mp4"]
    return frozenset(row["file"] for row in clips if by_design.get(row["repo"], fold(row["repo"], 2) == 1))


def measure(metric: str, paths: list[Path], only: str) -> dict[str, float]:
    """One of the corpus's metrics, over these files alone."""
    events = {path.name: analyze(path, only=only) for path in paths}
    return by_corpus_metric(metric, paths[0].parent.name, events)


def clip_paths(labels: str, is_scored: bool) -> list[Path]:
    names = sorted({row["file"] for row in rows(f"clips/{labels}.csv")})
    return [CORPUS / "clips" / name for name in names if (name in scored_clips()) == is_scored]


def figures(is_scored: bool = True) -> dict[str, float]:
    names = [row["file"] for row in rows("boards/sources.csv") if is_scored_still(row) == is_scored]
    stills = measure("boards", [CORPUS / "boards" / name for name in names], "score")
    clips = measure("scores", clip_paths("scores", is_scored), "score,goal")
    return {
        **{f"stills {name}": stills[name] for name in ("precision", "recall", "clock", "teams", "boards")},
        "clips exact": clips["exact_share"],
        "clips with a board": clips["boards"],
        "clips with a false score": clips["false"],
        "goals": clips["goals"],
        "goals found": clips["goals_found"],
    }


if __name__ == "__main__":
    print("scored:", figures())
    print("studied:", figures(is_scored=False))

"""`python -m tools.evaluate [JOB...]` prints figures, and holds them to their floors. By default, all."""

import json
import sys
from importlib import import_module
from pathlib import Path

FLOORS: dict[str, dict[str, dict[str, float]]] = json.loads(
    Path(__file__).with_name("floors.json").read_text()
)
"""For each job and figure, the `least` or the `most` that it may be."""


def misses(job: str, figures: dict[str, float]) -> list[str]:
    return [
        f"{job}: {name} is {figures[name]:.3f}, outside {limits}"
        for name, limits in FLOORS.get(job, {}).items()
        if not limits.get("least", 0) <= figures[name] <= limits.get("most", float("inf"))
    ]


def main(jobs: list[str]) -> None:
    failures = []
    for job in jobs or FLOORS:
        figures = import_module(f"tools.evaluate.{job}").figures()
        print(*(f"{job}: {name}: {value:.4g}" for name, value in figures.items()), sep="\n", flush=True)
        failures += misses(job, figures)
    if failures:
        sys.exit("\n".join(failures))


main(sys.argv[1:])

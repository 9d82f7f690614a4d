"""Whole-process CPU beside the peers: `python -m tools.bench [FEED...]`, with `scenedetect` on the PATH."""

import os
import subprocess
import sys
from collections.abc import Sequence

from edge.sources.files import duration_s
from tools.bench.feeds import CODINGS, feed
from tools.peers import TOUCHLINE

_ROUNDS, _HEADLINES = 3, list(CODINGS)[:2]


def cost(command: Sequence[object]) -> tuple[float, float]:
    """CPU seconds, user and system, and peak resident MB."""
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode:
        sys.exit(f"this failed: {' '.join(map(str, command))}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    print("| Feed | % of a core | MB | `scenedetect` | `scdet` | full decode |\n|---|--:|--:|--:|--:|--:|")
    for name in sys.argv[1:] or CODINGS:
        path = feed(name)
        decode = ["ffmpeg", "-nostdin", "-threads", "1", "-i", path, "-an"]
        commands: list[Sequence[object]] = [
            [*TOUCHLINE, "analyze", path],
            ["scenedetect", "-q", "-i", path, "detect-adaptive"],
            [*decode, "-vf", "scdet", "-f", "null", "-"],
            [*decode, "-f", "null", "-"],
        ]
        # In turns, and the best of each, so that a busy moment favours nobody.
        rounds = [
            [cost(command) for command in commands] for _ in range(_ROUNDS if name in _HEADLINES else 1)
        ]
        (ours_s, peak_mb), *others = map(min, zip(*rounds, strict=True))
        ratios = " | ".join(f"{cpu_s / ours_s:.2f}" for cpu_s, _ in others)
        print(
            f"| {name} | {100 * ours_s / duration_s(str(path)):.1f} | {peak_mb:.0f} | {ratios} |", flush=True
        )


if __name__ == "__main__":
    main()

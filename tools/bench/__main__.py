"""Whole processes beside PySceneDetect: `python -m tools.bench [FEED...]`, with `scenedetect` on the PATH."""

import sys

from edge.sources.files import duration_s
from tools.bench.cost import best_costs
from tools.bench.feeds import CODINGS, feed
from tools.bench.findings import findings
from tools.peers import TOUCHLINE

_ROUNDS, _HEADLINES = 3, ("h264", "mjpeg")


def main() -> None:
    print("| Feed | % of a core | MB | CPU | Wall | CPU, cuts alone | Found |\n|---|--:|--:|--:|--:|--:|---|")
    for name in sys.argv[1:] or CODINGS:
        path = feed(name)
        commands = (
            [*TOUCHLINE, "analyze", path],
            [*TOUCHLINE, "analyze", path, "--only", "transition"],
            ["scenedetect", "-q", "-i", path, "detect-adaptive"],
        )
        ours, cuts, peer = best_costs(commands, _ROUNDS if name in _HEADLINES else 1)
        length_s = duration_s(str(path))
        print(
            f"| {CODINGS[name][0]} | {100 * ours.cpu_s / length_s:.1f} | {ours.peak_mb:.0f} "
            f"| {peer.cpu_s / ours.cpu_s:.2f} | {peer.wall_s / ours.wall_s:.2f} "
            f"| {peer.cpu_s / cuts.cpu_s:.2f} | {findings(ours.printed, length_s)} |",
            flush=True,
        )


if __name__ == "__main__":
    main()

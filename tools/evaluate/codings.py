"""Names on the scored clips when they arrive as 1080p25, coded as the speed feeds are."""

import subprocess

from tools.bench.feeds import CODINGS, FITTED, FPS
from tools.corpus import CORPUS, cached
from tools.evaluate.names import SCORED, events_of, score


def figures() -> dict[str, float]:
    found: dict[str, float] = {}
    for coding in ("h264", "mjpeg"):
        (folder := cached(f"clips-{coding}")).mkdir(exist_ok=True)
        options = ["-vf", f"fps={FPS},{FITTED}", *CODINGS[coding][1].split(), "-an", "-f", "mov"]
        for clip in SCORED:
            if not (folder / clip).exists():
                source = CORPUS / "clips" / clip
                subprocess.run(["ffmpeg", "-v", "error", "-i", source, *options, folder / clip], check=True)
        scores = score(events_of(SCORED, folder))
        found |= {f"{coding} {name}": scores[name] for name in ("names precision", "names recall")}
    return found

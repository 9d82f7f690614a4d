"""The speed feeds: corpus football with sound, about half of it close or medium shots.

`python -m tools.bench.feeds [FEED...]` makes them ahead of a measurement.
"""

import subprocess
import sys
from pathlib import Path

from tools.corpus import CORPUS, cached

FPS = 25
CLIPS_S = {"d01": 23.6, "d27": 5.4, "d26": 7.6, "d28": 5.2, "d31": 5.8, "d33": 5.0, "d08": 21.8}
"""Each clip in turn, and how much of it is taken."""
FITTED = "scale=1920:1080:force_original_aspect_ratio=decrease,pad=1920:1080:-1:-1,setsar=1"
_H264, _MJPEG = "-c:v libx264 -b:v 6M -g 50", "-c:v mjpeg -q:v 4 -pix_fmt yuvj422p"
_QUICK = "-c:v libx264 -preset veryfast -g 50"
CODINGS = {
    "h264": ("H.264 1080p25", _H264),
    "mjpeg": ("MJPEG 1080p25", _MJPEG),
    "sd": ("H.264 576p25", "-c:v libx264 -b:v 1500k -g 50 -s 720x576"),
    "yuyv": ("YUYV 720p25", "-c:v rawvideo -pix_fmt yuyv422 -s 1280x720"),
    "no-b": ("H.264 1080p25, no B-frames", f"{_QUICK} -b:v 6M -bf 0"),
    "4k": ("H.264 2160p25", f"{_QUICK} -b:v 20M -s 3840x2160 -t 16"),
    "hevc": (
        "HEVC 1080p25",
        "-c:v libx265 -preset ultrafast -b:v 4M -g 50 -x265-params log-level=none -t 32",
    ),
}
"""The title and FFmpeg's options of each feed."""


def feed(name: str) -> Path:
    path = cached(f"speed-{name}.{'mov' if name == 'yuyv' else 'mkv'}")
    if not path.exists():
        inputs = [word for clip in CLIPS_S for word in ("-i", str(CORPUS / "clips" / f"{clip}.mp4"))]
        graph = "".join(
            f"[{i}:v]fps={FPS},trim=duration={length_s},{FITTED}[v{i}];"
            f"[{i}:a]atrim=duration={length_s}[a{i}];"
            for i, length_s in enumerate(CLIPS_S.values())
        )
        graph += "".join(f"[v{i}][a{i}]" for i in range(len(CLIPS_S))) + f"concat={len(CLIPS_S)}:1:1"
        coding = [*CODINGS[name][1].split(), "-c:a", "aac", "-ar", "48000", "-ac", "2"]
        _write(path, [*inputs, "-lavfi", graph, *coding])
    return path


def looped(name: str, minutes: float) -> Path:
    """A feed repeated to the length of a match, without coding it again."""
    path = cached(f"speed-{name}-{minutes:g}min.mkv")
    if not path.exists():
        _write(path, ["-stream_loop", "-1", "-i", str(feed(name)), "-t", str(60 * minutes), "-c", "copy"])
    return path


def _write(path: Path, arguments: list[str]) -> None:
    draft = path.with_stem(f"draft-{path.stem}")
    subprocess.run(["ffmpeg", "-nostdin", "-v", "error", "-y", *arguments, draft], check=True)
    draft.rename(path)


if __name__ == "__main__":
    for each in sys.argv[1:] or CODINGS:
        print(feed(each), flush=True)

"""The speed feeds: corpus football with sound, about half of it close or medium shots."""

import subprocess
from pathlib import Path

from tools.corpus import CORPUS, cached

_CLIPS = ("d01", "d08", "d06")
_H264, _MJPEG = "-c:v libx264 -b:v 6M -g 50", "-c:v mjpeg -q:v 4 -pix_fmt yuvj422p"
CODINGS = {
    "H.264 1080p25": _H264,
    "MJPEG 1080p25": _MJPEG,
    "H.264 1080p25, no B-frames": f"{_H264} -preset veryfast -bf 0 -t 30",
    "H.264 1080p50": f"{_H264} -preset veryfast -r 50 -t 20",
    "H.264 720p25": "-c:v libx264 -preset veryfast -b:v 3M -g 50 -s 1280x720 -t 30",
    "H.264 576p25": "-c:v libx264 -preset veryfast -b:v 1500k -g 50 -s 720x576 -t 30",
    "H.264 2160p25": "-c:v libx264 -preset veryfast -b:v 20M -g 50 -s 3840x2160 -t 10",
    "HEVC 1080p25": "-c:v libx265 -preset ultrafast -b:v 4M -g 50 -x265-params log-level=none -t 20",
    "YUYV 720p25": "-c:v rawvideo -pix_fmt yuyv422 -s 1280x720 -t 30",
    "H.264 1080p25, 5 s": f"{_H264} -t 5",
}


def feed(name: str) -> Path:
    path = cached("".join(filter(str.isalnum, name)) + (".mov" if "YUYV" in name else ".mkv"))
    if not path.exists():
        inputs = [word for clip in _CLIPS for word in ("-i", str(CORPUS / "clips" / f"{clip}.mp4"))]
        scaled = "".join(f"[{i}:v]fps=25,scale=1920:1080,setsar=1[v{i}];" for i in range(len(_CLIPS)))
        joined = "".join(f"[v{i}][{i}:a]" for i in range(len(_CLIPS))) + f"concat={len(_CLIPS)}:1:1"
        coding = [*CODINGS[name].split(), "-c:a", "aac", "-ar", "48000"]
        draft = path.with_stem("draft")
        subprocess.run(
            ["ffmpeg", "-v", "error", "-y", *inputs, "-lavfi", scaled + joined, *coding, draft], check=True
        )
        draft.rename(path)
    return path

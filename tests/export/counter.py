"""Footage whose every picture says which second it is, so that a cut can be checked by looking."""

import subprocess

import av
import numpy as np

from tests.footage import need

H264 = "-c:v libx264 -preset ultrafast -bf 2 -g 50 -pix_fmt yuv420p -c:a aac"
_DARKEST, _STEP = 40, 20


def write_counter(path, seconds, first_s=0, coding=H264, loudness="0.1", rate="25"):
    """The tens are the left half's brightness, and the units the right's. `loudness` may depend on t."""
    need("ffmpeg")
    second = f"floor(T+{first_s}+0.001)"
    luma = f"{_DARKEST}+{_STEP}*if(lt(X,W/2),floor({second}/10),mod({second},10))"
    picture = f"color=s=16x10:r={rate},format=yuv420p,geq=lum='{luma}':cb=128:cr=128"
    picture += ",scale=320:180:flags=neighbor,setsar=1"
    sound = ["-f", "lavfi", "-i", f"aevalsrc='({loudness})*sin(6283*t)':s=32000"] if loudness else []
    command = ["ffmpeg", "-v", "error", "-y", "-f", "lavfi", "-i", picture, *sound, "-t", str(seconds)]
    subprocess.run([*command, "-threads", "1", *coding.split(), path], check=True)
    return path


def second_of(left_luma, right_luma):
    tens, units = (round((luma - _DARKEST) / _STEP) for luma in (left_luma, right_luma))
    return 10 * tens + units


def lumas(path):
    """Each picture's time and its Y plane."""
    with av.open(str(path)) as file:
        return [
            (frame.time, frame.to_ndarray()[: frame.height].astype(int)) for frame in file.decode(video=0)
        ]


def seconds_shown(path, from_s=0):
    """The second of the footage that is on show half-way through each second of the video."""
    pictures = lumas(path)
    middles = np.arange(from_s + 0.5, pictures[-1][0], 1)
    nearest = (min(pictures, key=lambda picture: abs(picture[0] - t))[1] for t in middles)
    return [second_of(luma[20, 80], luma[20, 240]) for luma in nearest]


def sound_of(path):
    with av.open(str(path)) as file:
        return np.hstack([frame.to_ndarray()[0] for frame in file.decode(audio=0)])

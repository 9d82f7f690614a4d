"""The demo match: its shots, sound, chat and team sheet. The analyzers see only the files."""

import filecmp
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from edge.demo import sound
from edge.demo.scene import HEIGHT, WIDTH, Figure, Shot, draw_board, draw_shot, scatter
from edge.files import refuse_overwrite, whole_or_not_at_all, write_whole
from edge.media import SAMPLE_RATE

FPS = 25
_RED, _SKY = (46, 16, 200), (235, 185, 115)
SHOTS = (
    Shot("long", 4, scatter(1, (_RED, _SKY)), seed=1),
    Shot("medium", 4, (Figure(0.36, 0.5, 0.62, _RED, "7"), Figure(0.68, 0.52, 0.58, _SKY, "23")), seed=2),
    Shot("closeup", 3, (Figure(0.5, 0.6, 1.5, _SKY, "10"),), seed=3),
    Shot("long", 5, scatter(4, (_RED, _SKY)), seed=4),
    Shot("closeup", 4, (Figure(0.48, 0.6, 1.5, _RED, "10"),), seed=5),
    Shot("outfield", 3, seed=6),
    Shot("medium", 4, (Figure(0.55, 0.5, 0.66, _RED, "14"),), seed=7),
    Shot("graphic", 3, seed=8),
)
SECONDS = round(sum(shot.seconds for shot in SHOTS))
GOAL_S, WHISTLE_S = 15, 2
SCORE_CHANGE_S = GOAL_S + 1.5
FIRST_CLOCK_S = 23 * 60 + 10
_ROSTER = """\
team,number,name,colour
Reds,7,Red Winger,#c8102e
Reds,10,Red Striker,#c8102e
Reds,14,Red Captain,#c8102e
Blues,10,Blue Playmaker,#73b9eb
Blues,23,Blue Defender,#73b9eb
"""
_CALM_CHAT = ("good evening all", "who is playing in midfield today?", "come on reds", "tight game so far")
_GOAL_CHAT = ("GOAL", "WOW", "WHAT A GOAL!!!", "OMG", "LETS GO", "PogChamp", "wow", "GG")


def sound_track() -> np.ndarray:
    rng, t = np.random.default_rng(0), np.arange(SECONDS * SAMPLE_RATE) / SAMPLE_RATE
    thrill = np.interp(t - GOAL_S, (0, 0.7, 5, 9), (0, 1, 0.8, 0))
    track = 0.012 * (1 + 9 * thrill) * sound.crowd(rng, thrill) + 0.035 * (1 + 2 * thrill) * sound.voice(
        rng, thrill
    )
    blast = 0.1 * sound.whistle(0.6)
    track[WHISTLE_S * SAMPLE_RATE :][: len(blast)] += blast
    return track.clip(-1, 1).astype(np.float32)


def _chat() -> str:
    rng = np.random.default_rng(0)
    lines = [(t, rng.choice(_CALM_CHAT)) for t in rng.uniform(0, SECONDS, 20)]
    lines += [(t, rng.choice(_GOAL_CHAT)) for t in rng.uniform(GOAL_S + 2, GOAL_S + 9, 70)]
    return "seconds,text\n" + "".join(f"{t:.2f},{text}\n" for t, text in sorted(lines))


def _pictures() -> Iterator[np.ndarray]:
    moments = ((shot, step / FPS) for shot in SHOTS for step in range(round(shot.seconds * FPS)))
    for index, (shot, t) in enumerate(moments):
        picture = draw_shot(shot, t)
        if shot.view != "graphic":
            score = (0, 0) if index < SCORE_CHANGE_S * FPS else (1, 0)
            draw_board(picture, (("REDS", _RED), ("BLUES", _SKY)), score, FIRST_CLOCK_S + index // FPS)
        yield picture


def write_match(folder: Path, force: bool = False) -> tuple[Path, Path, Path]:
    """Returns the video, the roster and the chat log. A file that differs is replaced only by `force`."""
    video, roster, chat = folder / "demo.mp4", folder / "demo-roster.csv", folder / "demo-chat.csv"
    texts = {roster: _ROSTER.encode(), chat: _chat().encode()}
    for path, text in texts.items():
        refuse_overwrite(path, (), may_replace=force or (path.is_file() and path.read_bytes() == text))
    with whole_or_not_at_all(video) as draft:
        _write_video(draft)
        refuse_overwrite(
            video, (), may_replace=force or (video.is_file() and filecmp.cmp(video, draft, False))
        )
    for path, text in texts.items():
        write_whole(path, text)
    return video, roster, chat


def _write_video(path: Path) -> None:
    track, block = sound_track(), SAMPLE_RATE // FPS
    with av.open(f"file:{path}", "w", "mp4") as file:
        pictures = file.add_stream("libx264", FPS, {"preset": "ultrafast", "crf": "20", "g": "50"})
        codec = pictures.codec_context
        codec.width, codec.height, codec.pix_fmt = WIDTH, HEIGHT, "yuv420p"
        audio = file.add_stream("aac", SAMPLE_RATE, layout="mono")
        for index, picture in enumerate(_pictures()):
            file.mux(pictures.encode(av.VideoFrame.from_ndarray(picture, format="bgr24")))
            samples = av.AudioFrame.from_ndarray(track[None, index * block :][:, :block], "flt", "mono")
            samples.sample_rate, samples.pts, samples.time_base = (
                SAMPLE_RATE,
                index * block,
                Fraction(1, SAMPLE_RATE),
            )
            file.mux(audio.encode(samples))
        file.mux([*pictures.encode(None), *audio.encode(None)])

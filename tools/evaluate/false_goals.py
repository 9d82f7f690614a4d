"""Looks for false goals in hours of spliced footage: python -m tools.evaluate.false_goals --hours 6

Each of the corpus's real boards in turn is laid over clips that have none, for a match of its own.
It fades and slides in and out, wipes cross it, and the footage is compressed anew, often badly.
Its score never changes, so any goal is false. There are 4 frames a second: more would not be looked at.
"""

import argparse
import random
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import cv2
import numpy as np

from edge import analyze
from edge.events import Goal, Score
from tools.corpus import CORPUS, Row, rows
from tools.evaluate.boards import is_scored_still, scored_clips

_FPS, _WIDTH, _HEIGHT = 4, 768, 432
_CHANGE_S = 1.0
"""How long the board takes to come or go, and a wipe to cross."""


def _backgrounds(only_studied: bool) -> list[list[np.ndarray]]:
    clips = []
    for row in rows("clips/scores.csv"):
        if not row["scores"] and not (only_studied and row["file"] in scored_clips()):
            with av.open(str(CORPUS / "clips" / row["file"])) as file:
                frames: list[np.ndarray] = []
                for index, frame in enumerate(file.decode(video=0)):
                    if index == 240:
                        break
                    if index % 6 == 0:
                        frames.append(frame.to_ndarray(width=_WIDTH, height=_HEIGHT, format="bgr24"))
            clips.append(frames)
    return clips


def _pictures(still: Row, backgrounds: list[list[np.ndarray]], rng: random.Random) -> Iterator[np.ndarray]:
    """One splice: a clip, mostly with the board coming, staying and going."""
    image = np.asarray(cv2.imread(str(CORPUS / "boards" / still["file"])))
    image = cv2.resize(image, (_WIDTH, _HEIGHT), interpolation=cv2.INTER_AREA)
    x, y, w, h = (float(still[key]) for key in "xywh")
    area = np.s_[int(y * _HEIGHT) : int((y + h) * _HEIGHT) + 2, int(x * _WIDTH) : int((x + w) * _WIDTH) + 2]
    clip, seconds, manner = (
        rng.choice(backgrounds),
        rng.uniform(4, 16),
        rng.choice(("cut", "fade", "slide", "away")),
    )
    wipe_s, blur_px = rng.uniform(0, 2 * seconds), rng.choice((0, 0, rng.uniform(0.4, 0.9)))
    board = cv2.GaussianBlur(image[area], (0, 0), blur_px) if blur_px else image[area]
    there_and_back = clip + clip[::-1]
    for index in range(round(seconds * _FPS)):
        t, picture = index / _FPS, there_and_back[index % len(there_and_back)].copy()
        shown = 1.0 if manner == "cut" else min(1.0, min(t, seconds - t) / _CHANGE_S)
        if manner == "slide":
            columns = round(shown * board.shape[1])
            picture[area][:, :columns] = board[:, :columns]
        elif manner != "away":
            picture[area] = cv2.addWeighted(board, shown, picture[area], 1 - shown, 0)
        if 0 <= t - wipe_s < _CHANGE_S:
            left = round((t - wipe_s) / _CHANGE_S * _WIDTH)
            picture[:, left : left + _WIDTH // 5] = (160, 40, 90)
        yield picture


def _write_match(path: Path, still: Row, backgrounds: list[list[np.ndarray]], seconds: float) -> float:
    """Each splice has an encoder and a quality of its own. Returns the true length."""
    rng, count = random.Random(still["file"]), 0
    with av.open(str(path), "w") as file:
        stream = file.add_mux_stream("h264", _FPS, width=_WIDTH, height=_HEIGHT)
        while count < seconds * _FPS:
            encoder = av.CodecContext.create("libx264", "w")
            encoder.width, encoder.height, encoder.pix_fmt = _WIDTH, _HEIGHT, "yuv420p"
            encoder.time_base, encoder.thread_count = Fraction(1, _FPS), 1
            encoder.options = {
                "preset": "ultrafast",
                "tune": "zerolatency",
                "qp": str(rng.randint(24, 42)),
                "g": "12",
            }
            for picture in _pictures(still, backgrounds, rng):
                frame = av.VideoFrame.from_ndarray(
                    cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420), format="yuv420p"
                )
                frame.pts, count = count, count + 1
                for packet in encoder.encode(frame):
                    packet.stream = stream
                    file.mux(packet)
    return count / _FPS


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--hours", type=float, default=6)
    parser.add_argument(
        "--studied", action="store_true", help="only what may be studied, naming each failure"
    )
    options = parser.parse_args()
    stills = [row for row in rows("boards/sources.csv") if row["home_score"]]
    stills = [row for row in stills if not (options.studied and is_scored_still(row))]
    backgrounds, counts, hours = _backgrounds(options.studied), Counter[str](), Counter[str]()
    with TemporaryDirectory() as folder:
        for still in stills:
            path = Path(folder) / "match.ts"
            length_h = _write_match(path, still, backgrounds, options.hours * 3600 / len(stills)) / 3600
            events = list(analyze(path, only="score,goal"))
            scores = [
                f"{event.home_score}-{event.away_score}" for event in events if isinstance(event, Score)
            ]
            wrong = [score for score in scores if score != f"{still['home_score']}-{still['away_score']}"]
            goals = sum(isinstance(event, Goal) for event in events)
            counts.update({"matches": 1, "false goals": goals, "false scores": len(wrong)})
            hours.update(
                {"hours": length_h, "hours of matches whose board was read": length_h if scores else 0}
            )
            if (goals or wrong) and options.studied:
                print(still["file"], *scores, flush=True)
    print(dict(counts), {name: round(amount, 2) for name, amount in hours.items()})


if __name__ == "__main__":
    main()

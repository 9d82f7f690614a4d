"""Times each stage on a drawn match, and judges which inputs this board can keep up with."""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import cv2
import numpy as np

from edge.config import Settings
from edge.demo.match import SHOTS, sound_track
from edge.demo.scene import draw_shot
from edge.loop import Pipeline
from edge.media import SAMPLE_RATE, Analyzer, Frame, Picture, Samples, Tick
from edge.sources.container import Wants
from edge.sources.files import read_recording
from edge.wiring import Wiring

_FPS, _FRAMES = 25, 24
_INPUTS = (
    ("MJPEG", "mjpeg", 720),
    ("MJPEG", "mjpeg", 1080),
    ("H.264", "libx264", 720),
    ("H.264", "libx264", 1080),
)
_STAGES = {
    "FrameChooser": "thumbnails",
    "SignalWatch": "thumbnails",
    "TransitionAnalyzer": "transitions",
    "ViewAnalyzer": "views",
    "ScoreboardAnalyzer": "scoreboard",
    "ReplayAnalyzer": "replays",
    "PlayerAnalyzer": "players",
    "SportAnalyzer": "sport",
    "Listener": "sound",
}
# Room for a busier match than the drawn one, and for the outputs.
_COMFORTABLE, _POSSIBLE = 0.6, 0.95


class TimedPipeline(Pipeline):
    def __init__(self, analyzers: list[Analyzer]) -> None:
        super().__init__(analyzers)
        self.costs_s: defaultdict[str, float] = defaultdict(float)

    def _results(self, index: int, item: object | None) -> Iterable[object]:
        name = _STAGES.get(type(self._analyzers[index]).__name__, "the rest")
        began_s = time.thread_time()
        for result in super()._results(index, item):
            self.costs_s[name] += time.thread_time() - began_s
            yield result
            began_s = time.thread_time()
        self.costs_s[name] += time.thread_time() - began_s


def timed_pipeline(wiring: Wiring) -> TimedPipeline:
    return TimedPipeline(wiring.analyzers(wiring.setup(live=True)))


def _match() -> Iterator[object]:
    """Two seconds of each shot."""
    sound, index = sound_track(), 0
    for shot in SHOTS:
        for step in range(2 * _FPS):
            if step % 2 == 0:
                image = av.VideoFrame.from_ndarray(draw_shot(shot, step / _FPS), format="bgr24")
                picture = Picture.of_frame(image.reformat(format="yuv420p"))
            yield Frame(index / _FPS, index, picture)
            if (index := index + 1) % _FPS == 0:
                second = index // _FPS
                yield Samples(second - 1, sound[(second - 1) * SAMPLE_RATE : second * SAMPLE_RATE])
                yield Tick(second)


def _encode(path: Path, codec: str, height: int) -> None:
    """With grain, since a clean drawing would decode faster than any camera's picture."""
    width, rng = height * 16 // 9, np.random.default_rng(0)
    grain = rng.integers(0, 10, (height + _FRAMES, width, 1), np.uint8).repeat(3, 2)
    with av.open(str(path), "w") as file:
        options = {"qmin": "4", "qmax": "4"} if codec == "mjpeg" else {"preset": "superfast", "bf": "0"}
        stream = file.add_stream(codec, _FPS, options)
        assert isinstance(stream, av.VideoStream)
        coder = stream.codec_context
        coder.width, coder.height, coder.bit_rate = width, height, 3 * width * height
        coder.pix_fmt = "yuvj422p" if codec == "mjpeg" else "yuv420p"
        for index in range(_FRAMES):
            image = cv2.resize(draw_shot(SHOTS[1], index / _FPS), (width, height))
            image = cv2.add(image, grain[index : index + height])
            file.mux(stream.encode(av.VideoFrame.from_ndarray(image, format="bgr24")))
        file.mux(stream.encode(None))


def _decode_cost_s(path: Path) -> float:
    began_s = time.process_time()
    for item in read_recording([str(path)], Wants()):
        if isinstance(item, Frame) and item.index % 3 == 0:
            item.picture.sample(480, 270)
    return (time.process_time() - began_s) / _FRAMES


def report(settings: Settings) -> Iterator[str]:
    wiring = Wiring(settings)
    list(timed_pipeline(wiring).push(Frame(0, 0, Picture.of_bgr(draw_shot(SHOTS[1], 0)), is_still=True)))
    pipeline = timed_pipeline(wiring)
    frames = sum(isinstance(item, Frame) for item in pipeline.run_through(_match()))
    yield f"{'Stage':<14}ms of CPU for each frame of a {_FPS} fps feed"
    yield from (f"{name:<14}{1000 * cost_s / frames:5.2f}" for name, cost_s in pipeline.costs_s.items())
    analysis = sum(pipeline.costs_s.values()) / frames * _FPS
    yield f"\n{'Input':<18}{'decoding':<12}{'of one core':<14}verdict"
    with TemporaryDirectory() as folder:
        for name, codec, height in _INPUTS:
            _encode(path := Path(folder, "feed.mkv"), codec, height)
            decode_s = _decode_cost_s(path)
            for fps in (25, 50):
                # JPEGs are decoded ten times a second, whatever the frame rate.
                load = analysis + decode_s * (_FPS if codec == "mjpeg" else fps)
                verdict = (
                    "keeps up"
                    if load < _COMFORTABLE
                    else "just keeps up"
                    if load < _POSSIBLE
                    else "sheds work"
                )
                title = f"{name} {height}p{fps}"
                yield f"{title:<18}{1000 * decode_s:5.2f} ms    {load:>6.0%}        {verdict}"

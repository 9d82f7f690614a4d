"""What exports and the review page cost on a long match, in CPU time."""

import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from edge import events as ev
from edge.config import load_settings
from edge.export.timeline import Facts
from edge.sources.files import duration_s
from edge.web.review.matches import Matches
from edge.web.review.video import transcoded
from edge.web.review.view import view_of
from tools.bench.cost import cost
from tools.bench.feeds import feed, looped
from tools.peers import TOUCHLINE

_SQUAD, _STREAMED_S, _MATCH_MINUTES = 22, 10, 90


def _write_match(path: Path, video: Path, length_s: int) -> Path:
    """A cut every 6 s, a player every 2 s, and a highlight of 17.7 s every 4 minutes."""
    events: list[ev.Event] = [ev.Clock(t=0, clock_s=0, direction="up")]
    for t in range(length_s):
        events.append(ev.Excitement(t=t, score=0.1))
        if t % 6 == 0:
            events.append(ev.Transition(t=t, kind="cut", frame=25 * t, last_frame=25 * t))
        if t % 2 == 0:
            number, seen = str(t // 2 % _SQUAD), f"seen-{t}"
            where = {"box": (0, 0, 1, 1), "confidence": 1, "frame": 25 * t}
            events.append(msgspec.convert({"t": t, "id": seen, "number": number, **where}, ev.Player))
            events.append(ev.PlayerLeft(t=t + 1, target=seen))
        if t % 240 == 123:
            events.append(ev.Highlight(t=t, end=t + 17.7, score=0.9, id=f"highlight-{t}"))
            events.append(ev.Correction(t=t, target=f"highlight-{t}", start_s=t))
    for event in events:
        event.source = str(video)
    path.write_bytes(b"\n".join(map(ev.encode, events)))
    return path


def reel(folder: Path) -> Iterator[str]:
    events = _write_match(folder / "match.jsonl", looped("h264", _MATCH_MINUTES), 60 * _MATCH_MINUTES)
    spent = cost([*TOUCHLINE, "export", events, "--out", out := folder / "reel.mp4"])
    yield f"a reel of {duration_s(str(out)):.0f} s from a whole match: {spent}"


def whole_match(folder: Path) -> Iterator[str]:
    """A real analysis, unlike the others here, and then each export of it."""
    video, events = looped("h264", _MATCH_MINUTES), folder / "match.jsonl"
    spent = cost([*TOUCHLINE, "analyze", video, "--clips", folder / "clips"])
    events.write_bytes(spent.printed)
    clips = len(list((folder / "clips").glob("*.mp4")))
    yield f"analyze, with {clips} clips: {spent}"
    for form in ("csv", "edl", "sportscode", "otio", "html"):
        yield f"its {form}: {cost([*TOUCHLINE, 'export', events, '--format', form]).wall_s:.1f} s"
    began_s = time.monotonic()
    msgspec.json.encode(view_of(Matches(events, Facts()).read(1)))
    yield f"its review page: {time.monotonic() - began_s:.2f} s"


def text(folder: Path) -> Iterator[str]:
    events = _write_match(folder / "match.jsonl", folder / "gone.mp4", 3 * 3600)
    for form in ("csv", "sportscode", "otio", "html"):
        yield f"a three-hour {form}: {cost([*TOUCHLINE, 'export', events, '--format', form]).cpu_s:.1f} s"
    matches, before_s = Matches(events, Facts()), time.process_time()
    msgspec.json.encode(view_of(matches.read(1)))
    yield f"its review page, on opening and after each edit: {time.process_time() - before_s:.2f} s"


def stream(folder: Path) -> Iterator[str]:
    for name in ("h264", "mjpeg", "hevc"):
        video = feed(name)
        footage = Matches(_write_match(folder / "match.jsonl", video, 1), Facts()).read(1).footage
        from_t, before_s = duration_s(str(video)) - _STREAMED_S, time.process_time()
        for _ in transcoded(footage, from_t, load_settings().source):
            pass
        yield f"playing {name} in review: {(time.process_time() - before_s) / _STREAMED_S:.0%} of a core"


if __name__ == "__main__":
    for measure in (text, stream, reel, whole_match):
        if measure.__name__ in (sys.argv[1:] or [measure.__name__]):
            with TemporaryDirectory() as scratch:
                print(*measure(Path(scratch)), sep="\n", flush=True)

"""Kills, backlogs and long matches: `python -m tools.bench.endurance [HOURS]`. The tests run short ones."""

import json
import random
import sqlite3
import sys
import time
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from edge.config import load_settings
from edge.demo.match import write_match
from edge.engine.driver import Engine
from edge.events import Excitement
from edge.host import memory_mb
from edge.journal.matches import read_match
from edge.journal.outbox import MOST_WAITING, Outbox
from edge.journal.store import FILE_NAME
from edge.journal.writer import Journal
from edge.loop import Pipeline
from edge.match.rosters.roster import load_roster
from edge.match.today import Rosters
from edge.outputs.live_state import LiveState
from edge.sources.container import Wants
from edge.sources.files import duration_s, read_recording
from edge.wiring import Wiring
from tools.peers import Box, Subscriber, free_port, mosquitto, until


@dataclass
class Kills:
    committed: int
    lost: int
    unjournalled: int
    """Sent over MQTT, yet missing from the journal."""
    not_exported_once: int
    """Committed in the match that was on throughout, yet missing from it or doubled."""
    integrity: str


@dataclass
class Backlog:
    in_order: int
    seconds: float
    peak_mb: float


def kills(folder: Path, video: Path, rounds: int) -> Kills:
    rng = random.Random(0)
    with (
        mosquitto(folder, "allow_anonymous true", "persistence true") as broker,
        Subscriber(broker.port, "keeper") as ears,
    ):
        arguments = video, "--mqtt", f"127.0.0.1:{broker.port}"
        with Box(folder, *arguments) as box:
            box.wait_for("status")
            box.command("start_match")
            started = box.wait_for("match")["id"]
            until(lambda: ears.on("box/event/match"))
        for turn in range(rounds):
            with Box(folder, *arguments) as box:
                if turn % 4:
                    box.wait_for("status")
                time.sleep(rng.uniform(0, 1))
                if turn % 3 == 1:
                    broker.stop()
                time.sleep(rng.uniform(0, 1))
            if turn % 3 == 1:
                broker.start()
        with closing(sqlite3.connect(folder / "data" / FILE_NAME)) as db:
            integrity = db.execute("PRAGMA integrity_check").fetchone()[0]
            stored = [
                json.loads(body)["id"] for (body,) in db.execute("SELECT body FROM events ORDER BY seq")
            ]
        committed, exported = set(stored), Counter(e.id for e in read_match(folder / "data" / FILE_NAME)[1])
        # The first run's late events may tell of the time before the start.
        later = [event_id for event_id in stored if event_id.split("-")[0] != started.split("-")[0]]
        wrong = sum(exported[event_id] != 1 for event_id in (started, *later))

        def heard() -> set[str]:
            return {event["id"] for branch in ("box/event/", "/backlog/") for event in ears.events(branch)}

        sent = heard()
        with Box(folder, *arguments) as box:
            until(lambda: committed <= heard() or box.process.poll() is not None)
        return Kills(len(committed), len(committed - heard()), len(sent - committed), wrong, integrity)


def waiting_journal(folder: Path, limit_mb: int = 500) -> Journal:
    """One whose events wait for a broker."""
    return Journal(
        load_settings(None, {"data": folder, "journal.limit_mb": limit_mb}), Outbox(folder / FILE_NAME)
    )


def backlog(folder: Path, video: Path | str, count: int) -> Backlog:
    journal = waiting_journal(folder / "data")
    for t in range(count):
        journal.take_all([Excitement(t=t, score=0, id=f"old-{t}")])
        if t % MOST_WAITING == 0:
            journal.finish()
    journal.release()
    with mosquitto(folder) as broker, Subscriber(broker.port) as ears:
        began_s = time.monotonic()
        with Box(folder, video, "--mqtt", f"127.0.0.1:{broker.port}"):
            until(
                lambda: len(ears.messages) >= count and len(ears.on("/backlog/")) >= count, 60 + count / 500
            )
            seconds, peak_mb = (
                time.monotonic() - began_s,
                max(s["memory_mb"] for s in until(lambda: ears.events("/stats"))),
            )
    times = [event["t"] for event in ears.events("/backlog/")]
    return Backlog(sum(t == place for place, t in enumerate(times)), seconds, peak_mb)


def soak(folder: Path, video: Path, hours: float) -> float:
    """By how many MB the live analyzers, the state and the journal grow after the first quarter."""
    settings = load_settings(None, {"data": folder})
    wiring, live, journal, warm_mb = Wiring(settings), LiveState(), Journal(settings), 0.0
    pipeline = Pipeline(wiring.analyzers(wiring.setup(live=True)))
    rosters = Rosters(sheet=load_roster(video.with_name("demo-roster.csv")))
    paths = [str(video)] * round(hours * 3600 / duration_s(str(video)))
    with Engine(pipeline, [live, journal], is_live=False) as engine:
        for _ in engine.run(chain([rosters], read_recording(paths, Wants()))):
            warm_mb = max(warm_mb, memory_mb()) if live.t < hours * 900 else warm_mb
        growth_mb = memory_mb() - warm_mb
    journal.release()
    return growth_mb


def main(hours: float) -> None:
    with TemporaryDirectory() as first, TemporaryDirectory() as second, TemporaryDirectory() as third:
        video = write_match(Path(first))[0]
        # First, so that memory freed from the other two cannot hide its growth.
        print(f"{hours:g} hours grew memory by {soak(Path(third), video, hours):.1f} MB", flush=True)
        print(kills(Path(first), video, 100), flush=True)
        # A stream that never comes keeps the run alive for as long as the backlog takes.
        print(backlog(Path(second), f"udp://127.0.0.1:{free_port()}", 100_000), flush=True)


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 6)

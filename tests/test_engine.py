import fcntl
import os
import signal
import subprocess
import sys
import termios
import textwrap

import av
import pytest

from edge import InputError, analyze, wiring
from edge.commands import StartMatch
from edge.config import load_settings
from edge.engine.driver import Engine
from edge.events import Excitement, Player, Sport, Transition
from edge.highlights.excitement import ExcitementAnalyzer
from edge.loop import Pipeline, RestartingPipeline
from edge.match.lineup import Lineup
from edge.match.owner import MatchOwner
from edge.match.rosters.teams import Team
from edge.match.today import Rosters
from edge.media import Analyzer, Setup, Tick
from edge.output import Output, QueuedOutput
from tests.footage import refusal, touchline
from tools.peers import TOUCHLINE, until

LIGHTS = """
    from edge.events import Event
    from edge.media import Analyzer, ShotFrame


    class Lights(Event, kw_only=True, tag="lights"):
        label: str


    class LightWatch(Analyzer):
        takes = (ShotFrame,)
        gives = (Lights,)

        def push(self, shot):
            if shot.starts:
                yield Lights(t=shot.frame.t, label="on")
"""


def test_an_analyzer_with_a_new_event_type_takes_one_file_and_one_line(tmp_path, clip):
    (tmp_path / "lights.py").write_text(textwrap.dedent(LIGHTS))
    one_line = "from edge import cli, wiring; wiring.ANALYZERS.append('lights:LightWatch'); cli.main()"
    command = [sys.executable, "-c", one_line, "analyze", clip, "--only", "lights"]
    (events := tmp_path / "events.jsonl").write_bytes(subprocess.check_output(command, cwd=tmp_path))
    assert [line.split(",")[0] for line in touchline("export", events).stdout.splitlines()[1:]] == [
        "lights"
    ] * 3


def test_only_what_is_needed_runs():
    def names(kind):
        return [analyzer.__name__ for analyzer in wiring.in_order(wiring.load_analyzers(), [kind])]

    assert names(Transition) == ["FrameChooser", "SignalWatch", "TransitionAnalyzer"]
    assert names(Excitement) == ["ReactionCounter", "Listener", "ExcitementAnalyzer"]
    assert "PlayerAnalyzer" not in names(Sport)
    assert names(Player)[-2:] == ["MatchOwner", "PlayerAnalyzer"]


def test_an_analyzer_that_raises_carries_on_from_now_with_todays_match(caplog):
    class Fragile(ExcitementAnalyzer):
        takes = (Tick, Lineup)

        def push(self, item):
            if isinstance(item, Lineup):
                lineups.append([team.name for team in item.teams])
            elif item.t == 600:
                raise ValueError
            else:
                yield from super().push(item)

    setup, lineups = Setup(load_settings(), is_live=True), []
    pipeline = RestartingPipeline([MatchOwner.create(setup), Fragile.create(setup)], setup, "")
    items = [Rosters(sheet=(Team("Boot", ()),)), Rosters(picked=(Team("Today", ()),)), StartMatch()]
    times = [e.t for e in pipeline.run_through([*items, *map(Tick, range(620))]) if isinstance(e, Excitement)]
    assert times == [*range(599), *range(600, 619)]
    assert (lineups, caplog.text.count("failed and is restarted")) == ([["Boot"], ["Today"], ["Today"]], 1)


def test_an_output_that_raises_or_overflows_is_counted_and_stops_nothing(monkeypatch):
    class Scorer(Analyzer):
        takes = (Tick,)

        def push(self, tick):
            yield Excitement(t=tick.t, score=0)

    class Direct(Output):
        def take(self, event):
            direct.append(1 / event.t)

    monkeypatch.setattr("edge.threads._RESTART_S", 0)
    direct, queued = [], []
    slow = QueuedOutput("slow", lambda event: queued.append(1 / event.t), limit=2)
    engine = Engine(Pipeline([Scorer()]), [Direct(), slow], is_live=True)
    assert len(list(engine.run(map(Tick, (1, 0, 4))))) == 3
    with engine:
        assert (direct, until(lambda: queued)) == ([1, 0.25], [0.25])
    assert engine.stats() == {"slow_dropped": 2, "output_restarts": 2}


def test_python_takes_the_options_of_the_command(tmp_path, demo):
    video, roster, chat = demo
    options = {"roster": roster, "chat": chat, "clips": tmp_path / "clips", "data": tmp_path, "start": "0:12"}
    (highlight,) = analyze(video, only="highlight", end=22, out_video=tmp_path / "named.mp4", **options)
    for path in (highlight.clip, tmp_path / "named.mp4"):
        with av.open(str(path)) as written:
            assert 7.5 < written.duration / av.time_base < 10.5
    with pytest.raises(InputError, match="--force"):
        analyze(video, out_video=tmp_path / "named.mp4")
    with pytest.raises(TypeError, match="rooster"):
        analyze(video, rooster=roster)


def test_python_spreads_files_over_processes(clip):
    def lines(**options):
        return [(event.type, event.t) for event in analyze(clip, clip, only="transition", **options)]

    assert lines(jobs=2) == lines() != []


def test_no_file_of_the_users_is_written_over(tmp_path, clip, demo):
    (link := tmp_path / "same.mp4").symlink_to(clip)
    assert "overwrite the input" in refusal(touchline("analyze", clip, "--out-video", link, "--force"))
    (edited := tmp_path / "demo-roster.csv").write_text("my own")
    assert "--force" in refusal(touchline("demo", "--save", tmp_path))
    assert (edited.read_text(), (tmp_path / "demo.mp4").exists()) == ("my own", False)


def test_sigterm_while_the_demo_is_saved_leaves_nothing(tmp_path):
    with subprocess.Popen([*TOUCHLINE, "demo", "--save", tmp_path]) as saving:
        until(lambda: list(tmp_path.iterdir()))
        saving.terminate()
    assert (saving.returncode, list(tmp_path.iterdir())) == (128 + signal.SIGTERM, [])


def test_sigterm_stops_an_analysis_whose_output_nobody_reads(tmp_path):
    (chat := tmp_path / "chat.csv").write_text("seconds,text\n1,hello\n900,goodbye\n")
    reader, writer = os.pipe()
    room = fcntl.fcntl(writer, fcntl.F_SETPIPE_SZ, 4096)
    with subprocess.Popen([*TOUCHLINE, "analyze", "--chat", chat], stdout=writer) as analysis:
        waiting = bytearray(4)
        until(
            lambda: (
                not fcntl.ioctl(reader, termios.FIONREAD, waiting)
                and int.from_bytes(waiting, sys.byteorder) > room / 2
            )
        )
        analysis.terminate()
        assert analysis.wait(60) == 128 + signal.SIGTERM
    os.close(reader)
    os.close(writer)

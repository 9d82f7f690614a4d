import json
import signal
import subprocess

import cv2
import pytest

from edge import InputError, analyze
from edge.demo.scene import draw_shot
from edge.events import Player, decode, encode
from tests.footage import STORY, TEN, ffmpeg, found, printed, refusal, story, touchline
from tools.peers import TOUCHLINE


def unnamed(events):
    return [
        {key: value for key, value in event.items() if key not in ("run", "id", "target")} for event in events
    ]


def test_players_are_named_by_number_and_kit(clip, roster):
    events = printed(touchline("analyze", clip, "--roster", roster))
    players = [event for event in events if event["type"] == "player"]
    assert [(p["number"], p["team"], p["name"]) for p in players] == [
        ("7", "Reds", "Red Winger"),
        ("10", "Blues", "Blue Playmaker"),
    ]
    assert [event["target"] for event in events if event["type"] == "player_left"] == [
        p["id"] for p in players
    ]
    assert [event["view"] for event in events if event["type"] == "view"] == ["medium", "long", "closeup"]
    assert [event["sport"] for event in events if event["type"] == "sport"] == ["football"]
    assert [event["t"] for event in events if event["type"] == "excitement"] == list(range(6))
    assert {(event["v"], event["source"]) for event in events} == {(1, str(clip))}


def test_python_gives_the_commands_events_as_typed_objects(clip):
    events = list(analyze(clip))
    assert unnamed(json.loads(encode(event)) for event in events) == unnamed(
        printed(touchline("analyze", clip))
    )
    assert [decode(encode(event)) for event in events] == events
    assert [event.number for event in events if isinstance(event, Player)] == ["7", "10"]


def test_a_still_is_searched_whatever_its_name(tmp_path):
    cv2.imwrite(str(path := tmp_path / "a:b %d.png"), draw_shot(TEN, 0))
    assert [(event.number, event.t, event.frame) for event in found(path, "player")] == [("10", 0, 0)]


def test_start_and_end_keep_the_whole_files_times(clip):
    assert [(cut.t, cut.frame) for cut in found(clip, "transition", start=3)] == [(4, 100)]
    assert story(clip, end=3) == ([2.0], ["7"])
    with pytest.raises(InputError, match="before --start"):
        found(clip, "view", start=60)


def test_chunks_are_joined_into_one_recording(clip, tmp_path):
    ffmpeg(clip, "-c copy -f segment -segment_time 1 -reset_timestamps 1", tmp_path / "part%d.mp4")
    assert story(tmp_path, join=True) == STORY


def test_jobs_give_the_same_events_in_the_same_order(clip, demo):
    alone, spread = (printed(touchline("analyze", demo[0], clip, "--end", 5, "--jobs", n)) for n in (1, 2))
    assert unnamed(alone) == unnamed(spread)
    assert len({event["run"] for event in spread}) == 2


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "does not exist"), (b"", "empty"), (b"junk" * 99, "cannot read")]
)
def test_a_bad_file_is_named_and_the_others_are_analysed(clip, tmp_path, content, cause):
    path = tmp_path / "bad.mp4"
    if content is not None:
        path.write_bytes(content)
    result = touchline("analyze", path, clip, "--only", "transition")
    assert cause in refusal(result)
    assert len(result.stdout.splitlines()) == 2


@pytest.mark.parametrize(
    ("arguments", "cure"),
    [
        ("--only veiw", "'view'"),
        ("--set players.stratgy=full", "'players.strategy'"),
        ("--start soon", "not a time"),
        ("--roster nowhere.csv", "Check the path"),
        ("--out-video clip.doc", ".mp4"),
    ],
)
def test_bad_usage_gets_one_line_with_the_cure(clip, arguments, cure):
    assert cure in refusal(touchline("analyze", clip, *arguments.split()))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_it_cleanly_and_closes_what_is_open(long_look, number):
    command = [*TOUCHLINE, "analyze", *[long_look] * 20, "--only", "player,player_left"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, bufsize=0) as process:
        process.stdout.readline()
        process.send_signal(number)
        rest, errors = process.communicate()
    assert (process.returncode, json.loads(rest.splitlines()[-1])["type"]) == (128 + number, "player_left")
    assert b"Traceback" not in errors


def test_the_loop_imports_no_heavy_library(clip):
    script = f"import edge, sys; list(edge.analyze({str(clip)!r})); print(*sys.modules)"
    loaded = subprocess.check_output([TOUCHLINE[0], "-c", script], text=True).split()
    assert not {"sklearn", "torch", "cv2", "aiohttp", "pygame"} & set(loaded)

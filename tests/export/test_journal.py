import logging

import pytest

from edge import InputError
from edge import events as ev
from edge.journal import store
from edge.match.record import MatchRecord
from tests.export.played import Played, export, rows
from tests.footage import touchline
from tools.bench.endurance import waiting_journal


@pytest.fixture
def data(tmp_path):
    return write_journal(tmp_path / "data")


def write_journal(folder, source="rtsp://camera/1", clip=None):
    """A match that Reds win 1-0, and then footage outside any match."""
    journal, match = waiting_journal(folder), Played(source)
    match.add_match("Reds", "Blues")
    record = MatchRecord(begun_t=0, started=match.events[0], teams=("Reds", "Blues"))
    match.highlight(40, 50, goals=(match.goal(45, "home", 1, 0),), clip=clip)
    match.highlight(60, 70)
    count = len(match.events)
    match.add(ev.Excitement(t=500, score=0))
    for event in match.events:
        event.utc = "2027-05-29T12:00:00.000Z"
    journal.take_all([record, *match.events[:count], record.following(100), *match.events[count:]])
    journal.finish()
    journal.release()
    return folder


def test_matches_and_footage_are_listed(data):
    match, footage = touchline("matches", "--data", data).stdout.splitlines()
    assert match.split()[0] == "1"
    assert "Reds 1-0 Blues" in match
    assert (footage.split()[0], "Reds" in footage) == ("2", False)


def test_export_says_which_match_it_gives_and_that_there_is_later_footage(data, caplog):
    caplog.set_level(logging.INFO)
    assert [row["start_s"] for row in rows("--data", data, "--type", "goal")] == ["45.000"]
    assert "match 1: Reds 1-0 Blues" in caplog.text
    assert "--match 2" in caplog.text
    assert [row["start_s"] for row in rows("--data", data, "--match", 2, "--type", "excitement")] == [
        "500.000"
    ]
    with pytest.raises(InputError, match="no match 9"):
        export("--data", data, "--match", 9)


@pytest.mark.parametrize(
    "name", [store.FILE_NAME, f"{store.FILE_NAME}-wal", "rosters.json", "tokens.json", "link"]
)
def test_the_boxs_own_files_are_never_written_over(data, saved, name):
    (data / "rosters.json").write_text("{}")
    (data / "link").hardlink_to(data / "rosters.json")
    for source in (["--data", data], [data], [saved(), "--data", data]):
        with pytest.raises(InputError, match="overwrite"):
            export(*source, "--format", "csv", "--out", data / name)
    assert (data / "rosters.json").read_text() == "{}"


def test_no_recording_clip_or_setting_is_written_over(played, saved, counter, tmp_path):
    (clip := tmp_path / "clip.mp4").write_bytes(b"clip")
    (config := tmp_path / "venue.yaml").write_text("device: a")
    played.highlight(1, 5, clip=str(clip))
    for target in (counter, clip, config, saved()):
        with pytest.raises(InputError, match="overwrite"):
            export(saved(), "--format", "reel", "--config", config, "--out", target)

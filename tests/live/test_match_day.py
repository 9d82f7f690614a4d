"""A match through restarts and a failing disk, with `touchline run` as its users have it."""

import csv
import io
import json
import shutil
import signal

import pytest

import edge
from edge.journal.matches import list_matches, read_match
from edge.journal.store import FILE_NAME
from tests.footage import refusal, touchline
from tests.journal.test_journal import seconds, write, zero_a_page
from tools.bench.endurance import waiting_journal
from tools.peers import Box, Subscriber, until


def test_a_restart_in_mid_match_leaves_one_whole_match(tmp_path, long_look, roster):
    journal = tmp_path / "data" / FILE_NAME
    touchline("roster", "import", roster, "--data", journal.parent)
    with Box(tmp_path, long_look) as first:
        first.wait_for("status")
        first.command("start_match", teams=["Reds", "Blues"])
        first.command("goal", side="home")
        before = first.wait_for("highlight", kind="goal")
        until(lambda: before["id"] in [event.id for event in read_match(journal)[1]])
    with Box(tmp_path, long_look) as second:
        assert second.wait_for("player")["name"] == "Red Winger"
        state = second.ask("/api/state")
        assert (state["match"], state["score"]["home_score"]) == (["Reds", "Blues"], 1)
        second.command("goal", side="away")
        second.command("end_match")
        after = second.wait_for("highlight", kind="goal")
        assert until(lambda: second.ask("/api/events?type=highlight")[1:]) == [after]
        assert (second.end(signal.SIGTERM), second.all("match", state="started")) == (0, [])
    assert after["t"] >= before["end"]
    (match,) = [one for one in list_matches(journal) if one.is_match]
    assert (match.teams, match.score.home_score, match.score.away_score) == (("Reds", "Blues"), 1, 1)
    exported = csv.DictReader(io.StringIO(touchline("export", "--data", journal.parent).stdout))
    assert [float(row["start_s"]) for row in exported if row["type"] == "highlight"] == [
        before["t"],
        after["t"],
    ]


def test_the_readable_backlog_of_a_damaged_journal_is_delivered_and_the_loss_counted(
    tmp_path, long_look, broker
):
    journal = waiting_journal(tmp_path / "data")
    write(journal, *seconds(range(3000)))
    journal.release()
    zero_a_page(tmp_path / "data" / FILE_NAME)
    with (
        Subscriber(broker.port) as ears,
        Box(tmp_path, long_look, "--mqtt", f"127.0.0.1:{broker.port}") as box,
    ):
        until(lambda: any(b'"a-2999"' in body for body in ears.on("box/backlog/")))
        lost = until(lambda: box.ask("/api/stats").get("events_lost_to_damage"))
    assert (
        len({event["id"] for event in ears.events("box/backlog/") if event["run"] == "a"})
        == 3000 - lost
        > 2900
    )
    assert f"{lost} are lost" in box.log


def test_a_data_folder_deleted_in_mid_match_comes_back_with_the_match_and_the_teams(
    tmp_path, long_look, roster
):
    data = tmp_path / "data"
    touchline("roster", "import", roster, "--data", data)
    with Box(tmp_path, long_look) as box:
        box.wait_for("status")
        box.command("start_match", teams=["Reds", "Blues"])
        box.wait_for("player", name="Red Winger")
        shutil.rmtree(data)
        until(lambda: (data / "rosters.json").exists() and (data / FILE_NAME).exists())
        box.end(signal.SIGTERM)
    assert read_match(data / FILE_NAME)[0].teams == ("Reds", "Blues")
    assert "Reds: 2 players" in touchline("roster", "list", "--data", data).stdout


@pytest.mark.parametrize("fault", ["empty library", "no folder"])
def test_a_match_runs_whatever_is_wrong_with_the_data_folder(tmp_path, long_look, roster, fault):
    if fault == "empty library":
        (tmp_path / "data").mkdir()
        (tmp_path / "data" / "rosters.json").touch()
    else:
        (tmp_path / "data").write_text("a file where the folder should be")
    with Box(tmp_path, long_look) as box:
        box.wait_for("status")
        box.ask("/api/teams?file=squad.csv", roster.read_bytes())
        box.command("start_match", teams=["Reds", "Blues"])
        box.wait_for("match", teams=["Reds", "Blues"])
        box.wait_for("player", name="Red Winger")
    assert box.log.count("rosters.json (" if fault == "no folder" else "is damaged") == 1


def test_an_import_that_would_remove_most_of_a_squad_must_say_so(tmp_path, roster):
    def imported(path, *options):
        return touchline("roster", "import", path, "--data", tmp_path, *options)

    (signing := tmp_path / "signing.csv").write_text("team,number,name\nReds,9,New Signing\n")
    imported(roster)
    assert "--add" in refusal(imported(signing))
    assert imported(signing, "--add").stdout.startswith("Reds: 3 players")
    assert "removed 9 New Signing" in imported(roster).stdout
    assert "removed 7 Red Winger, 10 Red Striker" in imported(signing, "--replace").stdout


def test_python_yields_a_live_runs_events_and_takes_its_commands(tmp_path, long_look, roster):
    with edge.run(long_look, roster=roster, data=tmp_path, web="off", only="player,goal") as live:
        events = iter(live)
        assert next(events).name == "Red Winger"
        live.command("goal", side="away")
        assert next(event for event in events if event.type == "goal").team == "Blues"
        with pytest.raises(edge.InputError, match="not a command"):
            live.command("goal", side="left")
    assert json.loads(touchline("export", "--data", tmp_path, "--format", "otio").stdout)["tracks"]

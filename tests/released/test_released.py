"""The files here were written by release 0.1.0 from the demo, and are never to be made again."""

import csv
import io
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import cv2
import pytest

from edge.demo.scene import Shot, draw_shot, scatter
from edge.events import decode, encode
from edge.journal.matches import list_matches, read_match
from tests.footage import RED, SKY, TEN, found, touchline
from tools.peers import Box, Subscriber, until

RELEASED = Path(__file__).parent


@pytest.fixture
def journal(tmp_path):
    return shutil.copytree(RELEASED / "data", tmp_path / "data") / "journal.sqlite"


def rows(journal, where="1"):
    with closing(sqlite3.connect(f"file:{journal}?mode=ro", uri=True)) as db:
        return [
            json.loads(body) for (body,) in db.execute(f"SELECT body FROM events WHERE {where} ORDER BY seq")
        ]


def spans(text):
    return [(row["type"], row["start_s"], row["number"]) for row in csv.DictReader(io.StringIO(text))]


def test_the_journal_is_read_whole_without_being_changed(journal):
    before, matches = journal.read_bytes(), list_matches(journal)
    assert [match.teams for match in matches] == [(), ("Reds", "Blues"), (), ()]
    ids = [event.id for match in matches for event in read_match(journal, match.id)[1]]
    assert sorted(ids) == sorted(event["id"] for event in rows(journal))
    exported = touchline("export", "--data", journal.parent).stdout
    assert spans(exported) == spans((RELEASED / "match.csv").read_text())
    assert journal.read_bytes() == before


def test_a_run_takes_up_its_matches_its_backlog_and_its_teams(journal, tmp_path, long_look, broker):
    waiting, matches = (
        rows(journal, "pending"),
        [read_match(journal, one.id)[1] for one in list_matches(journal)],
    )
    with (
        Subscriber(broker.port) as ears,
        Box(tmp_path, long_look, "--mqtt", f"127.0.0.1:{broker.port}") as box,
    ):
        assert box.wait_for("player")["name"] == "Red Winger"
        until(lambda: len(ears.on("box/backlog/")) >= len(waiting))
    assert ears.events("box/backlog/")[: len(waiting)] == waiting != []
    assert [read_match(journal, one.id)[1] for one in list_matches(journal)[:4]] == matches


def test_json_lines_keep_every_field():
    for line in (RELEASED / "events.jsonl").read_text().splitlines():
        assert json.loads(line).items() <= json.loads(encode(decode(line))).items()
    assert "Red Striker" in touchline("export", RELEASED / "events.jsonl").stdout


@pytest.mark.parametrize(
    ("shot", "verdict"),
    [
        (Shot("long", 1, scatter(9, (RED, SKY)), 9), "pitch"),
        (Shot("outfield", 1, (), 9), "stands"),
        (TEN, "portrait"),
    ],
)
def test_a_sport_model_keeps_its_verdicts(tmp_path, shot, verdict):
    cv2.imwrite(str(still := tmp_path / "still.png"), draw_shot(shot, 0))
    assert [
        event.sport for event in found(still, "sport", settings={"sport.model": RELEASED / "sport.npz"})
    ] == [verdict]


def test_a_highlight_model_keeps_its_scores(demo):
    seconds = found(demo[0], "excitement", settings={"highlights.model": RELEASED / "highlights.npz"})
    released = [0] * 15 + [0.92, 1, 1, 1, 1, 1, 0.26] + [0] * 8
    assert [second.score for second in seconds] == pytest.approx(released, abs=0.02)

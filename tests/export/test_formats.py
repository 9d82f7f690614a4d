import csv
import html
import io

import opentimelineio as otio
import pytest
import webvtt
from kloppy import sportscode

from edge import events as ev
from tests.footage import refusal, touchline

NAME = "=SUM(A1) <b>&Zoë"
LATE_FRAME = 323_676
LATE_T = round(LATE_FRAME * 1001 / 30_000, 3)


def match():
    seen = {"box": (0, 0, 1, 1), "confidence": 0.9}
    events = [
        ev.Player(t=70, frame=2098, number="7", name=NAME, team="Reds", **seen),
        ev.PlayerLeft(t=74.5, target="run-0"),
        ev.Player(t=80, frame=2398, number="9", name="Wrong", **seen),
        ev.Retract(t=81, target="run-2"),
        ev.Transition(t=LATE_T, kind="cut", frame=LATE_FRAME, last_frame=LATE_FRAME),
        ev.Highlight(t=LATE_T, end=LATE_T + 10.01, score=0.8),
    ]
    for serial, event in enumerate(events):
        event.run, event.id, event.source = "run", f"run-{serial}", "match.mp4"
    return events


@pytest.fixture
def export(tmp_path):
    (path := tmp_path / "events.jsonl").write_bytes(b"\n".join(map(ev.encode, match())) + b'\n{"type":"pla')

    def run(*options):
        result = touchline("export", path, *options)
        assert result.returncode == 0, result.stderr
        assert "Wrong" not in result.stdout
        return result.stdout

    return run


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_csv_shows_match_time_and_keeps_names_as_text(export):
    player, _, highlight = rows(export("--kickoff", "1:00", "--kickoff", "2:59:00"))
    assert [player[key] for key in ("label", "end_s", "half", "match_time")] == [
        f"'{NAME}",
        "74.500",
        "1",
        "00:10",
    ]
    assert (highlight["half"], highlight["match_time"]) == ("2", "45:59")


@pytest.mark.parametrize(
    ("options", "kinds"),
    [
        ("--player zoe", ["player"]),
        ("--player #7", ["player"]),
        ("--start 2m --type highlight,player", ["highlight"]),
    ],
)
def test_filters(export, options, kinds):
    assert [row["type"] for row in rows(export(*options.split()))] == kinds


def test_vtt_is_read_back(export):
    cue = webvtt.from_string(export("--format", "vtt"))[0]
    assert (cue.start, cue.end, html.unescape(cue.raw_text)) == (
        "00:01:10.000",
        "00:01:14.500",
        f"7 {NAME} (Reds)",
    )


def test_sportscode_is_read_back(export):
    code = sportscode.load(io.BytesIO(export("--format", "sportscode").encode())).records[0]
    assert (code.code, code.timestamp.total_seconds(), code.labels["Team"]) == (NAME, 66, "Reds")


@pytest.mark.parametrize(
    ("form", "adapter", "options"), [("otio", "otio_json", {}), ("edl", "cmx_3600", {"rate": 30})]
)
def test_edits_land_on_the_frame_three_hours_in(export, form, adapter, options):
    timeline = otio.adapters.read_from_string(export("--format", form), adapter, **options)
    span = next(iter(timeline.video_tracks()[0].find_clips())).source_range
    assert (span.start_time.value, span.duration.value) == (LATE_FRAME, 300)


def test_what_is_not_events_is_refused_and_never_overwritten(export, tmp_path, roster):
    assert "line 1 is not an event" in refusal(touchline("export", roster))
    events = tmp_path / "events.jsonl"
    assert "overwrite" in refusal(touchline("export", events, "--format", "csv", "--out", events))

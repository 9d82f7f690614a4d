import io
from fractions import Fraction

import opentimelineio as otio
import pytest
from hypothesis import given
from hypothesis import strategies as st
from kloppy import sportscode

from edge import InputError
from edge.events import Part, Status
from edge.export.spans import Span, SpanIndex
from tests.export.counter import H264, write_counter
from tests.export.played import KANE, Played, export, rows


def cuts(*arguments, form="otio", rate=25):
    """The file, first second and last second of each clip, as an editor reads them."""
    adapter, options = ("otio_json", {}) if form == "otio" else ("cmx_3600", {"rate": rate})
    timeline = otio.adapters.read_from_string(export(*arguments, "--format", form), adapter, **options)
    return [
        (
            clip.media_reference.target_url.rpartition("/")[2] if form == "otio" else clip.name,
            round(clip.source_range.start_time.to_seconds(), 1),
            round(clip.source_range.end_time_exclusive().to_seconds(), 1),
        )
        for clip in timeline.video_tracks()[0].find_clips()
    ]


def times(*arguments, **options):
    return [cut[1:] for cut in cuts(*arguments, **options)]


@pytest.mark.parametrize("form", ["otio", "edl"])
def test_glimpses_become_one_moment_with_a_lead_in_and_out(saved, form):
    assert times(saved(), "--player", "Reds 7", form=form) == [(6, 15.2)]


def test_a_players_cuts_hold_the_goal_once_and_no_replay(saved):
    assert times(saved(), "--player", "kane") == [(44, 57), (76, 84)]


def test_csv_keeps_each_appearance_and_says_which_are_replays(saved):
    found = rows(saved(), "--player", "Kane", "--type", "player")
    assert [(row["start_s"], row["in_replay"]) for row in found] == [
        ("52.000", ""),
        ("62.000", "yes"),
        ("80.000", ""),
    ]


def test_three_silvas_are_three_codes_with_no_overlap(saved):
    codes = sportscode.load(
        io.BytesIO(export(saved(), "--format", "sportscode", "--type", "player").encode())
    )
    silvas = [(code.code, code.timestamp.total_seconds()) for code in codes.records if "Silva" in code.code]
    assert silvas == [("Silva (Reds 7)", 6), ("Silva (Reds 9)", 20), ("Silva (Blues 7)", 22)]


@pytest.mark.parametrize(
    ("options", "people"),
    [
        (["--player", "silva"], {"Reds 7", "Reds 9", "Blues 7"}),
        (["--player", "7"], {"Reds 7", "Blues 7"}),
        (["--player", "7", "--team", "blu"], {"Blues 7"}),
        (["--player", "Silva (Reds 9)"], {"Reds 9"}),
        (["--player", "9", "--player", "Kane"], {"Reds 9", "Reds 10"}),
        (["--player", "blues:7, kane"], {"Blues 7", "Reds 10"}),
        (["--team", "Reds"], {"Reds 7", "Reds 9", "Reds 10"}),
    ],
)
def test_players_are_chosen_by_name_number_and_team(saved, options, people):
    assert {f"{row['team']} {row['number']}" for row in rows(saved(), "--type", "player", *options)} == people


def test_a_goal_belongs_to_the_team_that_scored_it(saved):
    assert [row["kind"] for row in rows(saved(), "--team", "Blues", "--type", "highlight,goal")] == ["crowd"]


@pytest.mark.parametrize(
    ("options", "message"),
    [(["--player", "Kaen"], "Did you mean 'Kane'"), (["--team", "Greens"], "The teams are: Blues, Reds")],
)
def test_an_unknown_player_or_team_is_refused(saved, options, message):
    with pytest.raises(InputError, match=message):
        export(saved(), *options)


def test_a_moment_stays_within_the_recording(played, saved):
    played.see(KANE, 1)
    played.see(KANE, 88.5)
    found = times(saved(), "--player", "Kane")
    assert (found[0][0], found[-1][1]) == (0, 90)


def test_a_moment_across_the_join_of_two_files_is_cut_from_both(tmp_path):
    first, second = (write_counter(tmp_path / name, 10) for name in ("a.mp4", "b.mp4"))
    match = Played(first)
    match.highlight(7, 14)
    without_parts = match.save(tmp_path / "old.jsonl")
    match.add(Part(t=0, path=str(first)))
    match.add(Part(t=10, path=str(second)))
    expected = [("a.mp4", 7, 10), ("b.mp4", 0, 4)]
    assert cuts(match.save(tmp_path / "joined.jsonl"), form="edl") == expected
    assert cuts(without_parts, "--video", first, "--video", second) == expected


@pytest.mark.parametrize(("rate", "timecode"), [("25", "14:09:42:00"), ("30000/1001", "14:09:58;00")])
def test_edits_count_from_the_cameras_timecode(tmp_path, rate, timecode):
    video = write_counter(
        tmp_path / "a.mov", 6, coding=f"{H264} -timecode {timecode}", rate=rate, loudness=""
    )
    match = Played(video)
    match.highlight(0, 4)
    events, fps = match.save(tmp_path / "a.jsonl"), float(Fraction(rate))
    start = otio.opentime.from_timecode(timecode, fps)
    end = otio.opentime.to_timecode(
        start + otio.opentime.RationalTime(round(4 * fps), fps), fps, ";" in timecode
    )
    assert f" {timecode} {end} " in export(events, "--format", "edl")
    clip = otio.adapters.read_from_string(export(events, "--format", "otio")).video_tracks()[0][0]
    assert clip.source_range.start_time.value == clip.available_range().start_time.value == start.value


def test_the_recording_is_found_from_another_folder(tmp_path, counter, monkeypatch):
    (tmp_path / "game.mp4").symlink_to(counter)
    match = Played("game.mp4")
    match.highlight(3, 9)
    events = match.save(tmp_path / "game.jsonl")
    monkeypatch.chdir("/")
    assert (tmp_path / "game.mp4").as_uri() in export(events, "--format", "otio")
    assert times(tmp_path / "game.mp4") == [(3, 9)]
    events.unlink()
    with pytest.raises(InputError, match="touchline analyze"):
        export(tmp_path / "game.mp4")


@given(st.lists(st.tuples(st.integers(0, 500), st.integers(1, 300))), st.integers(0, 500), st.integers(1, 50))
def test_the_index_finds_exactly_what_overlaps(stretches, start, length):
    spans = [Span("player", t, t + seconds, str(place)) for place, (t, seconds) in enumerate(stretches)]
    expected = {span.label for span in spans if span.start < start + length and span.end > start}
    assert {span.label for span in SpanIndex(spans).during(start, start + length)} == expected


@pytest.mark.parametrize("form", ["vtt", "sportscode", "edl", "html"])
def test_the_highlights_of_a_chat_log_alone_are_exported(tmp_path, form):
    (chat := tmp_path / "chat.csv").write_text("seconds,text\n1,hello\n")
    match = Played(chat)
    match.highlight(3, 9, label="Chat erupts")
    assert "Chat erupts" in export(match.save(tmp_path / "a.jsonl"), "--format", form)


def test_a_run_that_took_up_a_match_is_cut_from_the_start_of_its_file(tmp_path, counter):
    match = Played(counter)
    match.add(Status(t=35, input="video", state="up", device="box"))
    match.highlight(40, 50)
    assert times(match.save(tmp_path / "a.jsonl")) == [(5, 15)]

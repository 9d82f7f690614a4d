import cProfile
import pstats

import pytest

from edge import events as ev
from edge.export.records import read_records
from tests.export.played import KANE, SILVA_7, Played, export, rows


def of_type(path, kind, *columns):
    return [tuple(row[column] for column in columns) for row in rows(path, "--type", kind)]


def test_a_hidden_name_leaves_its_shot_its_highlight_and_its_goal(played, saved):
    played.hide(played.ids["silva"])
    played.hide(played.ids["kane"])
    path = saved()
    assert [start for (start,) in of_type(path, "player", "start_s")] == [
        "24.000",
        "26.000",
        "62.000",
        "80.000",
    ]
    assert of_type(path, "goal,highlight", "players") == [("Silva (Reds 9); Silva (Blues 7)",), ("",), ("",)]


def test_a_hide_reaches_only_so_far_in_a_shot_that_never_ends(tmp_path):
    match = Played()
    seen = [match.see(KANE, t) for t in (10, 40, 900)]
    match.hide(seen[0])
    assert of_type(match.save(tmp_path / "a.jsonl"), "player", "start_s") == [("900.000",)]


def test_a_corrected_name_changes_everywhere(played, saved):
    played.correct(played.ids["kane"], name="Son", number="11")
    found = rows(saved(), "--player", "Son")
    assert [(row["type"], row["players"]) for row in found] == [
        ("highlight", "Son"),
        ("goal", "Son"),
        ("player", "Son"),
    ]


def test_events_that_give_only_names_are_corrected_too(tmp_path):
    match = Played()
    seen = match.see(SILVA_7, 5)
    match.add(ev.Highlight(t=0, end=9, score=1, players=("Silva", "Unseen")))
    match.correct(seen, name="Costa")
    assert of_type(match.save(tmp_path / "a.jsonl"), "highlight", "players") == [("Costa; Unseen",)]


def test_a_trimmed_highlight_has_its_new_label_and_only_those_still_in_it(played, saved):
    played.correct(played.ids["crowd"], start_s=25.5, end_s=29)
    played.correct(played.ids["crowd"], label="Save")
    first = of_type(saved(), "highlight", "start_s", "end_s", "label", "players")[0]
    assert first == ("25.500", "29.000", "Save", "Silva (Blues 7)")


@pytest.mark.parametrize("form", ["csv", "vtt", "sportscode", "edl", "otio", "html"])
def test_every_format_shows_the_scorer_and_honours_an_undo(played, saved, form):
    before = export(saved(), "--format", form)
    edits = [
        played.correct(played.ids["goal"], name="Substitute", number="19"),
        played.hide(played.ids["crowd"]),
    ]
    assert "Substitute" in export(saved(), "--format", form)
    undos = [played.hide(edit) for edit in edits]
    assert export(saved(), "--format", form) == before
    played.hide(undos[0])
    assert "Substitute" in export(saved(), "--format", form)


@pytest.mark.parametrize("ending", [b"", b'\n{"type":"pla'])
def test_edits_are_added_to_a_file_that_ends_without_a_line_end(played, saved, ending):
    path = saved()
    path.write_bytes(path.read_bytes().rstrip() + ending)
    edit = ev.Retract(t=0, target=played.ids["crowd"], source=played.source)
    read_records(path)[0].append([edit])
    assert read_records(path)[0].events == [*played.events, edit]


def test_the_work_grows_no_faster_than_the_events_and_hides(tmp_path):
    def calls(count):
        match = Played()
        for t in range(count):
            seen = match.see(KANE if t % 2 else SILVA_7, 100 * t)
            if t % 5 == 0:
                match.hide(seen)
                match.highlight(100 * t - 5, 100 * t + 5, people=[KANE, SILVA_7])
        with cProfile.Profile() as profile:
            export(match.save(tmp_path / "a.jsonl"), "--format", "edl", "--player", "Kane")
        return pstats.Stats(profile).total_calls

    calls(10)
    assert calls(2000) < 5 * calls(500)


def test_an_edit_typed_by_hand_needs_only_its_target(played, saved):
    with (path := saved()).open("a") as file:
        print(f'{{"type": "retract", "t": 0, "target": "{played.ids["crowd"]}"}}', file=file)
    assert export(path, "--format", "edl").count("COMMENT") == 1

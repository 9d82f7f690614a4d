"""The dashboard in a match, under a thumb."""

import re

from playwright.sync_api import expect

from edge.events import Highlight, Score
from tests.web.pages import button, connected, double_tap, go_to, names, overflows, press

LONG_NAME = "Wolfeschlegelsteinhausenbergerdorff Featherstonehaugh"


def test_a_double_tap_counts_once_and_the_controls_stay_put(stage, open_page):
    page = connected(open_page(stage.url))

    def places():
        return [one.bounding_box() for one in page.locator("#match-switch, #mark, #undo, .goal").all()]

    before = places()
    double_tap(page, button(page, "Start match"))
    double_tap(page, button(page, "Goal for Reds"))
    first = stage.enter("Red Winger")
    stage.enter("Red Striker", "10")
    expect(names(page)).to_have_count(2)
    double_tap(page, button(page, "Hide").first)
    expect(names(page)).to_have_text(["Hidden", "Red Striker"])
    assert places() == before
    double_tap(page, button(page, "End match"))
    press(page, "Cancel")
    assert [event.state for event in stage.all("match")] == ["started"]
    assert len(stage.all("goal")) == 1
    assert [event.target for event in stage.all("retract")] == [first.id]

    press(page, "Undo hide")
    expect(names(page)).to_have_text(["Red Winger", "Red Striker"])
    press(page, "End match", "End the match")
    expect(page.locator("#home output")).to_have_text("0")
    press(page, "Undo end")
    expect(page.locator("#home output")).to_have_text("1")
    expect(page.locator("#moment-list .label")).to_have_text(["Goal for Reds"])


def test_the_operator_keeps_the_score_and_the_clock_and_every_page_shows_them(stage, open_page):
    page, watch, overlay = (open_page(stage.url + path) for path in ("/", "/watch", "/overlay"))
    press(connected(page), "Goal for Blues", "Start clock")
    expect(overlay.locator(".clock")).to_have_text(re.compile("00:(?!00)"))
    press(page, "Set the score or the clock")
    page.locator("#home-score").fill("3")
    page.locator("#clock-time").fill("45")
    page.locator("#clock-direction").select_option("stopped")
    press(page, "Save")
    for other in (watch, overlay):
        expect(other.locator(".strip span")).to_have_text(["Reds", "3 – 1", "Blues", "45:00"])
    press(page, "Undo clock", "Undo score")
    expect(page.locator("#scoreboard output")).to_have_text(["0", "1"])

    stage.send(Score(t=stage.t, home="RED", away="BLU", home_score=0, away_score=1, box=(0, 0, 0.2, 0.1)))
    expect(watch.locator(".side")).to_have_text(["RED", "BLU"])
    expect(overlay.locator("#scoreboard")).to_be_hidden()


def test_a_mark_is_listed_at_once_and_a_clip_offered_only_when_it_is_there(start_stage, tmp_path, open_page):
    stage = start_stage({"clips.folder": tmp_path})
    page = connected(open_page(f"{stage.url}/#highlights"))
    clip = tmp_path / "highlight-001m-crowd-Zoë-1.mp4"
    # The box writes its own clip out of the page's sight, so that the test decides when one is there.
    unseen = tmp_path / "data" / clip.name
    stage.send(Highlight(t=0, end=0, score=1, kind="crowd", label="Loud crowd", clip=str(unseen)))
    expect(page.locator("#moment-list .label")).to_have_text(["Loud crowd"])
    assert not button(page, "Play").is_visible()
    clip.write_bytes(b"no film")
    press(page, "Play")
    expect(page.locator("dialog[open] .problem")).to_contain_text("cannot play")
    press(page, "Close", "Hide", "Mark highlight")
    expect(page.locator("#moment-list .kind")).to_have_text(["mark"])
    press(page, "Undo mark")
    expect(page.locator("#moment-list li")).to_have_count(0)
    stage.command("goal", side="home")
    stage.command("mark")
    expect(page.locator("#moment-list")).to_contain_text(re.compile("marked", re.IGNORECASE))


def test_nothing_overflows_the_narrowest_phone(start_stage, tmp_path, open_page):
    (sheet := tmp_path / "long.csv").write_text(f"team,number,name\n{LONG_NAME},7,{LONG_NAME}\nB,8,Bo\n")
    stage = start_stage({"roster": sheet})
    stage.enter(LONG_NAME, team=LONG_NAME)
    stage.command("goal", side="home")
    page, watch = (open_page(stage.url + path, 320, 568) for path in ("/", "/watch"))
    for one in (page, watch):
        expect(names(one)).to_have_count(1)
        assert not overflows(one)
    for opener in ("Correct", "Set the score or the clock"):
        press(page, opener)
        assert not overflows(page)
        page.keyboard.press("Escape")
    expect(page.locator("#moment-list li")).to_have_count(1)
    for tab in ("Highlights", "Set-up"):
        go_to(page, tab)
        expect(page.locator("#scoreboard")).to_be_hidden()
        assert not overflows(page)

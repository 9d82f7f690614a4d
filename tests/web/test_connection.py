"""The pages never show what is not so."""

import pytest
from playwright.sync_api import expect

from edge.events import Status
from tests.web.pages import button, connected, names, press
from tests.web.relay import Relay
from tools.peers import until


@pytest.fixture
def relay(stage):
    with Relay(stage.port) as running:
        yield running


def test_silence_is_noticed_within_five_seconds_and_the_pages_come_back(stage, relay, open_page):
    stage.enter("Old Name")
    stage.command("goal", side="home")
    pages = dashboard, watch, overlay = [
        open_page(relay.url + path, has_own_clock=not place)
        for place, path in enumerate(("/", "/watch", "/overlay?delay=0.5"))
    ]
    for page in pages:
        expect(names(page)).to_have_text(["Old Name"])
    relay.stall()
    # The tabs of a browser share the clock.
    dashboard.clock.run_for(5000)
    assert [names(page).count() for page in pages] == [0, 0, 0]
    assert [page.locator("#notice").is_visible() for page in pages] == [True, True, False]
    assert dashboard.locator("#no-picture").inner_text() == "No connection"
    assert dashboard.locator("#health").text_content() == ""
    assert not overlay.locator("#scoreboard").is_visible()
    press(watch, "🔥")
    expect(watch.locator("#answer")).to_have_text("Not sent: no connection")
    press(dashboard, "Mark highlight")
    expect(dashboard.locator("#toast")).to_contain_text("Not sent")

    stage.cut()
    stage.enter("New Name", "9")
    relay.resume_for_new_connections()
    dashboard.clock.run_for(5000)
    for page in pages:
        expect(names(page)).to_have_text(["New Name"])
        expect(page.locator("#notice")).to_be_hidden()
    assert [start.kind for start in stage.all("highlight_start")] == ["goal"]


def test_a_delayed_mark_counts_for_when_it_was_pressed_or_never(stage, relay, open_page):
    dashboard = connected(open_page(relay.url))

    def press_in_a_stall(name):
        expect(button(dashboard, name)).to_be_enabled()
        relay.held.clear()
        relay.stall()
        press(dashboard, name)
        until(lambda: b'"action"' in relay.held)
        return stage.t

    pressed_t = press_in_a_stall("Mark highlight")
    until(lambda: stage.t > pressed_t + 1.2)
    relay.resume()
    assert stage.wait_for("highlight_start").t < pressed_t + 0.6
    expect(dashboard.locator("#toast")).to_have_text("Marked")

    press_in_a_stall("Goal for Reds")
    expect(dashboard.locator("#toast")).to_contain_text("did not answer")
    relay.resume()
    press(connected(dashboard), "Goal for Blues")
    expect(dashboard.locator("#away output")).to_have_text("1")
    assert [goal.team for goal in stage.all("goal")] == ["Blues"]


def test_many_tabs_all_work_and_see_each_others_changes(stage, open_page):
    tabs = [connected(open_page(f"{stage.url}/#setup")) for _ in range(7)]
    press(tabs[0], "Start match")
    expect(button(tabs[-1], "End match")).to_be_visible()
    tabs[-1].get_by_label("Second team").select_option("")
    expect(tabs[0].locator("#teams h3")).to_have_text(["Reds"])


def test_a_dropped_feed_is_said_over_the_picture(stage, open_page):
    dashboard, watch = open_page(stage.url), open_page(f"{stage.url}/watch")
    stage.enter("Red Winger")
    expect(names(dashboard)).to_have_text(["Red Winger"])
    expect(dashboard.locator("#no-picture")).to_be_hidden()
    stage.send(Status(t=stage.t, input="video", state="down"))
    expect(dashboard.locator("#no-picture")).to_contain_text("down")
    assert dashboard.locator("#no-picture").bounding_box() == dashboard.locator("#screen").bounding_box()
    assert names(dashboard).count() == 0
    expect(watch.locator("#notice")).to_contain_text("no picture")

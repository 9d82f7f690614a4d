import time
from itertools import combinations, pairwise

import pytest
from playwright.sync_api import expect

from tests.web.pages import names
from tools.peers import until

RECORD_NAMES = """() => {
    window.aired = new Set();
    const note = () => document.querySelectorAll(".name").forEach((name) => aired.add(name.textContent));
    new MutationObserver(note).observe(document.body, {subtree: true, childList: true});
}"""
RECORD_TAGS = """() => {
    window.drawn = [];
    const note = () => {
        const shown = [...document.querySelectorAll(".label")]
            .filter((one) => one.checkVisibility({visibilityProperty: true}))
            .map((one) => [one.firstChild.textContent, one.getBoundingClientRect().toJSON()]);
        drawn.push(Object.fromEntries(shown));
        requestAnimationFrame(note);
    };
    note();
}"""


def test_a_hidden_or_corrected_name_never_goes_on_air_whatever_the_delay(stage, open_page):
    stage.command("goal", side="home")
    overlay = open_page(f"{stage.url}/overlay?delay=2,5&position=top-right", 640, 360)
    expect(overlay.locator("#scoreboard")).to_be_visible()
    overlay.evaluate(RECORD_NAMES)
    stage.leave(stage.enter("Wrong Name", "4"))
    stage.command("hide", target=stage.enter("Wrong Name", "4").id)
    stage.wait_for("retract")
    stage.cut()
    stage.command("correct", target=stage.enter("Red Winger").id, team="Blues", number="10")
    expect(names(overlay)).to_have_text(["Blue Playmaker"])
    assert overlay.evaluate("[...aired]") == ["Blue Playmaker"]
    assert overlay.evaluate("getComputedStyle(document.body).backgroundColor") == "rgba(0, 0, 0, 0)"
    overlay.evaluate("Promise.all(document.getAnimations().map((one) => one.finished))")
    card = overlay.locator(".card").bounding_box()
    assert (card["x"] > 320, card["y"] < 100) == (True, True)


def test_an_option_that_cannot_be_read_is_reported(stage, open_page):
    overlay = open_page(f"{stage.url}/overlay?delay=soon&names=tag")
    expect(overlay.locator("#notice")).to_contain_text("delay must be a number from 0 to 600. names must be")


def test_tags_glide_over_their_players_never_overlap_and_go_at_a_cut(stage, open_page):
    overlay = open_page(f"{stage.url}/overlay?names=both&delay=0.5&scoreboard=always", 960, 540)
    expect(overlay.locator("#scoreboard")).to_be_visible()
    overlay.evaluate(RECORD_TAGS)

    def bodies(step):
        """Two far players cross in front of a third, beside somebody close."""
        far = [(0.1 + 0.012 * step, 0.6), (0.34 - 0.012 * step, 0.6), (0.22, 0.61)]
        return [*((x, y, 0.03, 0.12) for x, y in far), (0.55, 0.2, 0.25, 0.75)]

    players = [stage.enter(f"Player {n}", str(n), body=body) for n, body in enumerate(bodies(0))]
    start_t, start_s, step = stage.t, time.monotonic(), 0
    while step < 20 or len(overlay.evaluate("drawn.filter((tags) => tags[0]?.x > 200)")) < 2:
        step += 1
        until(lambda step=step: time.monotonic() > start_s + step / 5)
        for player, body in zip(players, bodies(min(step, 20)), strict=True):
            stage.move(player, body, start_t + step / 5)
    assert overlay.locator(".card .name").inner_text() == "Player 3"
    stage.cut()
    expect(overlay.locator(".tag, .card")).to_have_count(0)

    drawn = [tags for tags in overlay.evaluate("drawn") if len(tags) == 4]
    for one, other in (pair for tags in drawn for pair in combinations(tags.values(), 2)):
        across = min(one["right"], other["right"]) - max(one["left"], other["left"])
        down = min(one["bottom"], other["bottom"]) - max(one["top"], other["top"])
        assert min(across, down) < 1
    middles = [(tags["0"]["left"] + tags["0"]["right"]) / 2 / 960 for tags in drawn]
    assert all(0.11 < middle < 0.38 for middle in middles)
    # Positions are 0.012 apart, so a tag that moves by less is drawn between them.
    assert any(0.0005 < after - before < 0.008 for before, after in pairwise(middles))
    far, close = drawn[-1]["2"], drawn[-1]["3"]
    assert far["height"] < 0.6 * close["height"]
    assert (close["left"] + close["right"]) / 2 == pytest.approx(0.675 * 960, abs=2)
    assert 0.15 * 540 < close["bottom"] < 0.2 * 540

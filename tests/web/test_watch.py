"""The fans' page."""

from playwright.sync_api import expect

from edge.events import Reaction
from tests.web.pages import names, press

SIDE = (0.05, 0.4, 0.1, 0.3)
ARABIC = "محمد عبد الرحمن بن عبد العزيز الشمراني القحطاني الدوسري العتيبي"


def test_namesakes_are_told_apart_by_keyboard_and_every_reaction_is_answered(stage, open_page):
    stage.enter("Silva", "5", "Reds")
    stage.enter("Silva", "8", "Blues", SIDE)
    watch = open_page(f"{stage.url}/watch")
    expect(names(watch)).to_have_count(2)
    for key in ("Tab", "Tab", "Enter"):
        watch.keyboard.press(key)
    press(watch, "🔥")
    expect(watch.locator("#answer")).to_have_text("🔥 sent for Silva")
    expect(watch.locator(".reactions")).to_have_text(["", "🔥 1"])
    reaction = stage.wait_for("reaction")
    assert (reaction.player, reaction.team, reaction.number) == ("Silva", "Blues", "8")
    press(watch, "The game", "👏")
    expect(watch.locator("#answer")).to_have_text("👏 sent for the game")
    watch.evaluate("for (let tap = 0; tap < 30; tap++) document.querySelector('#emoji button').click()")
    expect(watch.locator("#answer")).to_contain_text("Too many")


def test_a_reaction_just_after_a_player_has_gone_is_still_for_them(stage, open_page):
    stage.enter("Red Winger")
    watch = open_page(f"{stage.url}/watch")
    expect(watch.locator("#about")).to_have_text("React to Red Winger")
    stage.cut()
    stage.enter("Red Striker", "10")
    expect(watch.locator(".card .team")).to_have_text(["Left the picture", "Reds"])
    press(watch, "🔥")
    assert stage.wait_for("reaction").player == "Red Winger"


def test_a_name_keeps_its_room_beside_reactions_and_loses_only_its_end(stage, open_page):
    stage.enter(ARABIC)
    stage.enter("Trent Alexander-Arnold", "66", body=SIDE)
    for emoji in "👏🔥😮😂😢":
        stage.send(Reaction(t=stage.t, emoji=emoji, team="Reds", number="66", count=1234))
    watch, overlay = open_page(f"{stage.url}/watch"), open_page(f"{stage.url}/overlay", 400, 600)
    expect(watch.locator(".reactions").last).to_contain_text("1234")
    assert (
        names(watch).evaluate_all("all => all.map((one) => one.scrollWidth <= one.clientWidth)") == [True] * 2
    )
    assert names(watch).last.bounding_box()["width"] > 200
    is_cut, is_start_shown = names(overlay).evaluate(
        """(name) => {
            const first = new Range();
            first.setStart(name.firstChild, 0);
            first.setEnd(name.firstChild, 1);
            const [letter, room] = [first, name].map((one) => one.getBoundingClientRect());
            const isInside = letter.left >= room.left && letter.right <= room.right + 1;
            return [name.scrollWidth > name.clientWidth, isInside];
        }"""
    )
    assert (is_cut, is_start_shown) == (True, True)

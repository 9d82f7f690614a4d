"""Teams and squads, from the dashboard and over REST."""

from datetime import datetime, timezone

from playwright.sync_api import expect

from tests.footage import ROSTER
from tests.match.test_guide import GUIDE
from tests.web.pages import button, connected, press
from tools.peers import until

REDS = {"7": "Red Winger", "10": "Red Striker"}
GREENS = b"team,number,name\nGreens,1,Green Keeper\n"


def set_up(stage, open_page):
    return connected(open_page(f"{stage.url}/#setup"))


def save_player(page, number, name):
    page.get_by_label("Number", exact=True).fill(number)
    page.get_by_label("Name", exact=True).fill(name)
    page.keyboard.press("Enter")


def test_editing_a_player_never_loses_anybody_and_can_be_undone(stage, open_page):
    page = set_up(stage, open_page)
    problem = page.locator("dialog[open] .problem")
    button(page, "Add a player").first.click()
    save_player(page, "10", "Newcomer")
    expect(problem).to_contain_text("Number 10 is Red Striker's")
    press(page, "Cancel", "7 Red Winger")
    save_player(page, "", "Red Winger")
    assert stage.squad("Reds") == REDS

    page.get_by_label("Number", exact=True).fill("11")
    page.get_by_label("Name", exact=True).fill("Ren")
    stage.ask("/api/teams/Reds/players/2", {"name": "Second Operator"}, "PUT")
    expect(page.locator("#teams")).to_contain_text("Second Operator")
    page.keyboard.type("amed")
    press(page, "Save", "10 Red Striker", "Remove")
    expect(page.locator(".members").first).to_have_text("2 Second Operator11 Renamed")
    press(page, "Undo player")
    until(lambda: stage.squad("Reds") == {"2": "Second Operator", "10": "Red Striker", "11": "Renamed"})


def test_the_second_team_can_be_chosen_first_and_no_team_plays_itself(stage, open_page):
    assert stage.ask("/api/today", {"teams": ["Reds", "reds"]}, "PUT")[0] == 400
    stage.ask("/api/today", {"teams": ["Reds", "Blues"]}, "PUT")
    page = set_up(stage, open_page)
    first, second = page.get_by_label("First team"), page.get_by_label("Second team")
    for select, team, expected in (
        (first, "", ["Blues"]),
        (first, "Reds", ["Reds", "Blues"]),
        (second, "Reds", ["Blues", "Reds"]),
    ):
        select.select_option(team)
        expect(page.locator("#teams h3")).to_have_text(expected)
        assert second.input_value() == expected[-1]
    assert stage.today() == ["Blues", "Reds"]


def test_a_sheet_is_previewed_with_its_warnings_and_what_it_would_remove(stage, open_page, tmp_path):
    (sheet := tmp_path / "signing.csv").write_text(
        "team,number,name\nReds,9,New Signing\nReds,TBC,Trialist\n"
    )
    page = set_up(stage, open_page)
    with page.expect_file_chooser() as chooser:
        button(page, "Upload a team sheet").press("Enter")
    chooser.value.set_files(sheet)
    expect(page.locator("#warnings")).to_contain_text("Trialist")
    expect(page.locator("#changes")).to_contain_text("Removes: 7 Red Winger, 10 Red Striker")
    press(page, "Apply")
    assert stage.squad("Reds") == REDS
    page.get_by_label("Keep them").check()
    expect(page.locator("#changes")).not_to_contain_text("Removes")
    press(page, "Apply")
    until(lambda: stage.squad("Reds") == REDS | {"9": "New Signing"})

    press(page, "Start match", "Paste a line-up")
    page.get_by_label("Line-up", exact=True).fill("1. Green Keeper\n2. Green Back\n")
    page.get_by_label("Team, if").fill("St. Green")
    press(page, "Preview")
    expect(page.locator("#then-today")).to_contain_text("will be: Reds v Blues")
    press(page, "Apply")
    expect(page.locator("#first option")).to_have_text(["No team", "Blues", "Reds", "St. Green"])
    assert stage.today() == ["Reds", "Blues"]


def test_a_kit_changes_only_when_it_is_saved_and_can_be_cleared(stage, open_page):
    def kits():
        return stage.ask("/api/teams/Reds")[1].get("kits", {})

    page, before = set_up(stage, open_page), kits()
    button(page, "away").first.click()
    page.locator("#kit-picture").tap()
    press(page, "Cancel")
    assert kits() == before
    button(page, "home").first.click()
    page.locator("#kit-picture").tap(position={"x": 60, "y": 160})
    press(page, "Save")
    (grass,) = until(lambda: kits() != before and kits()["home"])
    assert int(grass[3:5], 16) > int(grass[1:3], 16)
    button(page, "home").first.click()
    press(page, "Clear")
    until(lambda: kits() == {})
    press(page, "Undo kit", "Undo kit")
    until(lambda: kits() == before)


def test_the_guides_teams_are_shown_and_stay_its_choice_when_edited(start_stage, tmp_path, open_page):
    (guide := tmp_path / "guide.xml").write_bytes(GUIDE)
    earlier = start_stage()
    earlier.ask("/api/teams", ROSTER.encode() + b"Greens,1,Green Keeper,green\n")
    assert earlier.today() == []
    earlier.stop()
    at = datetime(2027, 5, 29, 19, tzinfo=timezone.utc)
    stage = start_stage({"guide.source": guide, "guide.channel": "one.tv"}, at)
    expect(set_up(stage, open_page).locator("#teams h3")).to_have_text(["Reds", "Blues"])
    assert stage.ask("/api/teams/Reds/players/7", {"name": "Late Change"}, "PUT")[0] == 200
    assert '"today": []' in (tmp_path / "data" / "rosters.json").read_text()
    assert stage.ask("/api/programme?at=2027-05-29T21:00+02:00")[1]["teams"] == ["Reds", "Blues"]


def test_an_upload_applies_at_once_says_what_it_removed_and_pushes_out_no_playing_team(stage):
    signing = b"team,number,name\nReds,9,New Signing\n"
    status, refused = stage.ask("/api/teams", signing)
    assert (status, "mode=add" in refused["error"]) == (400, True)
    assert stage.ask("/api/teams?preview=1", signing)[1]["needs_mode"]
    assert stage.squad("Reds") == REDS
    (change,) = stage.ask("/api/teams?mode=replace", signing)[1]["changes"]
    assert [member["name"] for member in change["removed"]] == ["Red Winger", "Red Striker"]
    assert stage.squad("Reds") == {"9": "New Signing"}

    stage.ask("/api/teams", GREENS)
    stage.command("start_match")
    stage.wait_for("match")
    stage.ask("/api/teams", GREENS + b"Golds,2,Gold Back\n")
    assert stage.today() == ["Reds", "Blues"]
    stage.command("end_match")
    stage.wait_for("match", 2)
    stage.ask("/api/teams", GREENS + b"Golds,2,Gold Back\n")
    assert stage.today() == ["Greens", "Golds"]


def test_namesakes_are_edited_apart_and_the_plain_forms_still_work(stage):
    def put(number, **body):
        return stage.ask(f"/api/teams/Reds/players/{number}", body, "PUT")[0]

    assert [put(3, name="Silva", was=""), put(4, name="Silva", was=""), put(5, name="Silva", was="4")] == [
        200
    ] * 3
    assert [put(7, name="Silva", was="3"), put(6, name="Gone", was="4"), put(6, name="", was="3")] == [
        400
    ] * 3
    assert [put(8, name="Red Winger"), put(10, name="")] == [200] * 2
    assert stage.squad("Reds") == {"3": "Silva", "5": "Silva", "8": "Red Winger"}

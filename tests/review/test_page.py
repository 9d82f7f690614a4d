import csv
import zipfile

import pytest
from playwright.sync_api import expect

from edge.events import Part, Person
from tests.export.counter import second_of, seconds_shown, write_counter
from tests.export.played import KANE, Played, rows
from tests.export.test_journal import write_journal
from tools.peers import until

MARKUP = "<img src=x onerror=alert(1)> Žoë"
LUMAS_ON_SHOW = """video => {
  if (video.seeking || video.readyState < 2) return null;
  const pen = new OffscreenCanvas(320, 180).getContext("2d");
  pen.drawImage(video, 0, 0, 320, 180);
  return [80, 240].map((x) => 16 + pen.getImageData(x, 20, 1, 1).data[1] * 219 / 255);
}"""


def wait_for_second(page, second):
    until(lambda: (lumas := page.locator("video").evaluate(LUMAS_ON_SHOW)) and second_of(*lumas) == second)


def row(page, kind, text=""):
    return page.locator(f".moment[data-type={kind}]", has_text=text)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def edits(page, count):
    expect(page.locator("#edit-count")).to_have_text(
        {0: "No edits", 1: "1 edit"}.get(count, f"{count} edits")
    )


def download(page, name):
    page.get_by_role("button", name="Export").click()
    with page.expect_download(timeout=120_000) as started:
        page.locator("#formats").get_by_role("button", name=name).click()
    page.get_by_role("button", name="Close").click()
    return started.value


def test_an_analyst_corrects_a_match_by_keyboard_and_undoes_it(saved, serve, page):
    path = saved()
    before = rows(path)
    page.goto(serve(path))
    expect(page.locator("#headline")).to_have_text("Reds 1-0 Blues")
    press(page, "n")
    wait_for_second(page, 22)
    expect(page.locator("#now")).to_contain_text("1st half 10:22")
    press(page, "ArrowRight", "ArrowRight", "o")
    edits(page, 1)
    press(page, "l")
    page.keyboard.type(f"{MARKUP}\n")
    expect(row(page, "highlight", MARKUP)).to_contain_text("10 s")

    row(page, "player", "Silva (Reds 7)").click()
    page.get_by_label("Name", exact=True).fill("Costa")
    press(page, "Enter")
    expect(row(page, "player", "Costa")).to_have_count(1)
    press(page, "ArrowDown", "ArrowDown", "h")
    edits(page, 4)
    row(page, "goal").click()
    page.locator("#person").select_option(label="7 Costa (Reds)")
    page.get_by_role("button", name="Save").click()
    expect(row(page, "goal")).to_contain_text("Scored by Costa")
    press(page, "a")
    expect(row(page, "highlight", "Marked moment")).to_have_attribute("aria-selected", "true")

    found = [(r["start_s"], r["end_s"], r["label"], r["players"]) for r in rows(path, "--type", "highlight")]
    assert found == [
        ("22.000", "32.000", MARKUP, "Silva"),
        ("32.000", "44.000", "highlight", ""),
        ("44.000", "56.000", "Goal for Reds", "Costa; Kane"),
    ]
    page.goto(serve(path))
    edits(page, 6)
    press(page, *"uuuuuu")
    edits(page, 0)
    assert rows(path) == before
    page.locator("#edit-count").click()
    page.get_by_role("button", name="Redo").first.click()
    expect(row(page, "highlight")).to_have_count(3)


def test_a_hidden_goal_takes_its_highlight_and_its_point(saved, serve, page):
    page.goto(serve(saved()))
    row(page, "goal").click()
    press(page, "h")
    expect(page.locator("#headline")).to_have_text("Reds 0-0 Blues")
    expect(row(page, "highlight")).to_have_count(1)
    press(page, "Control+z")
    expect(row(page, "highlight")).to_have_count(2)


def test_a_goal_that_no_board_showed_is_added_to_the_score(saved, serve, page):
    path = saved()
    page.goto(serve(path))
    row(page, "highlight").first.click()
    page.get_by_label("Add goal").select_option(label="For Blues")
    expect(page.locator("#headline")).to_have_text("Reds 1-1 Blues")
    expect(page.locator("#role")).to_have_text("Scorer")
    goals = [(one["start_s"], one["home_score"], one["away_score"]) for one in rows(path, "--type", "goal")]
    assert goals == [("22.000", "0", "1"), ("50.000", "1", "1")]
    press(page, "u")
    expect(page.locator("#headline")).to_have_text("Reds 1-0 Blues")
    expect(row(page, "highlight")).to_have_count(2)


def test_what_is_filtered_or_ticked_is_what_is_downloaded(saved, serve, page):
    page.goto(serve(saved()))
    page.get_by_label("Filter by player").select_option(label="10 Kane (Reds)")
    page.get_by_label("Filter by player").select_option(label="7 Silva (Blues)")
    expect(page.locator("#count")).to_have_text("7 of 10 moments")
    page.get_by_label("Filter by team").select_option("Blues")
    table = download(page, "CSV")
    assert table.suggested_filename == "Reds-1-0-Blues_Silva-Blues-7-Kane.csv"
    assert [one["start_s"] for one in csv.DictReader(table.path().read_text().splitlines())] == [
        "22.000",
        "26.000",
    ]
    assert "This report is filtered" in download(page, "Report").path().read_text()
    page.reload()
    row(page, "replay").get_by_role("checkbox").check()
    assert seconds_shown(download(page, "Reel").path(), 3) == list(range(60, 70))
    assert zipfile.ZipFile(download(page, "Clips").path()).namelist() == ["1_1st-half-12min_replay.mp4"]


@pytest.mark.parametrize(
    ("name", "coding"),
    [
        ("a.ts", "-c:v mpeg2video -q:v 4 -c:a mp2"),
        ("a.avi", "-c:v mjpeg -q:v 4 -c:a pcm_s16le"),
        ("a.mp4", "-c:v libx265 -preset ultrafast -x265-params log-level=none:keyint=50:pools=none -an"),
    ],
)
def test_a_recording_that_browsers_cannot_play_is_played(tmp_path, serve, page, name, coding):
    match = Played(write_counter(tmp_path / name, 40, coding=coding))
    match.highlight(31.5, 36)
    match.highlight(8.5, 12)
    match.save(tmp_path / "a.jsonl")
    page.goto(serve(tmp_path / name))
    wait_for_second(page, 0)
    for place, second in ((1, 31), (0, 8)):
        row(page, "highlight").nth(place).click()
        wait_for_second(page, second)
    press(page, " ")
    until(lambda: page.locator("video").evaluate("video => video.currentTime > 10"))


def test_a_joined_recording_plays_on_into_its_next_file(tmp_path, serve, page):
    match = Played(tmp_path / "0.mp4")
    for t in (0, 10):
        match.add(Part(t=t, path=str(write_counter(tmp_path / f"{t}.mp4", 10, t))))
    match.highlight(9, 14)
    page.goto(serve(match.save(tmp_path / "a.jsonl")))
    row(page, "highlight").click()
    press(page, " ")
    until(lambda: page.locator("video").evaluate("video => video.currentTime > 10.5"))
    press(page, " ")
    wait_for_second(page, int(page.locator("video").evaluate("video => video.currentTime + 0.02")))


def test_a_journals_match_plays_its_clips_and_keeps_its_edits(tmp_path, serve, page):
    data = write_journal(tmp_path / "data", clip=str(write_counter(tmp_path / "clip.mp4", 10, 40)))
    page.goto(serve("--data", data))
    wait_for_second(page, 40)
    row(page, "highlight").last.click()
    expect(page.locator("#blank")).to_contain_text("No picture here")
    press(page, "h")
    edits(page, 1)
    assert [one["start_s"] for one in rows("--data", data, "--type", "highlight")] == ["40.000"]
    page.get_by_label("Match", exact=True).select_option("2")
    expect(page.locator("#count")).to_have_text("0 of 0 moments")


def test_a_three_hour_match_builds_only_the_rows_in_sight(tmp_path, serve, page):
    match = Played("gone.mp4")
    for t in range(0, 10_800, 3):
        match.see(Person(f"Player {t % 66}", "Reds", str(t % 66)), t)
    match.see(KANE, 10_790)
    page.goto(serve(match.save(tmp_path / "a.jsonl")))
    expect(page.locator("#count")).to_have_text("3601 of 3601 moments")
    expect(page.locator("#blank")).to_contain_text("gone.mp4 was not found")
    assert page.locator(".moment").count() < 40
    press(page, "/", *"kane", "Enter", "j")
    expect(page.locator("#now")).to_have_text("2:59:50")

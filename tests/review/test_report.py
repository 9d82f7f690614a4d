import pytest
from playwright.sync_api import expect

from edge.events import Person
from tests.export.counter import write_counter
from tests.export.played import Played, export
from tests.export.test_journal import write_journal
from tests.review.test_page import MARKUP


@pytest.fixture
def report(tmp_path, page):
    def open_(*arguments):
        export(*arguments, "--out", path := tmp_path / "sent" / "report.html")
        page.goto(path.as_uri())

    return open_


def test_a_report_gives_the_result_goals_pictures_and_players(played, saved, report, page):
    played.see(Person(MARKUP, "Blues", "4"), 33)
    report(saved(), "--date", "2027-05-29")
    expect(page.locator("header")).to_have_text("Match report · 29 May 2027 Reds 1–0 Blues")
    expect(page.locator("#goals tbody td")).to_have_text(
        ["1st half 10:50", "1-0", "Goal for Reds", "Celebrating: Kane"]
    )
    assert page.locator("#highlights img").evaluate_all("all => all.map(img => img.naturalWidth)") == [
        320,
        320,
    ]
    expect(page.locator("#players tr", has_text="Kane")).to_contain_text("0:03")
    expect(page.locator("#players td", has_text="Silva")).to_have_count(3)
    expect(page.locator(".note:visible")).to_have_count(0)
    page.get_by_label("Filter the timeline").fill("zoe")
    expect(page.locator("#timeline tr:visible")).to_contain_text([MARKUP])
    page.locator("#timeline tr:visible").click()
    assert page.locator("video").evaluate("video => video.currentTime") == pytest.approx(33, abs=3)


def test_a_live_matchs_tiles_play_its_clips_or_name_the_missing_file(tmp_path, report, page):
    clip = write_counter(tmp_path / "clip.mp4", 10, 40)
    report("--data", write_journal(tmp_path / "data", clip=str(clip)))
    expect(page.locator("#highlights button").last).to_be_disabled()
    page.locator("#highlights button").first.click()
    page.wait_for_function("document.querySelector('video').currentTime > 0.2")
    clip.unlink()
    page.reload()
    page.locator("#highlights button").first.click()
    expect(page.get_by_role("alert")).to_contain_text("The video clip.mp4 is not here")


def test_a_long_filtered_report_says_so_and_stays_short(tmp_path, report, page):
    match = Played("gone.mp4")
    for t in range(0, 5400, 3):
        match.see(Person(f"Player {t % 33}", "Reds", str(t % 33)), t)
    report(match.save(tmp_path / "a.jsonl"), "--team", "Reds", "--start", "1m")
    expect(page.locator(".note")).to_contain_text(
        ["only: Reds; 0:01:00 to the end", "gone.mp4 was not found"]
    )
    assert page.evaluate("document.body.scrollHeight") < 2000

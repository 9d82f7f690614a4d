import gzip
import os
import tracemalloc
from contextlib import suppress
from datetime import timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge.errors import InputError
from edge.match.guide.document import elements
from edge.match.guide.fixtures import teams_in
from edge.match.guide.xmltv import Listing, local_copy, read_schedule
from edge.match.rosters.roster import parse_roster
from tests.footage import ROSTER, found, printed, touchline
from tests.site import site

GUIDE = b"""<?xml version="1.0"?><!DOCTYPE tv SYSTEM "xmltv.dtd">
<tv><channel id="one.tv"><display-name>Sport One</display-name></channel>
<programme start="20270529200000 +0200" channel="one.tv"><title>Football: Reds v Blues</title></programme>
<programme start="202705292000" stop="202705292300" channel="one.tv"><title>Late News</title></programme>
</tv>"""


@pytest.fixture
def guide(tmp_path):
    (path := tmp_path / "guide.xml.gz").write_bytes(gzip.compress(GUIDE))
    return path


@pytest.mark.parametrize(
    ("title", "subtitle", "teams"),
    [
        ("Live: Premier League", "Aston Villa v West Ham", ("Aston Villa", "West Ham")),
        ("NBA Basketball", "Boston Celtics at Miami Heat", ("Boston Celtics", "Miami Heat")),
        ("Fußball: Bayern München - Werder Bremen", "", ("Bayern München", "Werder Bremen")),
        ("Futebol: Flamengo x São Paulo", "", ("Flamengo", "São Paulo")),
        ("Handball", "Kiel : Flensburg", ("Kiel", "Flensburg")),
        ("Queens Park Rangers v Chelsea", "", ("Queens Park Rangers", "Chelsea")),
        ("Football: Celtic - Queen's Park", "", ("Celtic", "Queen's Park")),
        ("Live Football Sporting CP v Sport Recife HD", "", ("Sporting CP", "Sport Recife")),
        ("Premier League Brighton & Hove Albion v Man Utd", "", ("Brighton & Hove Albion", "Man Utd")),
        ("Baloncesto", "Valencia Basket vs. Real Madrid", ("Valencia Basket", "Real Madrid")),
        ("Bundesliga: RasenBallsport Leipzig - 1. FC Köln", "", ("RasenBallsport Leipzig", "1. FC Köln")),
        ("Cricket: England Men v India Men", "", ("England Men", "India Men")),
        ("NBA", "Philadelphia 76ers @ Miami Heat", ("Philadelphia 76ers", "Miami Heat")),
        ("世界杯预选赛 伊拉克-捷克", "", ("伊拉克", "捷克")),
        ("Rugby", "England at Twickenham Stadium", ()),
        ("College Football - Alabama", "", ()),
        ("Football Highlights", "Arsenal v Chelsea", ()),
        ("Breakfast at Tiffany's", "", ()),
        ("Tennis - Quarter Final", "", ()),
    ],
)
def test_the_two_teams_are_found_in_their_usual_spellings(title, subtitle, teams):
    assert teams_in(Listing(None, None, title, subtitle)) == teams


def test_known_teams_are_found_in_a_description():
    listing = Listing(
        None, None, "Football", "", "Ce soir, les Reds défient les Blues. Un beau match.", ("Sport",)
    )
    assert teams_in(listing, parse_roster(ROSTER.encode(), "a.csv").teams) == ("Reds", "Blues")


def test_the_guide_chooses_the_rosters_from_the_library(guide, clip, roster):
    touchline("roster", "import", roster)
    options = {"settings": {"guide.source": guide, "guide.channel": "sport one"}}
    programme, first, _ = found(clip, "programme,player", at="2027-05-29T19:59Z", **options)
    assert (programme.teams, first.name) == (("Reds", "Blues"), "Red Winger")
    programme, first, _ = found(clip, "programme,player", at="2027-05-29T22:30+02:00", **options)
    assert (programme.title, programme.teams, first.name) == ("Late News", (), None)


def test_with_no_channel_they_are_listed_and_analysis_goes_on(guide, clip):
    result = touchline("analyze", clip, "--guide", guide, "--only", "transition")
    assert (len(printed(result)), "one.tv (Sport One)" in result.stderr) == (2, True)


def test_entities_are_never_expanded(guide):
    guide.write_bytes(b'<!DOCTYPE tv [<!ENTITY a "aaaa">]><tv>&a;</tv>')
    with pytest.raises(InputError, match="entities"):
        read_schedule(guide, "one.tv")


def test_memory_does_not_grow_with_the_guide(guide):
    other = b'<programme start="20270101" channel="x"><desc>' + b"a" * 2000 + b"</desc></programme>"
    guide.write_bytes(GUIDE.replace(b"</tv>", other * 10_000 + b"</tv>"))
    tracemalloc.start()
    held = max(len(element.getparent()) for element in elements(guide))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert held < 100
    assert peak < 4e6


CARELESS = """<?xml version="1.0" encoding="{}"?>
<tv><programme start="20270529170000 +0000" channel="x"><title>{}</title></programme>
<programme start="20270529180000 +0000" channel="one"><title>{}</title></programme></tv>"""
TITLE = "Brighton & Hove v Bayern München"


@pytest.mark.parametrize(
    "data",
    [
        CARELESS.format("UTF-8", "Rhythm & Rhyme", TITLE).encode(),
        CARELESS.format("UTF-8", "a&nbsp;b&#1;", "Brighton &amp;amp; Hove v Bayern M&uuml;nchen").encode(),
        CARELESS.format("UTF-8", "I <3 it<br>so", f"<![CDATA[{TITLE}]]>").encode(),
        b"\n\xef\xbb\xbf<b>Warning</b>: line 3\n"
        + CARELESS.format("UTF-8", "\0\x0b", TITLE).encode()
        + b"\0",
        CARELESS.format("UTF-8", "Café ?", TITLE).encode().replace(b" ?<", b"\xff<"),
        CARELESS.format("ISO-8859-1", "", TITLE).encode("latin-1"),
        CARELESS.format("UTF-8", "Fußball", TITLE).encode("cp1252"),
        CARELESS.format("UTF-16", "", TITLE).encode("utf-16"),
        CARELESS.format("GBK", "足球", TITLE).encode("gbk"),
        b"<tv></tv>\n" + CARELESS.format("UTF-8", "", TITLE).encode(),
    ],
    ids=["&", "entities", "<", "ends", "byte", "latin-1", "misdeclared", "utf-16", "gbk", "joined"],
)
def test_a_careless_guide_is_read_whole(guide, data, caplog):
    guide.write_bytes(data)
    assert ([listing.title for listing in read_schedule(guide, "one").listings], caplog.text) == ([TITLE], "")


def test_broken_markup_is_read_past_and_reported(guide, caplog):
    guide.write_text(CARELESS.format("UTF-8", "<open>", TITLE))
    assert [listing.title for listing in read_schedule(guide, "one").listings] == [TITLE]
    assert "damaged at line 2" in caplog.text


@given(
    st.integers(0, 300), st.binary(max_size=4) | st.sampled_from([b"<", b'"', b"<!--", b"<![CDATA[", b"<?"])
)
def test_a_spoilt_guide_is_read_in_order_or_refused(tmp_path_factory, at, junk):
    (path := tmp_path_factory.getbasetemp() / "spoilt.xml").write_bytes(GUIDE[:at] + junk + GUIDE[at + 2 :])
    with suppress(InputError):
        assert all(listing.start < listing.stop for listing in read_schedule(path, "one.tv").listings)


@pytest.mark.parametrize(
    ("data", "message"),
    [(GUIDE[:-40], "cut short"), (b"<html>Not found</html>", "not an XMLTV guide"), (b"<tv/>", "no channel")],
)
def test_what_is_not_a_whole_guide(guide, data, message):
    guide.write_bytes(data)
    with pytest.raises(InputError, match=message):
        read_schedule(guide, "one.tv")


@pytest.mark.parametrize(
    ("zone", "hour"), [("", 20), ("Asia/Shanghai", 12), ("+08:00", 12), ("Europe/London", 19)]
)
def test_the_zone_setting_is_for_times_that_name_none(guide, caplog, zone, hour):
    starts = {
        one.title: one.start.astimezone(timezone.utc).hour
        for one in read_schedule(guide, "one.tv", zone).listings
    }
    assert starts == {"Football: Reds v Blues": 18, "Late News": hour}
    assert ("set guide.timezone" in caplog.text) == (zone == "")


def test_a_zone_or_a_time_that_cannot_be_read_is_named(guide, caplog):
    with pytest.raises(InputError, match="cannot be 'Peking'"):
        read_schedule(guide, "one.tv", "Peking")
    guide.write_bytes(GUIDE.replace(b"+0200", b"CST"))
    assert len(read_schedule(guide, "one.tv").listings) == 1
    assert "a start like '20270529200000 CST'" in caplog.text


def test_a_time_outside_the_guide_and_a_team_with_no_roster_are_said(guide, clip, caplog):
    settings = {"guide.source": guide, "guide.channel": "one.tv"}
    assert found(clip, "programme", at="2026-05-29T19:00Z", settings=settings) == []
    assert "It runs from 2027-05-29T18:00+00:00 to 2027-05-29T23:00+00:00" in caplog.text
    found(clip, "programme", at="2027-05-29T19:00Z", settings=settings)
    assert "no roster for 'Reds'" in caplog.text


def test_a_bad_download_never_replaces_the_last_good_copy(tmp_path):
    replies = {"/guide": GUIDE}
    with site(replies) as url:
        os.utime(local_copy(f"{url}/guide", tmp_path), (0, 0))
        replies["/guide"] = b"<tv></tv>"
        assert local_copy(f"{url}/guide", tmp_path).read_bytes() == GUIDE
    assert local_copy(f"{url}/guide", tmp_path).read_bytes() == GUIDE

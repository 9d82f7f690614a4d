import gzip
import os
import tracemalloc

import pytest

from edge.errors import InputError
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
    assert len(read_schedule(guide, "one.tv").listings) == 2
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4e6


def test_a_bad_download_never_replaces_the_last_good_copy(tmp_path):
    replies = {"/guide": GUIDE}
    with site(replies) as url:
        os.utime(local_copy(f"{url}/guide", tmp_path), (0, 0))
        replies["/guide"] = b"<tv></tv>"
        assert local_copy(f"{url}/guide", tmp_path).read_bytes() == GUIDE
    assert local_copy(f"{url}/guide", tmp_path).read_bytes() == GUIDE

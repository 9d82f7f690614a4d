import io
import json
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge.errors import InputError
from edge.match.rosters.roster import parse_colours, parse_roster, shirt_number
from tests.footage import refusal, touchline

SHEETS = {
    "plain.csv": "team,number,name\nReds,4,Zoë Back\nReds,00,Tall Centre\n",
    "excel.csv": "\ufeffTeam sheet;;\r\n\r\nPLAYER;No.;Club\r\n"
    "Zoë Back;4,0;Reds\r\n;;\r\nTall Centre;00;\r\n",
    "tabs.txt": "#\tPlayer\tColor\n#4\tZoë Back\tRed\n00\tTall Centre\tRed\n",
    "split.csv": "Shirt Number, First name, Surname\n04, Zoë, Back\n00, Tall, Centre\n",
    "map.yaml": "Reds:\n  04: Zoë Back\n  00: Tall Centre\n",
    "list.yml": "teams:\n- name: Reds\n  players:\n"
    "  - {number: 4, name: Zoë Back}\n  - {number: 00, name: Tall Centre}\n",
    "statsbomb.json": json.dumps([{"team_id": 1, "team_name": "Reds", "lineup": [
        {"player_name": "Zoë Long Back", "player_nickname": "Zoë Back", "jersey_number": 4,
         "country": {"name": "X"}},
        {"player_name": "Tall Centre", "player_nickname": None, "jersey_number": "00"},
    ]}]),
}  # fmt: skip
SQUAD = [("4", "Zoë Back"), ("00", "Tall Centre")]


def squad(data, name):
    (team,) = parse_roster(data, name)
    return [(member.number, member.name) for member in team.players]


@pytest.mark.parametrize("name", SHEETS)
def test_every_way_of_saving_names_the_same_players(name):
    assert squad(SHEETS[name].encode(), name) == SQUAD


def test_a_workbook_with_a_title():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in (["Saturday"], [], ["Name", "No"], ["Zoë Back", 4.0], ["Tall Centre", "00"]):
        book.active.append(row)
    book.save(file)
    assert squad(file.getvalue(), "SHEET.XLSX") == SQUAD


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"number,name\n4,A\n04,B\n", "row 3: number 4 is already A's"),
        (b"name,position\nA,back\n", "no column of player numbers"),
        (b"number,name\nfour,A\n", "row 2: 'four' is not a shirt number"),
        (b"number,name,colour\n4,A,rde\n", "Did you mean 'red'"),
        (b"number,name\n4,Back, Zoe\n", "row 2 has more cells"),
        (b"number,name\n4,Zo\xeb\n", "not UTF-8"),
    ],
)
def test_a_mistake_names_its_place(text, message):
    with pytest.raises(InputError, match=message):
        parse_roster(text, "squad.csv")


def test_colours_by_name_or_code():
    assert (
        parse_colours("Black and White stripes") == parse_colours("#000 / FFFFFF") == ("#000000", "#ffffff")
    )


@given(st.sampled_from(sorted(SHEETS)), st.integers(0, 90), st.text(',;"\n:{[-*&0a ', max_size=5))
def test_a_spoilt_sheet_gives_valid_numbers_or_a_message(name, at, junk):
    with suppress(InputError):
        teams = parse_roster((SHEETS[name][:at] + junk + SHEETS[name][at + 2 :]).encode(), name)
        assert all(shirt_number(member.number) == member.number for team in teams for member in team.players)


def test_the_library_keeps_imports_and_a_bad_one_changes_nothing(roster, tmp_path):
    (bad := tmp_path / "bad.csv").write_text("team,number,name\nReds,1,A\nReds,1,B\n")
    assert "Red Winger" in touchline("roster", "check", roster).stdout
    assert "empty" in touchline("roster", "list").stdout
    assert touchline("roster", "import", roster).returncode == 0
    assert "row 3" in refusal(touchline("roster", "import", bad))
    assert "  7  Red Winger" in touchline("roster", "list", "reds fc").stdout

import json
import re
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge.errors import InputError
from edge.match.rosters.roster import load_roster, parse_colours, parse_roster, shirt_number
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
    "subs.yaml": "team: Reds\ncoach: {name: Pat}\nplayers: [4 Zoë Back]\nsubs:\n  00: Tall Centre\n",
    "counted.csv": "#,Name,Shirt\n1,Zoë Back (c),4\n2,Tall Centre,00\n",
    "bare.csv": "4,Zoë Back\n00,Tall Centre\n",
    "table.md": "| No | Name |\n|---|---|\n| 4 | Zoë Back |\n| 00 | Tall Centre |\n",
    "aligned.txt": "No   Name          Pos\n4    Zoë Back      DF\n00   Tall Centre   FW\n",
    "open_quote.csv": 'number,name\n4,"Zoë Back\n00,Tall Centre\n',
    "statsbomb.json": json.dumps([{"team_id": 1, "team_name": "Reds", "lineup": [
        {"player_name": "Zoë Long Back", "player_nickname": "Zoë Back", "jersey_number": 4,
         "country": {"name": "X"}},
        {"player_name": "Tall Centre", "player_nickname": None, "jersey_number": "00"},
    ]}]),
}  # fmt: skip
SQUAD = [("4", "Zoë Back"), ("00", "Tall Centre")]


def squad(data, name):
    (team,) = parse_roster(data, name).teams
    return [(member.number, member.name) for member in team.players]


@pytest.mark.parametrize("name", SHEETS)
def test_every_way_of_saving_names_the_same_players(name):
    assert squad(SHEETS[name].encode(), name) == SQUAD


@pytest.mark.parametrize(("encoding", "named"), [("cp1252", ["Windows-1252"]), ("utf-16", [])])
def test_excels_encodings_are_read_and_a_guess_is_named(encoding, named):
    sheet = parse_roster("number;name\r\n4;Zoë Back\r\n".encode(encoding), "squad.csv")
    assert sheet.teams[0].players[0].name == "Zoë Back"
    assert [re.search(r"read as (\S+)\.", warning)[1] for warning in sheet.warnings] == named


def test_an_odd_cell_is_a_warning_about_that_cell(tmp_path, caplog):
    (path := tmp_path / "a.csv").write_text("number,name,colour\n4,Ann,rde\n5,Bea,rde\nTBC,Cy,\n,Di,\n6,,\n")
    (team,) = load_roster(path)
    assert ([member.name for member in team.players], team.kits) == (["Ann", "Bea"], {})
    assert [message.removeprefix(f"{path}: ") for message in caplog.messages] == [
        "row 2: the kit 'rde' is left out, as 'rde' is not a colour. Did you mean 'red'?",
        "row 4: Cy is left out, as 'TBC' is not a shirt number",
        "row 5: Di is left out, as there is no number",
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"number,name\n4,A\n04,B\n", "row 3: number 4 is already A's"),
        (b"name,position\nA,back\n", "no column of player numbers"),
        (b"number,position\n4,back\n", "no column of player names"),
        (b"number,name\nfour,A\n", "no shirt numbers"),
        (b"%PDF-1.7", "Save it as .xlsx or CSV, or paste its text"),
        (b"number,name\n4,Back, Zoe\n", "row 2 has more cells"),
    ],
)
def test_a_mistake_names_its_place(text, message):
    with pytest.raises(InputError, match=message):
        parse_roster(text, "squad.csv")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Black and White stripes", "#000 / FFFFFF"),
        ("sky", "skyblue"),
        ("Royal Blue", "#4169e1"),
        ("dark green", "#006400"),
        ("turquoise", "rgb(64, 224, 208)"),
        ("hi-vis yellow", "fluorescent yellow"),
        ("red with white sleeves", "red"),
        ("red shirts, white shorts and socks", "red"),
        ("red shirts, white shorts and black socks", "red"),
        ("navy blue with white hoops", "navy/white"),
        ("claret & sky blue", "claret/sky"),
        ("Rot-Weiß", "red/white"),
        ("Lincoln green", "green"),
        ("old gold", "#d0a030"),
        ("dark purple", "#4d004d"),
    ],
)
def test_everyday_colour_words(typed, meant):
    assert parse_colours(typed) == parse_colours(meant) != ()


@pytest.mark.parametrize("typed", ["TBC", "rde white", "#12345", "see coach"])
def test_what_is_not_a_colour(typed):
    with pytest.raises(InputError, match="not a colour"):
        parse_colours(typed)


@given(st.sampled_from(sorted(SHEETS)), st.integers(0, 90), st.text(',;"\n:{[-*&0a ', max_size=5))
def test_a_spoilt_sheet_gives_valid_numbers_or_a_message(name, at, junk):
    with suppress(InputError):
        teams = parse_roster((SHEETS[name][:at] + junk + SHEETS[name][at + 2 :]).encode(), name).teams
        assert all(shirt_number(member.number) == member.number for team in teams for member in team.players)


def test_the_library_keeps_imports_and_a_bad_one_changes_nothing(roster, tmp_path):
    (bad := tmp_path / "bad.csv").write_text("team,number,name\nReds,1,A\nReds,1,B\n")
    assert "Red Winger" in touchline("roster", "check", roster).stdout
    assert "empty" in touchline("roster", "list").stdout
    assert touchline("roster", "import", roster).returncode == 0
    assert "row 3" in refusal(touchline("roster", "import", bad))
    assert "  7  Red Winger" in touchline("roster", "list", "reds fc").stdout

"""The ways in which people lay out two teams, in a spreadsheet or a message."""

import csv
import io
from contextlib import suppress

import openpyxl
import pytest
import xlwt
from hypothesis import given
from hypothesis import strategies as st
from odf import opendocument, table, text

from edge.errors import InputError
from edge.match.rosters.roster import parse_colours, parse_roster, shirt_number

REDS, BLUES = {"1": "Ann Ash", "7": "Bea Birch", "12": "Cy Cole"}, {"1": "Di Dean", "7": "Ed Elm"}
BOTH = {"Reds": REDS, "Blues": BLUES}
GRIDS = {
    "side by side": "Reds,,,Blues/No.,Name,,No.,Name/1,Ann Ash,,1,Di Dean/7,Bea Birch,,7,Ed Elm/12,Cy Cole",
    "under a title": "County Cup Final/Date:,3 March//,Reds,,Blues/#,Player,#,Player/1,Ann Ash,1,Di Dean"
    "/7,Bea Birch,7,Ed Elm/12,Cy Cole",
    "named in the header": "No,Reds,No,Blues/1,Ann Ash,1,Di Dean/7,Bea Birch,7,Ed Elm/12,Cy Cole",
    "home and away": "Reds v Blues/Home No,Home Name,Away No,Away Name/1,Ann Ash,1,Di Dean"
    "/7,Bea Birch,7,Ed Elm/12,Cy Cole",
    "named in every header": "Reds No,Reds Name,Blues #,Blues/1,Ann Ash,1,Di Dean/7,Bea Birch,7,Ed Elm"
    "/12,Cy Cole",
    "mirrored": "Reds,,Blues/Name,No,No,Name/Ann Ash,1,1,Di Dean/Bea Birch,7,7,Ed Elm/Cy Cole,12",
    "shared numbers": "Reds,No,Blues/Ann Ash,1,Di Dean/Bea Birch,7,Ed Elm/Cy Cole,12,",
    "position first": "Reds,,,Blues/Pos,No,Name,Pos,No,Name/GK,1,Ann Ash,GK,1,Di Dean"
    "/FW,7,Bea Birch,FW,7,Ed Elm/FW,12,Cy Cole",
    "side by side with sections": "Home: Reds,,,Away: Blues/No,Name,,No,Name/1,Ann Ash,,1,Di Dean/7,Bea Birch"
    "/Substitutes,,,Substitutes/No,Name,,No,Name/12,Cy Cole,,7,Ed Elm/13,,,13,/Coach,Pat Pine,,Coach,Sam Oak",
    "side by side, no header": "Reds,,Blues/1,Ann Ash,1,Di Dean/7,Bea Birch,7,Ed Elm/12,Cy Cole",
    "number and name in a cell": "Reds,Blues/1 Ann Ash,1 Di Dean/7 Bea Birch,7 Ed Elm/12 Cy Cole",
    "stacked": "Reds/No,Name/1,Ann Ash/7,Bea Birch/12,Cy Cole//Blues/No,Name/1,Di Dean/7,Ed Elm",
    "stacked, one header": "No,Name/Reds/1,Ann Ash/7,Bea Birch/Subs/12,Cy Cole/Blues/1,Di Dean/7,Ed Elm",
    "stacked among the names": "No,Name/,Reds/1,Ann Ash/7,Bea Birch/12,Cy Cole/,Blues/1,Di Dean/7,Ed Elm",
    "stacked, other columns": "Team:,Reds/No,Name/1,Ann Ash/7,Bea Birch/12,Cy Cole/Staff/Physio,Pat Pine"
    "/Team:,Blues/Player,Shirt/Di Dean,1/Ed Elm,7",
    "stacked, no header": "Reds/1,Ann Ash/7,Bea Birch/12,Cy Cole//Blues/1,Di Dean/7,Ed Elm",
    "starters, then substitutes": "Reds/No,Name/1,Ann Ash/7,Bea Birch/Blues/1,Di Dean/Reds substitutes"
    "/12,Cy Cole/Blues substitutes/7,Ed Elm",
    "team column with sections": "Team,No,Name,Role/Reds,1,Ann Ash/,7,Bea Birch/Substitutes/,12,Cy Cole"
    "/,,Pat Pine,Coach/Blues/,1,Di Dean/,7,Ed Elm",
}
MESSAGES = {
    "lists": "Reds\n1 Ann Ash (GK)\n7 Bea Birch (c)\n12 Cy Cole\n\nBlues\n1 Di Dean\n7 Ed Elm",
    "chatty": "[01/03/2027, 09:15] Pat: Hi all, teams for Saturday\n3 March\nKO 3pm\n\n🔴 *Reds* 🔴\n"
    "1️⃣ Ann Ash 🧤\n7️⃣ Bea Birch ©️\n\nSubs:\n• 12. Cy Cole\nCoach: Pat Pine\n\n"
    "🔵 *Blues line-up (4-4-2):*\nGK: 1 Di Dean\n#7 - Ed Elm, ST\n\nSee you there!",
    "in a line": "Reds: 1 Ann Ash; 7 Bea Birch. Subs: 12 Cy Cole.\nBlues XI: 1. Di Dean, 7. Ed Elm",
    "numbers last": "Reds\nAnn Ash 1\nBea Birch - 7\nCy Cole (12)\nBlues\nDi Dean #1\nEd Elm, 7",
    "numbers last, in a line": "Reds: Ann Ash (1), Bea Birch (7), Cy Cole (12)\nBlues: Di Dean 1, Ed Elm 7",
    "fixture": "Reds vs Blues\n\n1 Ann Ash\n7 Bea Birch\n12 Cy Cole\n\n1 Di Dean\n7 Ed Elm",
    "spaced out": "Reds\n\n1 Ann Ash\n\n7 Bea Birch\n\n12 Cy Cole\n\nBlues\n\n1 Di Dean\n\n7 Ed Elm",
    "in columns": "Reds           Blues\n1 Ann Ash      1 Di Dean\n7 Bea Birch    7 Ed Elm\n12 Cy Cole",
    "tabs": "Reds\n1\tAnn Ash\n7\tBea Birch\n12\tCy Cole\nBlues\n1\tDi Dean\n7\tEd Elm",
}


def rows(grid):
    return [[int(cell) if cell.isdigit() else cell for cell in row.split(",")] for row in grid.split("/")]


def as_csv(tabs):
    (cells,) = tabs.values()
    width = max(map(len, cells))
    csv.writer(file := io.StringIO(), delimiter=";").writerows(
        row + [""] * (width - len(row)) for row in cells
    )
    return file.getvalue().encode()


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def as_xlsx(tabs):
    book = openpyxl.Workbook(write_only=True)
    for name, cells in tabs.items():
        sheet = book.create_sheet(name)
        for row in cells:
            sheet.append(row)
    return saved(book)


def as_xls(tabs):
    book = xlwt.Workbook()
    for name, cells in tabs.items():
        sheet = book.add_sheet(name)
        for y, row in enumerate(cells):
            for x, cell in enumerate(row):
                sheet.write(y, x, cell)
    return saved(book)


def as_ods(tabs):
    book = opendocument.OpenDocumentSpreadsheet()
    for name, cells in tabs.items():
        book.spreadsheet.addElement(sheet := table.Table(name=name))
        for row in cells:
            sheet.addElement(line := table.TableRow())
            for cell in row:
                kind = (
                    {"valuetype": "float", "value": cell}
                    if isinstance(cell, int)
                    else {"valuetype": "string"}
                )
                line.addElement(box := table.TableCell(**kind))
                box.addElement(text.P(text=str(cell)))
    return saved(book)


def read(data, name="sheet.csv"):
    sheet = parse_roster(data if isinstance(data, bytes) else data.encode(), name)
    teams = {team.name: {member.number: member.name for member in team.players} for team in sheet.teams}
    return teams, " ".join(sheet.warnings)


@pytest.mark.parametrize("layout", GRIDS)
def test_both_teams_are_found_in_a_grid(layout):
    assert read(as_csv({"": rows(GRIDS[layout])})) == (BOTH, "")


@pytest.mark.parametrize("layout", MESSAGES)
def test_both_teams_are_found_in_a_message(layout):
    assert read(MESSAGES[layout], "pasted.txt") == (BOTH, "")


@pytest.mark.parametrize("save", [as_xlsx, as_xls, as_ods])
def test_every_kind_of_workbook_whatever_it_is_called(save):
    assert read(save({"Sheet1": rows(GRIDS["side by side with sections"])}), "upload") == (BOTH, "")


def test_tabs_are_teams_unless_they_are_notes_or_substitutes():
    tabs = {
        "Notes": rows("Bring water"),
        "Reds": rows("Team sheet/No,Name/1,Ann Ash/7,Bea Birch"),
        "Subs": rows("No,Name/12,Cy Cole"),
        "Sheet4": rows("Blues/No,Name/1,Di Dean/7,Ed Elm"),
    }
    teams, warnings = read(as_xlsx(tabs), "a.xlsx")
    assert (teams, "sheet 'Notes' is left out" in warnings) == (BOTH, True)


def test_a_damaged_workbook_gets_a_message():
    data = as_xlsx({"Reds": rows(GRIDS["stacked"])})
    at = data.index(b"sheet1.xml") + 40
    with pytest.raises(InputError, match="damaged"):
        read(data[:at] + bytes(40) + data[at + 40 :], "a.xlsx")


def test_a_stray_cell_in_a_far_corner_cannot_take_the_memory():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["CA1048576"] = "x"
    with pytest.raises(InputError, match="too large"):
        read(saved(book), "a.xlsx")


def test_headings_give_kits_and_goalkeepers():
    message = "Reds (red and white)\nGK kit: green\nGoalkeepers\n13 Ann Ash\nDefenders\n2 Cy Cole\n\n"
    reds, blues = parse_roster(f"{message}Blues\nColour: sky\n22 Di Dean (gk)".encode(), "a.txt").teams
    assert reds.kits == {"home": parse_colours("red/white"), "goalkeeper": parse_colours("green")}
    assert blues.kits == {"home": parse_colours("sky")}
    assert [member.goalkeeper for member in reds.players + blues.players] == [True, False, True]


@pytest.mark.parametrize(
    "sheet",
    [
        "Saturday's squad\nNo,Name\n1,Ann Ash\n7,Bea Birch\n\nNo,Name\n12,Cy Cole",
        "No,Name,No,Name\n1,Ann Ash,12,Cy Cole\n7,Bea Birch,,",
        "Starting XI,,Bench,\nNo,Name,No,Name\n12,Cy Cole,1,Ann Ash\n7,Bea Birch,,",
    ],
)
def test_one_team_in_two_lists_stays_one(sheet):
    assert read(sheet) == ({"": REDS}, "")


@pytest.mark.parametrize(
    ("sheet", "teams", "warning"),
    [
        ("No,Name,No,Name\n7,Ann,7,Bea", ["Team 1", "Team 2"], "this team has no name"),
        ("No,Name,,\n7,Ann,,\n8,Bea,7,Cy", [""], "row 3: what looks like another list"),
        (
            "No,Name,Club\n1,Ann,Ayr\n2,Bea,Bath\n3,Cy,Cork\n4,Di,Deal",
            [""],
            "where one team's players come from",
        ),
        ("Reds\n1 Ann\nTrialist\n7 Bea", ["Reds"], "line 3: Trialist is left out"),
        ("Reds\n1 Ann\n7 Bea\nTrialist", ["Reds"], "line 4: Trialist is left out"),
        ("Reds\n1 Ann\n7 Bea or 8 ???", ["Reds"], "line 3"),
        ("Reds\n1 Ann\nStaff\n1 Pat", ["Reds"], "Pat is not listed as playing"),
        ("Reds\n1 Ann\nInjured: 4 Pat", ["Reds"], "Pat is not listed as playing"),
        ("7,Ann,23,England\n8,Bea,19,Wales", [""], "there is no header"),
        ("No,Name,Kit\n" + "".join(f"{n},A,red\n2{n},B,blue\n" for n in range(5)), [""], "add a Team column"),
        ("Reds\n1. Ann (7)\n2. Bea (9)", ["Reds"], "Ann has two numbers"),
        ("Reds,1,Ann,red\nReds,7,Bea,red", ["Reds"], "there is no header"),
    ],
)
def test_whatever_is_guessed_or_left_out_is_said(sheet, teams, warning):
    found, warnings = read(sheet)
    assert list(found) == teams
    assert warning in warnings


def test_a_second_team_needs_no_empty_line_or_shared_number():
    assert list(read("Reds\n7 Ann Ash\nBlues\n9 Di Dean\n\nLeague Select XI\n9 Flo Fir")[0]) == [
        "Reds", "Blues", "League Select",
    ]  # fmt: skip


def test_a_slip_in_a_number_does_not_make_another_team():
    with pytest.raises(InputError, match="number 7 is already"):
        read("Reds\n1 Ann\n7 Bea\n\n7 Cy\n8 Di\n9 Ed\n10 Flo")


SAMPLES = sorted([*MESSAGES.values(), *(grid.replace("/", "\n") for grid in GRIDS.values())])


@given(
    st.sampled_from(SAMPLES), st.integers(0, 150), st.integers(0, 30), st.text(',;"\n:(#*70a \t', max_size=5)
)
def test_a_spoilt_layout_gives_valid_numbers_or_a_message(sheet, at, cut, junk):
    with suppress(InputError):
        teams, _ = read(sheet[:at] + junk + sheet[at + cut :])
        assert all(shirt_number(number) == number for team in teams.values() for number in team)

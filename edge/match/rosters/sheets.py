"""Reads the rows out of a team sheet, whichever program saved it."""

import json
import re
from collections.abc import Sequence
from itertools import islice
from typing import TypeVar

from edge.config import read_yaml
from edge.errors import InputError
from edge.match.rosters.blocks import Grid, names_players
from edge.match.rosters.columns import KNOWN, Row, Warn, header_key
from edge.match.rosters.grid import as_grid, header_rows, read_headed, read_headless
from edge.match.rosters.headings import SIDE, read_heading
from edge.match.rosters.nested import read_nested
from edge.match.rosters.pasted import read_columns, read_entry, side_by_side
from edge.match.rosters.squads import Squad, SquadFinder, rows_of
from edge.match.rosters.teams import plain, shirt_number
from edge.match.rosters.workbook import SIGNATURES, read_workbook
from edge.text import DELIMITERS, as_text, encoding_of, split_lines, split_rows

MOST_ROWS = 20_000
_DOCUMENTS = ("numbers", "pages", "pdf", "doc", "docx", "odt", "rtf", "html", "htm")
_UNNAMED_TAB = re.compile(r"(?:sheet|tabelle|feuille?|hoja|foglio|blad|planilha|folha|лист|table) ?\d*")
# Enough lines to hold a header, when trying each delimiter.
_SAMPLE_LINES = 200
_Item = TypeVar("_Item")


def read_rows(data: bytes, name: str, warn: Warn) -> list[Row]:
    """Errors and warnings say where in the sheet, and leave naming the file to the caller."""
    suffix = name.lower().rpartition(".")[2]
    if suffix in _DOCUMENTS or re.match(rb"%PDF|\{\\rtf|(?:\xef\xbb\xbf)?\s*<[!?a-zA-Z]", data):
        raise InputError("this kind of document cannot be read. Save it as .xlsx or CSV, or paste its text")
    if data.startswith(SIGNATURES):
        return _within_limit(list(rows_of(_workbook_squads(data, warn), warn)))
    text = as_text(data, "it")
    if not (encoding := encoding_of(data)).lower().startswith("utf"):
        warn(f"it is not Unicode, and is read as {encoding}. If a name looks wrong, save it as UTF-8")
    if suffix in ("yaml", "yml"):
        document = read_yaml(text, "it")
    elif suffix == "json":
        try:
            document = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"it is not valid JSON: {error}") from None
    else:
        return list(rows_of(_text_squads(_within_limit(list(split_lines([text]))), suffix, warn), warn))
    return _within_limit(list(islice(read_nested(document, {}), MOST_ROWS + 1)))


def _within_limit(rows: list[_Item]) -> list[_Item]:
    if len(rows) > MOST_ROWS:
        raise InputError(f"it has over {MOST_ROWS} rows. Split it into several files")
    return rows


def _split(lines: Sequence[str], delimiter: str) -> list[list[str]]:
    """A space stands for columns that are lined up with spaces."""
    if delimiter == " ":
        return [re.split(r"\s{2,}", re.sub(r"^\s{1,5}(?=\S)", "", line)) for line in lines]
    return [row for _, row in split_rows(lines, delimiter)]


def _table_score(grid: Grid) -> tuple[int, int]:
    """How many headers it knows in one row, and how many rows have a number in a cell of its own."""
    headers = [grid[index] for index in header_rows(grid)] or [row for row in grid if names_players(row)]
    known = [
        sum(1 for cell in row if header_key(cell) in KNOWN) for row in headers if sum(map(bool, row)) > 1
    ]
    return max(known, default=0), sum(
        1 for row in grid if any(map(shirt_number, row)) and sum(map(bool, row)) > 1
    )


def _text_squads(lines: list[str], suffix: str, warn: Warn) -> list[Squad]:
    sample = lines[:_SAMPLE_LINES]
    scores = {mark: _table_score(as_grid(_split(sample, mark))) for mark in DELIMITERS + " "}
    delimiter = max(scores, key=lambda mark: scores[mark])
    headers, numbered = scores[delimiter]
    if headers or (
        numbered and 2 * numbered >= sum(1 for line in sample if read_entry(line, number_last=True))
    ):
        rows = _split(lines, delimiter)
        if delimiter != " ":
            _check_widths(rows)
        return _grid_squads(as_grid(rows), warn)
    marks = DELIMITERS if suffix == "csv" else "\t| "
    rows = next(
        (rows for mark in marks if side_by_side(rows := _split(lines, mark))), [[line] for line in lines]
    )
    return SquadFinder(warn).read(read_columns(as_grid(rows), "line"))


def _check_widths(rows: list[list[str]]) -> None:
    """A separator inside a value shifts the rest of its row into the wrong columns."""
    headers, width = set(header_rows(as_grid(rows))), None
    for index, row in enumerate(rows):
        if index in headers:
            width = len(row)
        elif width and "".join(row[width:]).strip() and any(map(shirt_number, row)):
            raise InputError(
                f"row {index + 1} has more cells than the header. "
                "Put quotes round a value that holds the separator"
            )


def _grid_squads(grid: Grid, warn: Warn) -> list[Squad]:
    if not header_rows(grid):
        return SquadFinder(warn).read(read_headless(grid, warn) or read_columns(grid, "row"))
    if not (lists := read_headed(grid, warn)):
        raise InputError("no column of player names. Add one headed Name or Player")
    squads = SquadFinder(warn).read(lists)
    # The title of a lone table is as likely the occasion as the team.
    if len(squads) == 1 and not squads[0].is_declared:
        squads[0].title, squads[0].name = squads[0].name, ""
    return squads


def _workbook_squads(data: bytes, warn: Warn) -> list[Squad]:
    if (tabs := read_workbook(data)) is None:
        raise InputError(
            "it is damaged, locked, far too large or not a workbook. Save just the team sheet again"
        )
    grids = {tab: as_grid(_within_limit(_without_empty_end(rows))) for tab, rows in tabs.items() if rows}
    if len(grids) == 1:
        return _grid_squads(next(iter(grids.values())), warn)
    headed = {tab: grid for tab, grid in grids.items() if header_rows(grid)}
    found: dict[str, list[Squad]] = {}
    for tab, grid in grids.items():
        is_wanted = (tab in headed or not headed) and read_heading(tab).kind != "staff"
        squads = _tab_squads(tab, grid, warn) if is_wanted else []
        if squads:
            found[tab] = squads
        else:
            warn(f"sheet '{tab}' is left out: it has no list of players headed Number and Name")
    return _joined(found)


def _tab_squads(tab: str, grid: Grid, warn: Warn) -> list[Squad]:
    try:
        return _grid_squads(grid, lambda text: warn(f"sheet '{tab}', {text}"))
    except InputError:
        return []


def _without_empty_end(rows: list[list[str]]) -> list[list[str]]:
    return rows[: max((index for index, row in enumerate(rows) if any(row)), default=0) + 1]


def _joined(tabs: dict[str, list[Squad]]) -> list[Squad]:
    """A tab names its one team, unless it is called Sheet1, Home or Substitutes."""
    joined: list[Squad] = []
    for tab, squads in tabs.items():
        for squad in squads:
            squad.rows = [(f"sheet '{tab}', {place}", cells) for place, cells in squad.rows]
        squad, heading = squads[0], read_heading(tab)
        if len(squads) > 1 or len(tabs) == 1 or squad.is_declared:
            joined += squads
        elif heading.kind == "section" and not heading.names and joined:
            joined[-1].rows += squad.rows
        else:
            title = squad.name or squad.title
            if _UNNAMED_TAB.fullmatch(plain(tab)) or heading.kind == "section":
                squad.name = heading.names[0] if heading.kind == "section" and heading.names else title
            else:
                squad.name = title if title and SIDE.fullmatch(plain(tab)) else tab
            joined.append(squad)
    return joined

"""Reads the rows out of a team sheet, whichever program saved it."""

import csv
import io
import json
import re
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any

from edge.config import read_yaml
from edge.errors import InputError
from edge.files import as_text
from edge.match.rosters.teams import plain

MOST_ROWS = 20_000
_MOST_UNZIPPED = 50 * 2**20
Row = tuple[str, dict[str, str]]
"""Where a row is, for messages, and its cells by our name for their column."""

# In order of preference, where a sheet has several.
_HEADERS = {
    "number": "shirtnumber jerseynumber squadnumber kitnumber playernumber shirtno jerseyno squadno "
    "strnumber number no nr num numero nummer ruckennummer trikotnummer dorsal # n jersey shirt",
    "name": "playernickname displayname name playername player fullname strplayer "
    "nom nombre nome naam spieler joueur jugador",
    "first": "firstname first givenname forename vorname prenom",
    "last": "lastname last surname familyname nachname",
    "team": "team teamname strteam club side squad equipe equipo mannschaft verein",
    "home": "shirtcolour kitcolour jerseycolour teamcolour colour colours homecolour homekit "
    "home kit shirthex hex farbe couleur shirt",
    "away": "awaycolour awaykit away",
    "goalkeeper": "goalkeepercolour goalkeeperkit gkcolour gkkit keepercolour goalkeeper",
    "position": "position pos strposition role",
    "aliases": "aliases alias",
}


def _key(header: object) -> str:
    letters = re.sub(r"[\W_]", "", plain(str(header).replace("#", " number" * (str(header).strip() != "#"))))
    return letters.replace("color", "colour") or "#" * ("#" in str(header))


def _columns(headers: list[Any]) -> dict[str, int]:
    keys = [_key(header) for header in headers]
    found: dict[str, int] = {}
    for column, names in _HEADERS.items():
        index = next(
            (
                keys.index(name)
                for name in names.split()
                if name in keys and keys.index(name) not in found.values()
            ),
            None,
        )
        if index is not None:
            found[column] = index
    return found


def _text(cell: object) -> str:
    if isinstance(cell, list):
        return "/".join(item for item in cell if isinstance(item, str))
    return "" if cell is None or isinstance(cell, dict) else " ".join(str(cell).split())


def read_rows(data: bytes, name: str) -> list[Row]:
    suffix = name.lower().rpartition(".")[2]
    if suffix == "xlsx":
        found = _workbook(data, name)
    elif suffix in ("yaml", "yml"):
        found = _records(read_yaml(as_text(data, name), name), {})
    elif suffix == "json":
        try:
            found = _records(json.loads(as_text(data, name)), {})
        except (ValueError, RecursionError) as error:
            raise InputError(f"{name} is not valid JSON: {error}") from None
    elif suffix in ("xls", "ods", "numbers", "pdf", "docx"):
        raise InputError(f"{name} is a .{suffix} file. Save it as .xlsx or CSV")
    else:
        found = _delimited(as_text(data, name), name)
    rows = list(islice(found, MOST_ROWS + 1))
    if len(rows) > MOST_ROWS:
        raise InputError(f"{name} has over {MOST_ROWS} rows. Split it into several files")
    return rows


def _header_row(table: list[list[Any]]) -> tuple[int, dict[str, int]]:
    """The first row that names both a number and a player, or failing that the most columns."""
    candidates = [(index, _columns(row)) for index, row in enumerate(table[:30])] or [(0, {})]
    return max(
        candidates,
        key=lambda pair: 99 if "number" in pair[1] and {"name", "last"} & pair[1].keys() else len(pair[1]),
    )


def _table(table: list[list[Any]], name: str, sheet: str = "") -> Iterator[Row]:
    start, columns = _header_row(table)
    for column, examples in (("number", "Number, No. or #"), ("name", "Name or Player")):
        if column not in columns and not (column == "name" and "last" in columns):
            raise InputError(f"{name} has no column of player {column}s. Add one headed {examples}")
    width = len(table[start])
    for line, row in enumerate(table[start + 1 :], start + 2):
        cells = {column: _text(row[index]) for column, index in columns.items() if index < len(row)}
        if any(map(_text, row[width:])):
            raise InputError(
                f"{name}, row {line} has more cells than the header. "
                "Put quotes round a value that holds the separator"
            )
        if any(cells.values()) and (cells.get("number", "").isdigit() or _columns(row) != columns):
            yield f"row {line}", {"team": sheet, **cells}


def _delimited(text: str, name: str) -> Iterator[Row]:
    try:
        tables = [
            list(csv.reader(io.StringIO(text, newline=""), delimiter=mark, skipinitialspace=True))
            for mark in ",;\t|"
        ]
    except csv.Error as error:
        raise InputError(f"{name} is not a CSV file: {error}") from None
    return _table(max(tables, key=lambda table: len(_header_row(table)[1])), name)


def _workbook(data: bytes, name: str) -> Iterator[Row]:
    import openpyxl

    try:
        if sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist()) > _MOST_UNZIPPED:
            raise InputError(f"{name} unpacks to over 50 MB. Save just the team sheet")
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        sheets = {
            sheet.title: [
                list(row) for row in sheet.iter_rows(max_row=MOST_ROWS + 50, max_col=50, values_only=True)
            ]
            for sheet in book
        }
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError, OSError):
        raise InputError(f"{name} is not an Excel workbook. Save it again as .xlsx or CSV") from None
    squads = {title: table for title, table in sheets.items() if len(_header_row(table)[1]) > 1} or dict(
        islice(sheets.items(), 1)
    )
    for title, table in squads.items():
        yield from _table(table, name, title if len(squads) > 1 else "")


def _fields(record: dict[Any, Any]) -> dict[str, str]:
    filled = {key: text for key, value in record.items() if (text := _text(value))}
    return {column: list(filled.values())[index] for column, index in _columns(list(filled)).items()}


def _records(node: Any, team: dict[str, str], depth: int = 0) -> Iterator[Row]:
    """Players from nested data: a list of rows, teams that hold lists, or maps of number to name."""
    if depth > 6:
        return
    if isinstance(node, list):
        for item in node:
            yield from _records(item, team, depth + 1)
    if not isinstance(node, dict):
        return
    fields = _fields(node)
    keys = {_key(key): value for key, value in node.items()}
    squads = [
        keys[key]
        for key in ("players", "lineup", "squad", "roster", "player")
        if isinstance(keys.get(key), list | dict)
    ]
    if squads or any(key.isdigit() for key in keys):
        kits = keys.get("kits")
        team = team | fields | (_fields(kits) if isinstance(kits, dict) else {})
        team["team"] = team.pop("name", "") or team.get("team", "")
        yield from _records(squads, team, depth + 1)
        for number, player in node.items():
            if _key(number).removeprefix("number").isdigit():
                cells = _fields(player) if isinstance(player, dict) else {"name": _text(player)}
                yield f"number {number}", team | cells | {"number": str(number)}
    elif fields.keys() & {"name", "number", "last"}:
        yield f"player '{fields.get('name') or fields.get('number')}'", team | fields
    else:
        for key, value in node.items():
            yield from _records(value, team if _key(key) == "teams" else {"team": str(key)}, depth + 1)

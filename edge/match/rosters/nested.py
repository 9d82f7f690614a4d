"""Players from YAML and JSON: a list of rows, teams that hold lists, or maps of number to name."""

from collections.abc import Iterator
from typing import Any

from edge.match.rosters.columns import Row, cell_text, find_columns, header_key
from edge.match.rosters.pasted import read_entry

_MOST_DEPTH = 8
_SQUADS = {
    "players", "player", "lineup", "squad", "roster", "starters", "starting", "startxi", "startingxi",
    "substitutes", "subs", "bench", "reserves",
}  # fmt: skip
_NOT_PLAYERS = {"staff", "coach", "coaches", "manager", "officials", "referee", "referees"}
_WRAPPERS = {"teams", "data", "response", "results", "items", "rows", "records"}


def _fields(record: dict[Any, Any]) -> dict[str, str]:
    filled = {header_key(key): text for key, value in record.items() if (text := cell_text(value))}
    texts = list(filled.values())
    return {column: texts[index] for column, index in find_columns(list(filled)).items()}


def read_nested(node: Any, team: dict[str, str], depth: int = 0) -> Iterator[Row]:
    """`team` holds the cells that the levels above give to every player below."""
    if depth > _MOST_DEPTH:
        return
    if isinstance(node, list):
        for item in node:
            if isinstance(item, str) and (entry := read_entry(item)):
                yield f"player '{item}'", team | entry
            else:
                yield from read_nested(item, team, depth + 1)
    elif isinstance(node, dict):
        yield from _read_record(node, team, depth)


def _read_record(record: dict[Any, Any], team: dict[str, str], depth: int) -> Iterator[Row]:
    fields = _fields(record)
    values = {header_key(key): value for key, value in record.items()}
    squads = [value for key, value in values.items() if key in _SQUADS and isinstance(value, list | dict)]
    numbered = {
        key: value for key, value in record.items() if header_key(key).removeprefix("number").isdigit()
    }
    if squads or numbered:
        for details in (values.get("team"), values.get("kits")):
            fields |= _fields(details) if isinstance(details, dict) else {}
        name = fields.pop("name", "") or fields.get("team") or fields.pop("club", "")
        team = team | fields | {"team": name or team.get("team", "")}
        yield from read_nested(squads, team, depth + 1)
        for number, player in numbered.items():
            cells = _fields(player) if isinstance(player, dict) else {"name": cell_text(player)}
            yield f"number {number}", team | cells | {"number": str(number)}
    elif fields.keys() & {"name", "number", "last"} and not isinstance(values.get("teams"), list | dict):
        yield f"player '{fields.get('name') or fields.get('number', '')}'", team | fields
    else:
        for key, value in record.items():
            if header_key(key) not in _NOT_PLAYERS:
                named = team if header_key(key) in _WRAPPERS else {"team": cell_text(key)}
                yield from read_nested(value, named, depth + 1)

"""Finds the lists of players in a grid of cells: which columns hold each one's numbers, names and kits."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from edge.match.rosters.colours import colours_in
from edge.match.rosters.columns import KNOWN, NAMES_OF, find_columns, header_key
from edge.match.rosters.teams import shirt_number

Grid = Sequence[Sequence[str]]
"""Rows of equal length."""
_SIDE = re.compile(r"^(?:home|away|visitors?|team[ab12])|(?:home|away|\d)$")
_SIDES = {"home", "away"}
_PERSON = {*NAMES_OF["name"], *NAMES_OF["last"]}


@dataclass(frozen=True)
class Block:
    """One list of players."""

    columns: dict[str, int]
    span: range
    """The columns in which its headings stand."""
    title: str = ""
    """What the header calls it, as in `No, Reds, No, Blues`."""


@lru_cache(maxsize=1024)
def _key(header: str) -> str:
    """`Home No` and `Name 2` are the number and the name of one side."""
    key = header_key(header)
    return bare if key not in KNOWN and (bare := _SIDE.sub("", key)) in KNOWN else key


def _split_headers(row: Sequence[str]) -> list[tuple[str, str]]:
    """Each header as a team and a key. There is a team only in `Reds No, Reds Name, Blues No, Blues Name`."""
    parts = [cell.rpartition(" ") for cell in row]
    teams = [team for team, _, last in parts if team and _key(last) in NAMES_OF["number"]]
    owners = [team for team, _, last in parts if _key(last) in _PERSON] + list(row)
    if (
        len(teams) < 2
        or not all(team in owners for team in teams)
        or KNOWN.intersection(map(_key, teams)) - _SIDES
    ):
        return [("", cell and _key(cell)) for cell in row]
    headers = []
    for cell, (team, _, last) in zip(row, parts, strict=True):
        if cell in teams:
            headers.append((cell, "name"))
        else:
            headers.append((team, _key(last)) if team in teams else ("", _key(cell)))
    return headers


def names_players(row: Sequence[str]) -> bool:
    return any(key in _PERSON for _, key in _split_headers(row))


def is_header(row: Sequence[str], below: Sequence[str]) -> bool:
    if any(map(shirt_number, row)):
        return False
    numbers = [index for index, (_, key) in enumerate(_split_headers(row)) if key in NAMES_OF["number"]]
    if not numbers:
        return False
    return names_players(row) or (sum(map(bool, row)) > 1 and any(shirt_number(below[i]) for i in numbers))


def _values(body: Grid, column: int) -> list[str]:
    return [row[column] for row in body if row[column]]


def _holds_numbers(body: Grid, column: int) -> bool:
    values = _values(body, column)
    return 2 * sum(1 for value in values if shirt_number(value)) >= len(values) > 0


def _holds_names(body: Grid, column: int) -> bool:
    """Mostly different from each other, and longer than a position's initials."""
    values = _values(body, column)
    names = {
        value for value in values if any(map(str.isalpha, value)) and not re.fullmatch("[A-Z]{1,3}", value)
    }
    return len(names) > 0.7 * len(values)


def _counts_rows(body: Grid, column: int) -> bool:
    values = _values(body, column)
    return values == [str(count) for count in range(1, len(values) + 1)]


def _number_columns(keys: list[str], body: Grid) -> list[int]:
    """Under the best of the headers for a number. A `#` that only counts the rows yields to a `Shirt`."""
    groups = [[i for i, key in enumerate(keys) if key == name] for name in NAMES_OF["number"] if name in keys]
    numeric = [group for group in groups if _holds_numbers(body, group[0])]
    counters = [group for group in numeric if len(keys[group[0]]) <= 2 and _counts_rows(body, group[0])]
    best = next((group for group in numeric if group not in counters), (numeric or groups)[0])
    every = sorted(column for group in numeric for column in group)
    # Two lists need not head their numbers alike.
    return every if len(best) < len(every) == len(_name_columns(keys)) else best


def _name_columns(keys: list[str]) -> list[int]:
    name = next((name for name in (*NAMES_OF["name"], *NAMES_OF["last"]) if name in keys), None)
    return [index for index, key in enumerate(keys) if key == name]


def _beside(numbers: list[int], candidates: list[int]) -> list[tuple[int, int]]:
    """Each column of numbers with the nearest free column of names, looking right first."""
    pairs: list[tuple[int, int]] = []
    free = list(candidates)
    for number in numbers:
        if free:
            leftwards = free[0] < number and len(free) <= len(numbers) - len(pairs)
            name = (
                free[0]
                if leftwards
                else min(free, key=lambda column: (column < number, abs(column - number)))
            )
            pairs.append((number, name))
            free = [column for column in free if column > name]
    return pairs


def _spans(pairs: list[tuple[int, int]], keys: list[str]) -> list[range]:
    """A column that leads the first list, such as its position, leads the others too."""
    leading, starts = set(keys[: min(pairs[0])]) - {""}, [0]
    for before, pair in pairwise(pairs):
        start = max(min(pair), max(before) + 1)
        while start - 1 > max(before) and keys[start - 1] in leading:
            start -= 1
        starts.append(start)
    return [range(start, stop) for start, stop in zip(starts, [*starts[1:], len(keys)], strict=True)]


def blocks_under(header: Sequence[str], body: Grid) -> list[Block]:
    teams, keys = map(list, zip(*_split_headers(header), strict=True))
    numbers, names = _number_columns(keys, body), _name_columns(keys)
    is_titled = not names
    if is_titled:
        free = (i for i, key in enumerate(keys) if key not in KNOWN - _SIDES)
        names = [i for i in free if _holds_names(body, i) and not colours_in(_values(body, i)[0])]
    # Rugby programmes print one column of numbers for both teams.
    is_shared = (
        len(numbers) == 1
        and len(names) == 2
        and (is_titled or names[0] < numbers[0] or header[names[0]] != header[names[1]])
    )
    pairs = [(numbers[0], name) for name in names] if is_shared else _beside(numbers, names)
    if not pairs:
        return []
    blocks = []
    for (number, name), span in zip(pairs, _spans(pairs, keys), strict=True):
        own = [
            key if i in span and i != number and not (is_titled and i == name) else ""
            for i, key in enumerate(keys)
        ]
        columns = find_columns(own) | {"number": number}
        if "home" in columns and _holds_numbers(body, columns["home"]) and keys[columns["home"]] == "shirt":
            del columns["home"]
        if is_titled:
            blocks.append(Block(columns | {"name": name}, span, header[name]))
        else:
            side = re.match(r"home|away", header_key(header[name]))
            blocks.append(Block(columns, span, side[0].title() if side else teams[name]))
    return blocks


def blocks_by_content(grid: Grid) -> list[Block]:
    """For a grid with no header, from what its columns hold."""
    body = [row for row in grid if any(map(shirt_number, row))]
    filled = [column for column in range(len(grid[0])) if _values(body, column)] if body else []
    numbers = [column for column in filled if _holds_numbers(body, column)]
    kits = [
        column
        for column in filled
        if column not in numbers and all(map(colours_in, set(_values(body, column)[:20])))
    ]
    names = [column for column in filled if column not in kits and _holds_names(body, column)]
    pairs = _beside(numbers, names or kits)
    if not pairs:
        return []
    blocks = [
        Block({"number": number, "name": name}, span)
        for (number, name), span in zip(pairs, _spans(pairs, [""] * len(grid[0])), strict=True)
    ]
    if len(blocks) > 1:
        return blocks
    columns = dict(blocks[0].columns)
    if filled[0] < min(pairs[0]) and filled[0] not in kits and len(_values(body, filled[0])[0]) > 3:
        columns["team"] = filled[0]
    if kits and names:
        columns["home"] = kits[0]
    return [replace(blocks[0], columns=columns)]

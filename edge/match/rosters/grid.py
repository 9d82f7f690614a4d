"""Reads a grid of cells as lists of players and the headings between them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from edge.errors import InputError
from edge.match.rosters.blocks import Block, Grid, blocks_by_content, blocks_under, is_header, names_players
from edge.match.rosters.columns import Warn, cell_text
from edge.match.rosters.headings import read_heading
from edge.match.rosters.squads import Gap, Line, Text
from edge.match.rosters.teams import shirt_number

MOST_COLUMNS = 100


def as_grid(rows: Sequence[Sequence[str]]) -> Grid:
    width = min(max(map(len, rows), default=0), MOST_COLUMNS)
    return [[*(cell and cell_text(cell) for cell in row[:width]), *[""] * (width - len(row))] for row in rows]


def header_rows(grid: Grid) -> list[int]:
    filled = [index for index, row in enumerate(grid) if any(row)]
    below = zip(filled, filled[1:] + filled[-1:], strict=True)
    return [index for index, next_index in below if is_header(grid[index], grid[next_index])]


def _line(row: Sequence[str], block: Block, place: str) -> Line:
    cells = {column: row[index] for column, index in block.columns.items() if row[index]}
    texts = [text for index in block.span if (text := row[index])]
    number, name = cells.get("number", ""), cells.get("name") or cells.get("last", "")
    if shirt_number(number):
        # A number with no name beside it is an unused line of a form.
        return (place, cells) if name or "first" in cells else Gap()
    if not texts:
        return Gap()
    # A merged cell is sometimes saved in each of its columns.
    text = ": ".join(part.rstrip(":") for part in dict.fromkeys(texts))
    kind = read_heading(text).kind
    if number and name and number != name and kind in ("title", "fixture"):
        return place, cells
    if number or texts[0].endswith(":") or kind == "staff":
        return Text(place, text)
    team = cells.get("team") or cells.get("club")
    if team and ":" not in team and (len(cells) > 1 or kind in ("title", "team")):
        return place, cells
    if name and kind != "remark" and read_heading(name).kind == "title":
        return Text(place, name, cells)
    return Text(place, text)


def _has_player(row: Sequence[str], blocks: list[Block]) -> bool:
    return any(shirt_number(row[block.columns["number"]]) for block in blocks)


def _unread_players(grid: Grid, rows: range, header: Sequence[str], blocks: list[Block]) -> Iterator[int]:
    """Rows with a number and a name under no header, as a second list that starts lower down has."""
    used = {column for block in blocks for column in block.columns.values()}
    free = [
        i for i in range(len(header) - 1) if not header[i] and not header[i + 1] and not used & {i, i + 1}
    ]
    for index in rows:
        if any(shirt_number(grid[index][i]) and grid[index][i + 1][:1].isalpha() for i in free):
            yield index


def read_headed(grid: Grid, warn: Warn) -> list[list[Line]]:
    """The lists under every header row, joined from top to bottom; none if no header has players below it."""
    headers, top = header_rows(grid), 0
    lists: defaultdict[int, list[Line]] = defaultdict(list)
    for start, stop in zip(headers, [*headers[1:], len(grid)], strict=False):
        body = [row for row in grid[start + 1 : stop] if any(map(shirt_number, row))]
        if not (blocks := blocks_under(grid[start], body)):
            continue
        # What follows the last player stands above the next header, and is read by that one's columns.
        while (
            start + 1 < stop < len(grid)
            and sum(map(bool, grid[stop - 1])) <= 2 * len(blocks)
            and not _has_player(grid[stop - 1], blocks)
        ):
            stop -= 1
        for side, block in enumerate(blocks):
            lists[side] += _titles(grid, range(top, start), block, warn)
            lists[side].append(Gap(wide=True))
            if block.title:
                lists[side].append(Text(f"row {start + 1}", block.title))
            lists[side] += (_line(grid[index], block, f"row {index + 1}") for index in range(start + 1, stop))
        if (index := next(_unread_players(grid, range(start, stop), grid[start], blocks), None)) is not None:
            warn(
                f"row {index + 1}: what looks like another list is left out, "
                f"as it has no header in row {start + 1}"
            )
        top = stop
    return list(lists.values())


def _titles(grid: Grid, rows: range, block: Block, warn: Warn) -> Iterator[Line]:
    for index in rows:
        texts = dict.fromkeys(text.rstrip(":") for column in block.span if (text := grid[index][column]))
        if (
            len(texts) > 1
            and shirt_number(grid[index][block.columns["number"]])
            and read_heading(": ".join(texts)).kind != "remark"
        ):
            warn(f"row {index + 1} is above the header and is left out")
        else:
            yield Text(f"row {index + 1}", ": ".join(texts)) if texts else Gap()


def read_headless(grid: Grid, warn: Warn) -> list[list[Line]]:
    """The lists of a grid with no header. One that heads its names and not its numbers is refused."""
    if any(
        names_players(row) and not any(map(shirt_number, row)) and sum(map(bool, row)) > 1
        for row in grid[:30]
    ):
        raise InputError("no column of player numbers. Add one headed Number, No. or #")
    blocks = blocks_by_content(grid)
    used = {column for block in blocks for column in block.columns.values()}
    rows = [row for row in grid if _has_player(row, blocks)]
    is_titled = len(blocks) < 2 or not _has_player(grid[0], blocks)
    is_plain = is_titled and all(len(block.columns) == 2 for block in blocks)
    if not is_plain or any(cell for row in rows for i, cell in enumerate(row) if i not in used):
        guess = ", ".join(
            f"{'colour' if name == 'home' else name} in column {index + 1}"
            for block in blocks
            for name, index in block.columns.items()
        )
        warn(f"there is no header, so it is read as {guess}. Add a header if that is wrong")
    return [[_line(row, block, f"row {number}") for number, row in enumerate(grid, 1)] for block in blocks]

"""Reads a line-up from a message: `7 Red Winger (c)`, `Red Winger #7`, `Subs: 12 A, 14 B`."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from edge.errors import InputError
from edge.match.rosters.columns import KEEPER, cell_text
from edge.match.rosters.spellings import CLUB_WORDS
from edge.match.rosters.squads import Gap, Line, Text
from edge.match.rosters.teams import plain

_NAME = r"(?P<name>[^\W\d_][^\d:?!]*?)"
_POSITIONS = r"GK|[LRC]W?[BMWF]|[DMF]F|FW|ST|C?[AD]M|DEF|MID|FWD|[PS][GF]"
_NUMBER_FIRST = re.compile(
    rf"(?:#|[Nn][or°º]\.? ?|\()?(?P<number>\d{{1,3}})(?:\s*[-–—.):,;=|、．号番]+\s*|\s+){_NAME}"
)
_NUMBER_LAST = re.compile(rf"{_NAME}[\s,:=–—-]+(?P<mark>#|[Nn][or]\.? ?|\()?(?P<number>\d{{1,3}})\)?")
_POSITION_FIRST = re.compile(rf"(?P<position>{_POSITIONS}|(?i:goalkeeper|keeper|goalie))\b[\s:.–-]+(?=#?\d)")
_POSITION_LAST = re.compile(
    rf"[\s,–-]+(?P<position>{_POSITIONS})$"
    r"|(?:,| [-–]) (?P<word>(?i:goalkeeper|keeper|goalie|captain|defender|midfielder|forward|striker))$"
)
_NOTE = re.compile(r"\s*[(\[]([^()\[\]]*)[)\]]")
_SENDER = re.compile(
    r"^\[[\d/.:, ]{8,}(?:[AaPp][Mm])?[\d/., ]*\] [^:]{1,40}: "
    r"|^[\d/.]{6,10},? \d\d?:\d\d(?: ?[AaPp][Mm])? - [^:]{1,40}: "
)
_NOT_A_NAME = re.compile(
    r"[ap]\.?m\b.*|o.?clock.*|(?:st|nd|rd|th)\b.*|(?:mins?|minutes|players|subs|a side)\b.*"
)
_MONTH = re.compile(
    r"jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|(nov|dec)(ember)?"
)
_BETWEEN_ENTRIES = re.compile(
    r"\s*[,;|/•·]\s*|(?<=[^\W\d])\.?\s+(?:(?:[-–&]|and)\s+)?(?=\d{1,3}[.)]?\s+[^\W\d])"
)
_LONGEST_LINE = 1000
_MOST_CELLS = 3000


def _bare(text: str) -> str:
    """Without bullets, emoji and marks of emphasis."""
    text = re.sub("[\ufe0f\u20e3*~]", "", text.replace("🔟", "10").replace("©", "").replace("🧤", " (GK) "))
    return re.sub(r"^[^\w#(]+|[^\w).\]]+$", "", cell_text(text)).strip("_ ")


def read_entry(text: str, number_last: bool = False) -> dict[str, str] | None:
    """One player's cells. A bare number after the name needs `number_last`: Schalke 04 is no player."""
    text, positions = _bare(text[:200]), []
    if found := _POSITION_FIRST.match(text):
        text, positions = text[found.end() :], [found["position"]]
    notes = [note for note in _NOTE.findall(text) if not note.isdigit()]
    text = _NOTE.sub(lambda note: note[0] if note[1].isdigit() else "", text).strip()
    if found := _POSITION_LAST.search(text):
        text, positions = text[: found.start()], [found["position"] or found["word"]]
    positions += [word for note in notes for word in re.split(r"\W+", note)]
    both = re.fullmatch(r"\d+[.)]?\s+(.*#\d+)|(\d.*?)\s*\(\d+\)", text)
    text = both[1] or both[2] if both else text
    if not (found := _NUMBER_FIRST.fullmatch(text)):
        found = _NUMBER_LAST.fullmatch(text)
        if not found or not (number_last or found["mark"]):
            return None
    name = _bare(found["name"]).removesuffix(".")
    words = plain(name).split()
    if not words or len(words) > 7 or words[0] in CLUB_WORDS or _NOT_A_NAME.fullmatch(name):
        return None
    cells = {"number": found["number"], "name": name}
    if both and both[2]:
        cells["doubt"] = f"{name} has two numbers, and the first is taken"
    return cells | ({"position": "GK"} if any(KEEPER.fullmatch(plain(word)) for word in positions) else {})


def _pieces(line: str, number_last: bool) -> list[str]:
    """A line that lists several players, cut into its headings and players."""
    label, colon, rest = line.partition(":")
    is_time = re.match(r"[^:]*\d:\d", line)
    if not colon or is_time or read_entry(line, number_last) or _POSITION_FIRST.match(line):
        label, rest = "", line
    listed, *more = re.split(r"(?<=[.;])\s+(?=[^\W\d][\w ]*:)", rest, maxsplit=1)
    parts = [part for part in _BETWEEN_ENTRIES.split(listed) if part]
    entries = sum(1 for part in parts if read_entry(part, number_last))
    if entries < (1 if label else 2):
        return [line]
    return [
        *([f"{label}:"] if label else []),
        *parts,
        *(piece for text in more for piece in _pieces(text, number_last)),
    ]


def _puts_numbers_last(lines: Sequence[str]) -> bool:
    entries = [
        (piece, entry)
        for line in lines
        for piece in _pieces(line, True)
        if (entry := read_entry(piece, True))
    ]
    last = sum(1 for piece, entry in entries if piece.find(entry["name"]) < piece.rfind(entry["number"]))
    return last > max(len(entries) - last, 1)


def read_lines(lines: Sequence[tuple[str, str]]) -> Iterator[Line]:
    """`lines` are each a place, for messages, and its text."""
    texts = [(place, _SENDER.sub("", cell_text(text))[:_LONGEST_LINE]) for place, text in lines]
    number_last = _puts_numbers_last([text for _, text in texts])
    pieces = [(place, piece) for place, text in texts for piece in _pieces(text, number_last)]
    entries = [read_entry(piece, number_last) for _, piece in pieces]
    for index, ((place, piece), entry) in enumerate(zip(pieces, entries, strict=True)):
        is_alone = sum(1 for near in entries[max(0, index - 1) : index + 2] if near) == 1
        if entry and not (is_alone and _MONTH.fullmatch(plain(entry["name"]))):
            yield place, entry
        elif not _bare(piece):
            yield Gap()
        elif index and entries[index - 1] and re.match(r"#?\d{1,3}\b", _bare(piece)):
            yield place, {"doubt": f"'{piece[:60]}' is not a number and a name, and is left out"}
        else:
            follows_player = index > 0 and entries[index - 1] and not piece.endswith(":")
            yield Text(place, piece, {"name": _bare(piece)[:60]} if follows_player else None)


def side_by_side(rows: Sequence[Sequence[str]]) -> bool:
    """Whether rows of cells are lists of players that stand next to each other."""
    counts = [sum(1 for cell in row if read_entry(cell)) for row in rows]
    return sum(1 for count in counts if count > 1) > sum(1 for count in counts if count == 1) / 2


def read_columns(rows: Sequence[Sequence[str]], unit: str) -> list[list[Line]]:
    if sum(1 for row in rows for cell in row if cell) > _MOST_CELLS:
        raise InputError(f"it has no header, and over {_MOST_CELLS} lines. Head its columns Number and Name")
    columns = (
        list(read_lines([(f"{unit} {number}", cell) for number, cell in enumerate(column, 1)]))
        for column in zip_longest(*rows, fillvalue="")
    )
    return [lines for lines in columns if any(isinstance(line, tuple) for line in lines)]

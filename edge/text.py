"""Reads what people type and save: encodings, separated columns, times and near misses."""

import codecs
import csv
import gzip
import math
import re
import zlib
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import chain, islice
from pathlib import Path

from edge.errors import InputError

DELIMITERS = ",;\t|"
_BLOCK_BYTES = 2**16
_LONGEST_LINE = 2**20
_MOST_LINES_IN_CELL = 50
_MOST_LINES_ABOVE_HEADER = 30
_AMOUNT = r"(\d+(?:\.\d+)?)"
_CLOCK = re.compile(rf"(?:(\d+):)?(\d+):{_AMOUNT}")
_UNITS = re.compile(rf"(?=\d)(?:{_AMOUNT}h)?(?:{_AMOUNT}m(?:in)?)?(?:{_AMOUNT}s(?:ec)?)?")
_FRACTION = re.compile(r"(?<=:\d\d)[.,](\d+)")


def encoding_of(data: bytes) -> str:
    """UTF-8 if that is what `data` is, a few stray bytes apart; otherwise chardet's verdict."""
    text = data.decode("utf-8", "replace")
    stray = text.count("\ufffd")
    sound = len(text) - len(text.encode("ascii", "ignore")) - stray
    if stray <= sound and text.count("\0") <= len(text) // 10:
        return "utf-8-sig"
    import chardet

    # The DOS, mainframe and Baltic code pages are left out: they win by chance on a few Western names.
    found = chardet.detect(
        data,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        exclude_encodings=["cp1257", "iso8859-13"],
        prefer_superset=True,
    )
    return found["encoding"] or "utf-8-sig"


def as_text(data: bytes, name: str) -> str:
    text = data.decode(encoding_of(data), "replace")
    if "\0" in text and re.search("[\x01-\x08\x0e-\x19]", text):
        raise InputError(f"{name} is not a text file. Check that it is the right one")
    return text.replace("\0", "").rstrip("\x1a")


def read_blocks(path: Path, what: str, limit_mb: int) -> Iterator[str]:
    """The text of a large file, plain or gzipped, a piece at a time."""
    decoder, opening, size = None, b"", 0
    try:
        with path.open("rb") as raw:
            file = gzip.GzipFile(fileobj=raw) if raw.peek(2)[:2] == b"\x1f\x8b" else raw
            while block := file.read(_BLOCK_BYTES):
                if (size := size + len(block)) > limit_mb * 2**20:
                    raise InputError(f"the {what} {path} is over {limit_mb} MB. Use a shorter one")
                # ASCII says nothing of the encoding, so the first block that holds more decides it.
                if not decoder and (not block.isascii() or b"\0" in block):
                    decoder = codecs.getincrementaldecoder(encoding_of(opening + block))("replace")
                opening = opening or block[:200]
                yield decoder.decode(block) if decoder else block.decode()
    except (OSError, EOFError, zlib.error, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read the {what} {path}: {cause}. Check that it is there, whole") from None


def split_lines(blocks: Iterable[str]) -> Iterator[str]:
    """Lines without their ends, however those are written. One of over a megabyte is cut."""
    rest = ""
    for block in blocks:
        *lines, rest = re.split(r"\r{0,2}\n|\r(?!\r?\Z)", rest[:_LONGEST_LINE] + block)
        yield from lines
    if rest:
        yield rest.rstrip("\r")


def _cells(text: str, delimiter: str, strict: bool = False) -> list[str]:
    return next(csv.reader([text], delimiter=delimiter, skipinitialspace=True, strict=strict), [])


def _numeric_cells(line: str, delimiter: str) -> list[bool]:
    return [cell.strip(' "')[:1].isdigit() for cell in line.split(delimiter)]


def _lines_of_row(line: str, following: Iterable[str], delimiter: str) -> list[str]:
    """A quoted cell may run over several lines, but a quote left open never swallows the next rows."""
    lines, shape = [line], _numeric_cells(line, delimiter)
    for more in chain(islice(following, _MOST_LINES_IN_CELL), [None]):
        try:
            _cells("\n".join(lines), delimiter, strict=True)
            return lines
        except csv.Error:
            if more is None or (any(shape) and _numeric_cells(more, delimiter) == shape):
                break
            lines.append(more)
    return [line]


def split_rows(lines: Iterable[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Each row of separated text, with the number of its first line."""
    source, number = iter(lines), 1
    ahead = deque(islice(source, _MOST_LINES_IN_CELL))
    while ahead:
        line = ahead.popleft()[: csv.field_size_limit()].replace("\0", "")
        if '"' in line:
            taken = _lines_of_row(line, ahead, delimiter)
            yield number, _cells("\n".join(taken), delimiter)
        else:
            taken = [line]
            yield number, line.split(delimiter)
        for _ in taken[1:]:
            ahead.popleft()
        ahead.extend(islice(source, len(taken)))
        number += len(taken)


@dataclass(frozen=True)
class Table:
    rows: Iterator[tuple[int, list[str]]]
    """The filled rows under the header, each with its line number."""
    header: list[str]
    """As `column_name` gives them."""
    delimiter: str

    def column(self, names: Sequence[str]) -> int | None:
        """Where the first of `names` that the header has is."""
        return next((self.header.index(name) for name in names if name in self.header), None)


def find_table(lines: Iterable[str], names: Sequence[str]) -> Table | None:
    """The table whose header has one of `names`, whatever its delimiter and whatever title is above it."""
    source = iter(lines)
    top = list(islice(source, _MOST_LINES_ABOVE_HEADER))
    headers = [
        (number, row, delimiter)
        for delimiter in DELIMITERS
        for number, row in split_rows(top, delimiter)
        if any(column_name(cell) in names for cell in row)
    ]
    if not headers:
        return None
    start, header, delimiter = max(headers, key=lambda found: sum(1 for cell in found[1] if cell.strip()))
    rows = (
        (number, row)
        for number, row in split_rows(chain(top, source), delimiter)
        if number > start and row != header and "".join(row).strip()
    )
    return Table(rows, [column_name(cell) for cell in header], delimiter)


def column_name(cell: str) -> str:
    """In lower case, with only letters and digits."""
    return re.sub(r"[\W_]", "", cell.lower())


def parse_seconds(text: str) -> float:
    """`90`, `90,5`, `1:30`, `0:01:30.5`, `90s`, `3m` or `1h30m`, perhaps negative. Raises ValueError."""
    typed = text.strip().lower().replace(",", ".").replace("−", "-")
    unsigned = "".join(typed.removeprefix("-").split())
    if found := _CLOCK.fullmatch(unsigned) or _UNITS.fullmatch(unsigned):
        hours, minutes, seconds = (float(part or 0) for part in found.groups())
        size = hours * 3600 + minutes * 60 + seconds
    else:
        size = float(unsigned) if re.fullmatch(r"\+?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", unsigned) else math.nan
    if not math.isfinite(size):
        raise ValueError(f"'{text}' is not a time like 90, 1:30 or 3m")
    return -size if typed.startswith("-") else size


def parse_when(text: str) -> datetime:
    """An ISO 8601 time; with no zone, this machine's."""
    # Python 3.10 reads only what it writes: a colon in the zone, and six decimals.
    typed = re.sub(r"\s*(z|utc|gmt)$", "+00:00", text.strip(), flags=re.IGNORECASE)
    typed = re.sub(r"(?<=:\d\d)([.,]\d+)?\s*([+-]\d\d):?(\d\d)$", r"\1\2:\3", typed)
    typed = _FRACTION.sub(lambda found: f".{found[1]:0<6.6}", typed)
    try:
        when = datetime.fromisoformat(typed)
        return when if when.tzinfo else when.astimezone()
    except (ValueError, OverflowError):
        raise InputError(f"'{text}' is not an ISO time. Write it like 2027-05-29T20:00+02:00") from None


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """` Did you mean 'x'?`, to end a message with, or nothing when no choice is close to `word`."""
    from rapidfuzz.distance import OSA

    typed = word.casefold()

    def distance(choice: str) -> float:
        """The share of letters that differ from the choice or, a little worse, from one of its words."""
        whole = choice.casefold()
        parts = (OSA.normalized_distance(typed, part) + 0.1 for part in re.split(r"[\s._-]+", whole))
        return min(OSA.normalized_distance(typed, whole), *parts)

    best = min(choices, key=distance, default=None)
    # One slip in three letters is the most that is still the same word.
    return f" Did you mean '{best}'?" if best and distance(best) < 0.34 else ""

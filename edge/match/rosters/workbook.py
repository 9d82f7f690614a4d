"""Reads the cells of an Excel or OpenDocument workbook.

The reader holds every cell of the rectangle in use, so one stray cell in a far corner of a tiny file asks for
gigabytes. It therefore runs as a script, in a process whose memory is limited.
"""

import io
import json
import resource
import subprocess
import sys

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MEMORY_MB = 400
_TIMEOUT_S = 120
_MOST_CELLS = 2_000_000


def read_workbook(data: bytes) -> dict[str, list[list[str]]] | None:
    """The rows of each visible sheet, by its name; None if the file is damaged, locked or too large."""
    try:
        done = subprocess.run(
            [sys.executable, __file__], input=data, capture_output=True, timeout=_TIMEOUT_S, check=True
        )
    except subprocess.SubprocessError:
        return None
    return json.loads(done.stdout)


def _text(cell: object) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def _main() -> None:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_MB * 2**20, _MEMORY_MB * 2**20))
    book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    sheets = {
        sheet.name: book.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    }
    if sum(len(row) for rows in sheets.values() for row in rows) > _MOST_CELLS:
        sys.exit("too many cells")
    json.dump({name: [list(map(_text, row)) for row in rows] for name, rows in sheets.items()}, sys.stdout)


if __name__ == "__main__":
    _main()

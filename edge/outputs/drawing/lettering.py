"""Sets text in whichever fonts have its letters."""

import re
import shutil
import subprocess
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np

from edge.errors import InputError
from edge.files import read_limited

_BUILT_IN = "sans"
_WEIGHT = 600
_SIGNATURES = (b"\0\1\0\0", b"true", b"OTTO", b"ttcf")
# Of a capital, as a share of the font's size.
_CAP_HEIGHT = 0.7


@lru_cache(maxsize=16)
def _face(path: str) -> cv2.FontFace:
    return cv2.FontFace(path)


def font_for(text: str) -> str | None:
    """The built-in face if it has every letter; or else a system font that has them all, if one does."""
    if all(map(_is_built_in, text)):
        return _BUILT_IN
    return _system_font(" ".join(f"{ord(letter):x}" for letter in sorted(set(text)) if ord(letter) > 0xFF))


@lru_cache(maxsize=4096)
def _is_built_in(letter: str) -> bool:
    """OpenCV draws a letter that it lacks as a question mark."""
    drawn, lacking = (
        cv2.putText(np.zeros((32, 32), np.uint8), one, (4, 24), 255, _face(_BUILT_IN), 20)[1]
        for one in (letter, "?")
    )
    return ord(letter) <= 0xFF or not np.array_equal(drawn, lacking)


@lru_cache(maxsize=256)
def _system_font(letters: str) -> str | None:
    if not shutil.which("fc-match"):
        return None

    def ask(*command: str, wish: str = "") -> list[str]:
        query = [*command, "--format=%{file}\n", f":fontformat=TrueType:color=false:charset={letters}{wish}"]
        return subprocess.run(query, capture_output=True, text=True, check=False).stdout.splitlines()

    # fc-match ranks fonts whether or not they have the letters; fc-list names only those that do.
    able = set(ask("fc-list"))
    ranked = ask("fc-match", "--sort", wish=":bold")
    return next((path for path in ranked if path in able), min(able, default=None))


@dataclass(frozen=True)
class Line:
    runs: tuple[tuple[str, cv2.FontFace], ...]
    size_px: int

    @property
    def width_px(self) -> int:
        return sum(self._width_px(text, face) for text, face in self.runs)

    def _width_px(self, text: str, face: cv2.FontFace) -> int:
        return int(
            cv2.getTextSize((0, 0), text, (0, 0), face, self.size_px, _WEIGHT, cv2.PUT_TEXT_ALIGN_LEFT)[2]
        )

    def write(self, image: np.ndarray, left: float, middle: float, colour: tuple[int, int, int]) -> None:
        """`middle` is the row half-way up its capitals."""
        x, y = round(left), round(middle + _CAP_HEIGHT * self.size_px / 2)
        for text, face in self.runs:
            cv2.putText(image, text, (x, y), colour, face, self.size_px, _WEIGHT, cv2.PUT_TEXT_ALIGN_LEFT)
            x += self._width_px(text, face)


def check_font(font: str) -> None:
    """OpenCV would quietly use its own in place of one that it cannot read."""
    if font and not (Path(font).is_file() and read_limited(Path(font), "font", 64).startswith(_SIGNATURES)):
        raise InputError(f"there is no font at {font}. Give a TrueType file")


class Lettering:
    def __init__(self, font: str) -> None:
        """`font` is a TrueType file for all words, or empty."""
        check_font(font)
        self._font = font

    def line(self, text: str, size_px: float, most_px: float) -> Line:
        """In one font if one has all its letters, or else a font for each word. Cut short to `most_px`."""
        text, size = " ".join(text.split()), max(1, round(size_px))
        fonts = [(text, self._font or font_for(text))]
        if not fonts[0][1]:
            fonts = [(part, font_for(part)) for part in re.findall(r"\w+|\W", text)]
        runs = [(part, _face(font or _BUILT_IN)) for part, font in fonts if part]
        line = Line(tuple(runs), size)
        while runs and line.width_px > most_px:
            last, face = runs.pop()
            if shorter := last[: len(last) * 9 // 10].rstrip():
                runs.append((shorter, face))
            line = Line((*runs, ("...", _face(_BUILT_IN))), size)
        return line


def symbol(emoji: str, size_px: float) -> Line | None:
    """None with no font for it. Only the first code point is drawn; a second asks for it in colour."""
    font = font_for(emoji[0])
    return Line(((emoji[0], _face(font)),), round(size_px)) if font else None

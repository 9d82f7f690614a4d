"""Draws name cards onto a picture, for the display and for annotated video."""

import re
import shutil
import subprocess
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
from msgspec.structs import replace

from edge.config import DisplaySettings
from edge.errors import InputError
from edge.on_screen import Card
from edge.state import State

_PANEL, _WHITE, _MUTED, _INK = (34, 24, 16), (255, 255, 255), (205, 190, 175), (24, 18, 12)
_UNKNOWN_KIT = "#3b82f6"
_SLIDE_S = 0.25
_BUILT_IN = "sans"
_MOST_EMOJI = 3

Line = list[tuple[str, cv2.FontFace]]
Reactions = tuple[tuple[str, int], ...]


@lru_cache(maxsize=16)
def _face(path: str) -> cv2.FontFace:
    return cv2.FontFace(path)


def font_for(text: str) -> str | None:
    """The built-in face for Latin-1; for other letters, a system font that has them all, if one does."""
    letters = " ".join(f"{ord(letter):x}" for letter in sorted(set(text)) if ord(letter) > 0xFF)
    return _system_font(letters) if letters else _BUILT_IN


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


def _runs(text: str) -> Line:
    """A line in one font where one has all its letters, and otherwise in a font for each word."""
    parts = [text] if font_for(text) else re.findall(r"\w+|\W", text)
    return [(part, _face(font_for(part) or _BUILT_IN)) for part in parts if part]


def _tally(reactions: Reactions) -> Line:
    """The commonest emoji with their counts; or, with no font for them, the total."""
    commonest = sorted(reactions, key=lambda pair: -pair[1])[:_MOST_EMOJI]
    # The first code point is the symbol; a second only asks for it in colour.
    if not all(font_for(emoji[0]) for emoji, _ in commonest):
        return _runs(f"   +{sum(count for _, count in reactions)}")
    return [
        run for emoji, count in commonest for text in ("   ", emoji[0], f" {count}") for run in _runs(text)
    ]


@dataclass
class _Place:
    card: Card
    row: float
    shown: float = 0.0
    """From 0, off the screen, to 1."""


class CardPainter:
    def __init__(self, settings: DisplaySettings) -> None:
        if settings.font and not Path(settings.font).is_file():
            raise InputError(f"the font {settings.font} does not exist. Give a TrueType file")
        self._settings = settings
        self._places: dict[tuple[str | None, str | None], _Place] = {}
        self._t = 0.0
        self._sprite = lru_cache(maxsize=16)(self._draw_sprite)

    def paint(self, image: np.ndarray, state: State, t: float) -> None:
        """Onto a BGR picture. Cards slide in and out, and close ranks, as `t` goes on."""
        step, self._t = min(max(t - self._t, 0) / _SLIDE_S, 1), t
        wanted = {(card.name, card.team): (row, card) for row, card in enumerate(state.cards)}
        for key, (row, card) in wanted.items():
            place = self._places.setdefault(key, _Place(card, row))
            place.card = replace(place.card, id=card.id)
            place.row += min(max(row - place.row, -step), step)
            place.shown = min(place.shown + step, 1)
        for key, place in list(self._places.items()):
            if key not in wanted:
                place.shown -= step
                if place.shown <= 0 or place.card.id in state.withdrawn:
                    del self._places[key]
                    continue
            self._place(image, place, state.reactions.get(key[0] or "", ()))

    def _place(self, image: np.ndarray, place: _Place, reactions: Reactions) -> None:
        height, width = image.shape[:2]
        unit = max(2, min(height, width) // 90)
        sprite = self._sprite(place.card, unit, reactions)
        margin, (tall, wide) = 5 * unit, sprite.shape[:2]
        inset = round((margin + wide) * (1 - (1 - place.shown) ** 3)) - wide
        left = inset if self._settings.side == "left" else width - inset - wide
        top = round(height - margin - tall - place.row * (tall + unit))
        start, end = max(left, 0), min(left + wide, width)
        if top >= 0 and start < end:
            image[top : top + tall, start:end] = sprite[:, start - left : end - left]

    def _draw_sprite(self, card: Card, unit: int, reactions: Reactions) -> np.ndarray:
        own_font = self._settings.font
        number, name, team = (
            [(text, _face(own_font))] if own_font and text else _runs(text)
            for text in (card.number, card.name or "", (card.team or "").upper())
        )
        below = team + _tally(reactions)

        def width(line: Line, size: float) -> int:
            return sum(
                cv2.getTextSize((0, 0), text, (0, 0), face, round(size * unit), 600)[2] for text, face in line
            )

        def write(line: Line, x: float, y: float, size: float, colour: tuple[int, int, int]) -> None:
            pen = round(x), round(y * unit)
            for text, face in line:
                pen = cv2.putText(sprite, text, pen, colour, face, round(size * unit), 600)[0]

        side = 8 * unit
        sprite = np.empty((side, side + max(width(name, 3.4), width(below, 1.7)) + 5 * unit, 3), np.uint8)
        red, green, blue = bytes.fromhex((card.colour or _UNKNOWN_KIT)[1:])
        sprite[:], sprite[:, :side], sprite[-max(1, unit // 3) :] = (
            _PANEL,
            (blue, green, red),
            (blue, green, red),
        )
        is_light = 0.3 * red + 0.59 * green + 0.11 * blue > 150
        write(number, (side - width(number, 4.4)) / 2, 5.6, 4.4, _INK if is_light else _WHITE)
        write(name, side + 2 * unit, 4.0 if below else 5.1, 3.4, _WHITE)
        write(below, side + 2 * unit, 6.6, 1.7, _MUTED)
        return sprite

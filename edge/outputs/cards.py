"""Draws name cards onto a picture, for the display and for annotated video."""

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
from edge.state import Card, State

_PANEL, _WHITE, _MUTED, _INK = (34, 24, 16), (255, 255, 255), (205, 190, 175), (24, 18, 12)
_UNKNOWN_KIT = "#3b82f6"
_SLIDE_S = 0.25


@lru_cache(maxsize=8)
def _face(path: str) -> cv2.FontFace:
    return cv2.FontFace(path)


@lru_cache(maxsize=256)
def font_for(text: str) -> str:
    """The built-in face for Latin letters; for any others, the system font that has them, if one does."""
    letters = " ".join(f"{ord(letter):x}" for letter in sorted(set(text)) if ord(letter) > 0xFF)
    if not letters or not shutil.which("fc-match"):
        return "sans"

    def ask(*command: str) -> list[str]:
        query = [*command, "--format=%{file}\n", f":fontformat=TrueType:charset={letters}"]
        return subprocess.run(query, capture_output=True, text=True, check=False).stdout.splitlines()

    # fc-match ranks fonts whether or not they have the letters; fc-list names only those that do.
    able = set(ask("fc-list"))
    return next((path for path in ask("fc-match", "--sort") if path in able), min(able, default="sans"))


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
            self._place(image, place, sum(count for _, count in state.reactions.get(key[0] or "", ())))

    def _place(self, image: np.ndarray, place: _Place, reactions: int) -> None:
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

    def _draw_sprite(self, card: Card, unit: int, reactions: int) -> np.ndarray:
        name, below = card.name or "", (card.team or "").upper() + f"   +{reactions}" * bool(reactions)

        def face(text: str) -> cv2.FontFace:
            # For each line, since one font may not have the letters of both a name and its team.
            return _face(self._settings.font or font_for(text))

        def width(text: str, size: float) -> int:
            return (
                cv2.getTextSize((0, 0), text, (0, 0), face(text), round(size * unit), 600)[2] if text else 0
            )

        def write(text: str, x: float, y: float, size: float, colour: tuple[int, int, int]) -> None:
            cv2.putText(
                sprite, text, (round(x), round(y * unit)), colour, face(text), round(size * unit), 600
            )

        side = 8 * unit
        sprite = np.empty((side, side + max(width(name, 3.4), width(below, 1.7)) + 5 * unit, 3), np.uint8)
        red, green, blue = bytes.fromhex((card.colour or _UNKNOWN_KIT)[1:])
        sprite[:], sprite[:, :side], sprite[-max(1, unit // 3) :] = (
            _PANEL,
            (blue, green, red),
            (blue, green, red),
        )
        is_light = 0.3 * red + 0.59 * green + 0.11 * blue > 150
        write(card.number, (side - width(card.number, 4.4)) / 2, 5.6, 4.4, _INK if is_light else _WHITE)
        write(name, side + 2 * unit, 4.0 if below else 5.1, 3.4, _WHITE)
        write(below, side + 2 * unit, 6.6, 1.7, _MUTED)
        return sprite

"""What a tag, the name card and the scoreboard look like. Sizes are shares of each one's height."""

import numpy as np

from edge.on_screen import Card
from edge.outputs.drawing.lettering import Lettering, Line, symbol
from edge.outputs.drawing.sprite import Colour, Sprite, colour_of, rounded
from edge.state import ScoreLine

PANEL = "#101822"
_PANEL, _WHITE, _MUTED, _INK = map(colour_of, (PANEL, "#ffffff", "#afbecd", "#0c1218"))
_UNKNOWN_KIT = "#3b82f6"
_LIGHT_LUMA = 145
_PANEL_OPACITY = 0.94
_MOST_EMOJI = 3


def _kit(card: Card) -> tuple[Colour, Colour]:
    """The team's colour, and one that can be read on it."""
    colour = colour_of(card.colour or _UNKNOWN_KIT)
    return colour, _INK if colour[0] > _LIGHT_LUMA else _WHITE


def _cell(line: Line, width: float, height: int, ground: Colour, ink: Colour) -> np.ndarray:
    image = np.full((height, round(width), 3), ground, np.uint8)
    line.write(image, (width - line.width_px) / 2, height / 2, ink)
    return image


def _number(lettering: Lettering, card: Card, height: int, size: float) -> np.ndarray:
    line = lettering.line(card.number, size * height, 3 * height)
    return _cell(line, max(height, line.width_px + 0.3 * height), height, *_kit(card))


def _panel(cells: list[np.ndarray], radius: float) -> Sprite:
    image = np.hstack(cells)
    return Sprite(image, _PANEL_OPACITY * rounded(image.shape[1], image.shape[0], radius))


def tag(lettering: Lettering, card: Card, height: int) -> Sprite:
    name = lettering.line(card.name or "", 0.62 * height, 8 * height)
    label = _cell(name, name.width_px + 0.6 * height, height, _PANEL, _WHITE)
    return _panel([_number(lettering, card, height, 0.62), label], 0.18 * height)


def pointer(card: Card, height: int) -> Sprite:
    """The triangle between a tag and its player's head."""
    x, y = np.abs(np.arange(2 * height) + 0.5 - height), np.arange(height)[:, None] + 0.5
    inside_px = height - y - x
    image = np.where((inside_px > 1.2)[..., None], _kit(card)[0], _WHITE)
    return Sprite(image, np.clip(inside_px + 0.5, 0, 1))


def stem(height: int, width: int) -> Sprite:
    """The line down to its player from a tag that had to make way for another."""
    return Sprite(np.full((height, width, 3), _WHITE), np.full((height, width), 0.8))


def name_card(lettering: Lettering, card: Card, height: int, most_px: float) -> Sprite:
    number, inset = _number(lettering, card, height, 0.56), 0.26 * height
    room = most_px - number.shape[1] - 2 * inset
    name = lettering.line(card.name or "", 0.42 * height, room)
    tally = _tally(lettering, card, 0.21 * height, room)
    team = lettering.line((card.team or "").upper(), 0.21 * height, room - sum(one.width_px for one in tally))
    below = [line for line in (team, *tally) if line.runs]
    gap = 0.12 * height
    width = max(name.width_px, sum(line.width_px + gap for line in below) - gap) + 2 * inset
    words = np.full((height, round(width), 3), _PANEL, np.uint8)
    words[-max(1, height // 24) :] = _kit(card)[0]
    name.write(words, inset, (0.35 if below else 0.48) * height, _WHITE)
    left = inset
    for line in below:
        line.write(words, left, 0.74 * height, _MUTED)
        left += line.width_px + gap
    return _panel([number, words], 0.08 * height)


def _tally(lettering: Lettering, card: Card, size_px: float, most_px: float) -> list[Line]:
    """The commonest emoji with their counts; or, with no font for them, the total."""
    lines = []
    for emoji, count in sorted(card.reactions, key=lambda pair: -pair[1])[:_MOST_EMOJI]:
        if not (drawn := symbol(emoji, size_px)):
            return [lettering.line(f"+{sum(count for _, count in card.reactions)}", size_px, most_px)]
        lines += [drawn, lettering.line(str(count), size_px, most_px)]
    return lines


def scoreboard(
    lettering: Lettering, score: ScoreLine, clock_s: int | None, height: int, most_px: int
) -> Sprite:
    """Less tall than `height` if it would be wider than `most_px`."""

    def cell(text: str, ground: Colour, ink: Colour, as_wide_as: str = "") -> np.ndarray:
        line, model = (lettering.line(one, 0.52 * height, 5.5 * height) for one in (text, as_wide_as or text))
        return _cell(line, model.width_px + 0.7 * height, height, ground, ink)

    cells = [
        cell((score.home or "Home").upper(), _PANEL, _WHITE),
        cell(f"{score.home_score} - {score.away_score}", _WHITE, _INK),
        cell((score.away or "Away").upper(), _PANEL, _WHITE),
    ]
    if clock_s is not None:
        time = f"{clock_s // 60:02}:{clock_s % 60:02}"
        # As wide for any digits, so that the board keeps still as the clock runs.
        cells.append(cell(time, colour_of("#2b3a4d"), _WHITE, as_wide_as="0" * (len(time) - 3) + ":00"))
    if (width := sum(one.shape[1] for one in cells)) > most_px and height > 2:
        return scoreboard(lettering, score, clock_s, max(2, height * most_px // width), most_px)
    return _panel(cells, 0.14 * height)

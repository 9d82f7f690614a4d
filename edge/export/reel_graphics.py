"""What is drawn on a reel: its title, the caption of each moment, and fades."""

from dataclasses import replace
from functools import lru_cache

import av
import cv2
import numpy as np

from edge.config import DisplaySettings
from edge.export.match_clock import elapsed
from edge.export.scores import score_text
from edge.export.selection import Selection
from edge.export.spans import Span
from edge.export.timeline import Timeline, moment_t
from edge.outputs.drawing.designs import PANEL
from edge.outputs.drawing.lettering import Lettering
from edge.outputs.drawing.sprite import Colour, Sprite, colour_of, rounded
from edge.outputs.recorder import planes_of

_PANEL, _WHITE, _MUTED, _INK, _ACCENT, _SLATE = map(
    colour_of, (PANEL, "#ffffff", "#c3cedb", "#0c1218", "#b6f23c", "#2b3a4d")
)
_BLACK = (16, 128, 128)
# Shares of the picture's shorter side.
_CAPTION_HEIGHT, _MARGIN = 0.095, 0.05
_LEAST_CAPTION_PX = 28
_MOST_NAMES = 3
_BACKDROP_BRIGHTNESS, _BACKDROP_BLUR_PX = 0.3, 48


def fade(frame: av.VideoFrame, brightness: float) -> None:
    """Towards black, at 0. From 1 up, it does nothing."""
    if brightness < 1:
        for plane, black in zip(planes_of(frame), _BLACK, strict=True):
            levels = black + (np.arange(256) - black) * max(brightness, 0)
            plane[:] = cv2.LUT(plane, np.rint(levels).astype(np.uint8))


class ReelGraphics:
    def __init__(self, timeline: Timeline, settings: DisplaySettings, selection: Selection) -> None:
        self._timeline, self._selection, self._lettering = timeline, selection, Lettering(settings.font)
        self._caption = lru_cache(2)(self._draw_caption)

    def paint_title(self, frame: av.VideoFrame) -> None:
        """Over a blurred picture of the match."""
        timeline, planes = self._timeline, planes_of(frame)
        for plane in planes:
            small = cv2.resize(plane, (_BACKDROP_BLUR_PX, _BACKDROP_BLUR_PX), interpolation=cv2.INTER_AREA)
            plane[:] = cv2.resize(cv2.blur(small, (3, 3)), plane.shape[::-1], interpolation=cv2.INTER_CUBIC)
        fade(frame, _BACKDROP_BRIGHTNESS)
        unit, middle, room = min(frame.width, frame.height) / 100, frame.width / 2, 0.9 * frame.width

        def write(
            text: str, size: float, ink: Colour, x: float, down: float, most: float, align: float
        ) -> None:
            """`align` is the share of the text that lies left of `x`."""
            wanted = self._lettering.line(text, size * unit, np.inf)
            shrunk = size * unit * max(0.5, min(1, 0.95 * most / max(wanted.width_px, 1)))
            line = self._lettering.line(text, shrunk, most)
            cover = np.zeros((2 * line.size_px, line.width_px + 4, 3), np.uint8)
            line.write(cover, 0, line.size_px, (255, 255, 255))
            sprite = Sprite(np.full_like(cover, ink), cover[..., 0] / 255)
            top = frame.height / 2 + down * unit - line.size_px
            sprite.blend(planes, _even(x - align * line.width_px), _even(top))

        write(self._selection.subject(timeline) or "HIGHLIGHTS", 4.5, _ACCENT, middle, -17, room, 0.5)
        write(timeline.date_text, 4, _MUTED, middle, 17, room, 0.5)
        if not (final := timeline.scores.final):
            write(timeline.headline, 9, _WHITE, middle, 0, room, 0.5)
            return
        score = self._cell((f"{final[0]} - {final[1]}", ""), round(16 * unit), _ACCENT, _INK, room, 0.62)
        box = Sprite(score, rounded(score.shape[1], score.shape[0], 1.5 * unit))
        box.blend(planes, _even(middle - box.width / 2), _even((frame.height - box.height) / 2))
        away_px = box.width / 2 + 4 * unit
        for team, side, align in zip(timeline.scores.teams, (-1, 1), (1, 0), strict=True):
            write(team, 8, _WHITE, middle + side * away_px, 0, room / 2 - away_px, align)

    def paint_caption(self, frame: av.VideoFrame, piece: Span, t: float) -> None:
        """The score is that of the picture's own time, so it changes as the goal goes in."""
        timeline, side = self._timeline, min(frame.width, frame.height)
        time = timeline.clock.at(moment_t(piece))
        when = (time.minute, time.half_name) if time else (elapsed(moment_t(piece)).removeprefix("0:"), "")
        words = timeline.what(piece), self._names(piece)
        height, margin = max(_LEAST_CAPTION_PX, round(_CAPTION_HEIGHT * side)), _even(_MARGIN * side)
        sprite = self._caption(
            when, words, score_text(timeline.scores.at(t)), height, frame.width - 2 * margin
        )
        sprite.blend(planes_of(frame), margin, _even(frame.height - margin - sprite.height))

    def _names(self, piece: Span) -> str:
        """Those whose reel it is come first. Under a goal, an opponent's name would read as its scorer's."""
        if piece.type == "player":
            return self._timeline.who(piece) or piece.team
        chosen = [person for person in piece.people if person in self._selection.people]
        others = [p for p in piece.people if p not in chosen and (not piece.team or p.team == piece.team)]
        return self._timeline.who(replace(piece, people=(*chosen, *others)[:_MOST_NAMES]))

    def _draw_caption(
        self, when: tuple[str, str], words: tuple[str, str], score: str, height: int, room: int
    ) -> Sprite:
        cells = [self._cell(when, height, _ACCENT, _INK, room)]
        if score:
            cells.append(self._cell((score.replace("-", " - "), ""), height, _SLATE, _WHITE, room))
        left = room - sum(cell.shape[1] for cell in cells)
        image = np.hstack([*cells, self._cell(words, height, _PANEL, _WHITE, min(left, 9 * height), 0.34)])
        return Sprite(image, 0.94 * rounded(image.shape[1], height, 0.1 * height))

    def _cell(
        self,
        texts: tuple[str, str],
        height: int,
        ground: Colour,
        ink: Colour,
        room: float,
        size: float = 0.42,
    ) -> np.ndarray:
        """A line, and perhaps a smaller one below it. `size` is a share of the height."""
        inset = 0.25 * height
        first = self._lettering.line(texts[0], size * height, room - 2 * inset)
        second = self._lettering.line(texts[1], 0.23 * height, room - 2 * inset)
        width = round(max(first.width_px, second.width_px) + 2 * inset)
        image = np.full((height, width, 3), ground, np.uint8)
        is_centred = ground != _PANEL
        for line, middle in ((first, 0.35 if second.runs else 0.5), (second, 0.74)):
            line.write(image, (width - line.width_px) / 2 if is_centred else inset, middle * height, ink)
        return image


def _even(px: float) -> int:
    """Colour is stored for pairs of pixels."""
    return round(px / 2) * 2

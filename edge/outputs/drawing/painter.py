"""Lays the scoreboard, the name card and the tags out on a picture."""

import math
from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import count
from typing import NamedTuple

import numpy as np

from edge.config import DisplaySettings
from edge.on_screen import Card
from edge.outputs.drawing import designs
from edge.outputs.drawing.lettering import Lettering
from edge.outputs.drawing.paths import Paths
from edge.outputs.drawing.sprite import Rect
from edge.outputs.drawing.tags import TagPainter
from edge.state import ScoreLine, State

# A unit is a hundredth of the picture's shorter side, times `display.size`.
_CARD_UNITS, _BOARD_UNITS = 9.0, 4.6
_LEAST_CARD_PX, _LEAST_BOARD_PX = 24, 14
# Of the shorter side: screens that overscan lose their edges.
_MARGIN = 0.055
_SLIDE_S = 0.25


class _Place(NamedTuple):
    card: Card
    row: int
    slid: float
    """From 0, off the picture, to 1."""


class Painter:
    """One for each run of pictures, since it remembers where things were."""

    def __init__(self, settings: DisplaySettings) -> None:
        self._settings, lettering = settings, Lettering(settings.font)
        self._tags = TagPainter(lettering, settings.most_tags)
        self._card_sprite = lru_cache(4)(partial(designs.name_card, lettering))
        self._board_sprite = lru_cache(2)(partial(designs.scoreboard, lettering))
        self._cards: dict[tuple[str | None, str], _Place] = {}
        self._t = -math.inf

    def paint(self, planes: Sequence[np.ndarray], state: State, paths: Paths, t: float) -> None:
        """Onto the Y, U and V of a yuv420p picture that is the caller's own. `t` is that picture's time."""
        settings, (height, width) = self._settings, planes[0].shape
        unit_px = min(height, width) / 100 * settings.size
        taken = self._paint_scoreboard(planes, state, unit_px, t)
        if state.score and state.score.box:
            taken.append(Rect(*np.multiply(state.score.box, (width, height) * 2).round().tolist()))
        if settings.names in ("both", "cards"):
            self._slide_cards(state, min(max(t - self._t, 0) / _SLIDE_S, 1))
            taken += [self._paint_card(planes, place, unit_px) for place in self._cards.values()]
        if settings.names in ("both", "tags"):
            self._tags.follow(state.players, paths, t)
            self._tags.paint(planes, self._tags.place((width, height), unit_px, taken))
        self._t = t

    def _paint_scoreboard(
        self, planes: Sequence[np.ndarray], state: State, unit_px: float, t: float
    ) -> list[Rect]:
        if not (score := _own_score(state, self._settings)):
            return []
        clock_s, height_px = state.clock.at(t) if state.clock else None, round(_BOARD_UNITS * unit_px)
        margin, width = _margin_px(planes), planes[0].shape[1]
        sprite = self._board_sprite(score, clock_s, max(_LEAST_BOARD_PX, height_px), width - 2 * margin)
        # Broadcasters keep theirs at the top left.
        left = width - margin - sprite.width if score.is_on_board else margin
        sprite.blend(planes, left, margin)
        return [Rect(left, margin, sprite.width, sprite.height)]

    def _slide_cards(self, state: State, step: float) -> None:
        """A card slides out only while its name is still good. A cut or a hide takes it at once."""
        before, self._cards = self._cards, {}
        for card in state.cards:
            if place := before.get(card.person):
                self._cards[card.person] = _Place(card, place.row, min(1, place.slid + step))
        for card in state.cards:
            if card.person not in self._cards:
                self._cards[card.person] = _Place(card, next(filter(self._is_free, count())), step)
        for card in state.names:
            place = before.get(card.person)
            if place and place.slid > step and self._is_free(place.row):
                self._cards[card.person] = _Place(card, place.row, place.slid - step)

    def _is_free(self, row: int) -> bool:
        return all(place.row != row for place in self._cards.values())

    def _paint_card(self, planes: Sequence[np.ndarray], place: _Place, unit_px: float) -> Rect:
        (height, width), margin = planes[0].shape, _margin_px(planes)
        height_px = max(_LEAST_CARD_PX, round(_CARD_UNITS * unit_px))
        sprite = self._card_sprite(place.card, height_px, width - 2 * margin)
        inset = round((margin + sprite.width) * (1 - (1 - place.slid) ** 3)) - sprite.width
        left = inset if self._settings.side == "left" else width - inset - sprite.width
        top = height - margin - sprite.height - round(place.row * (sprite.height + unit_px))
        sprite.blend(planes, left, top)
        return Rect(left, top, sprite.width, sprite.height)


def _margin_px(planes: Sequence[np.ndarray]) -> int:
    return round(_MARGIN * min(planes[0].shape) / 2) * 2


def _own_score(state: State, settings: DisplaySettings) -> ScoreLine | None:
    """What our own scoreboard shows, if there is to be one. Before the first goal, it is 0 - 0."""
    if settings.scoreboard == "never":
        return None
    if state.score:
        return state.score if settings.scoreboard == "always" or not state.score.is_on_board else None
    if state.clock or (settings.scoreboard == "always" and state.match is not None):
        home, away, *_ = *(state.match or ()), None, None
        return ScoreLine(home, away, 0, 0, is_on_board=False)
    return None

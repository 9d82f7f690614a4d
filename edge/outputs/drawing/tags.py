"""Keeps a tag over each named player's head, moving smoothly and covering no other."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial

import numpy as np
from msgspec import structs

from edge.on_screen import Card
from edge.outputs.drawing import designs
from edge.outputs.drawing.lettering import Lettering
from edge.outputs.drawing.paths import Head, Path, Paths, head_at
from edge.outputs.drawing.sprite import Rect, Sprite

# A tag's height in units, for bodies from this small to this tall.
_BODY_HEIGHTS, _TAG_UNITS = (0.1, 0.7), (2.4, 4.4)
_LEAST_PX = 12
# A tag keeps its size until it is wrong by this factor.
_RESIZE = 1.25
_FADE_S = 0.12
# How soon a tag makes up for a guess that the next position proved wrong, or makes way for another.
_EASE_S = 0.1
# In its own heights. From further away, it is no longer clear whose tag it is.
_MOST_LIFT = 3.5
_POINTER = 0.28


@dataclass
class _Tag:
    card: Card
    path: Path
    head: Head
    """As the path had it at the last picture."""
    slip: tuple[float, float] = (0, 0)
    """How far from there the tag still is, since its path changed."""
    height_px: int = 0
    lift_px: float = 0
    opacity: float = 0


@dataclass(frozen=True)
class PlacedTag:
    card: Card
    rect: Rect
    """The label with its pointer."""
    head_px: tuple[int, int]
    height_px: int
    opacity: float


class TagPainter:
    def __init__(self, lettering: Lettering, most: int) -> None:
        self._most = most
        self._label: Callable[[Card, int], Sprite] = lru_cache(2 * most)(partial(designs.tag, lettering))
        self._pointer: Callable[[Card, int], Sprite] = lru_cache(2 * most)(designs.pointer)
        self._stem: Callable[[int, int], Sprite] = lru_cache(64)(designs.stem)
        self._tags: dict[str, _Tag] = {}
        self._t = self._step_s = 0.0

    def follow(self, players: Sequence[Card], paths: Paths, t: float) -> None:
        """Moves the tags on to `t`. One whose player is not among `players` is gone at once."""
        step_s, tags = max(t - self._t, 0), {}
        for card in players:
            path = paths.get(card.id, ())
            if not card.name or not (head := head_at(path, t)) or not 0 <= head.x <= 1:
                continue
            look = structs.replace(card, id="", reactions=())
            tag = tags[card.id] = self._tags.get(card.id) or _Tag(look, path, head)
            revised = head_at(path, self._t) if path is not tag.path else None
            slip_x, slip_y = (tag.head.x - revised.x, tag.head.y - revised.y) if revised else (0, 0)
            kept = math.exp(-step_s / _EASE_S)
            tag.slip = kept * (tag.slip[0] + slip_x), kept * (tag.slip[1] + slip_y)
            tag.card, tag.path, tag.head = look, path, head
            tag.opacity = min(1, tag.opacity + step_s / _FADE_S)
        # One that is up has a start over the rest, so that two of a size do not take turns.
        largest = sorted(tags, key=lambda id: -tags[id].head.height * (_RESIZE if id in self._tags else 1))
        self._tags, self._t, self._step_s = {id: tags[id] for id in largest[: self._most]}, t, step_s

    def place(self, size: tuple[int, int], unit_px: float, fixed: Sequence[Rect]) -> list[PlacedTag]:
        """From the lowest up, each over its head or as little higher as keeps it clear of the rest."""
        placed, taken = [], list(fixed)
        for tag in sorted(self._tags.values(), key=lambda tag: tag.lift_px - tag.head.y * size[1]):
            wanted_px = max(_LEAST_PX, unit_px * float(np.interp(tag.head.height, _BODY_HEIGHTS, _TAG_UNITS)))
            if not wanted_px / _RESIZE < tag.height_px < wanted_px * _RESIZE:
                tag.height_px = round(wanted_px)
            x, y = round((tag.head.x + tag.slip[0]) * size[0]), round((tag.head.y + tag.slip[1]) * size[1])
            y -= tag.height_px // 5
            label = self._label(tag.card, tag.height_px)
            tall = label.height + round(_POINTER * label.height)
            left = max(0, min(x - label.width // 2, size[0] - label.width))
            home = Rect(left, max(y - tall, tag.height_px // 4), label.width, tall)
            home = _beside(home, fixed, x, size[0])
            # It starts to make way before it has to, so that it seldom has to jump.
            roomy = _raised_clear(home, taken, gap_px=label.height)
            ease = 1 - math.exp(-self._step_s / _EASE_S)
            tag.lift_px += ease * (home.top - (roomy.top if roomy.top >= 0 else home.top) - tag.lift_px)
            rect = _raised_clear(replace(home, top=home.top - round(tag.lift_px)), taken, gap_px=2)
            if rect.top < 0 or home.top - rect.top > _MOST_LIFT * tall:
                tag.lift_px = tag.opacity = 0
                continue
            if rect.top != home.top - round(tag.lift_px):
                tag.lift_px = home.top - rect.top
            taken.append(rect)
            placed.append(PlacedTag(tag.card, rect, (x, y), tag.height_px, tag.opacity))
        return placed

    def paint(self, planes: Sequence[np.ndarray], placed: Sequence[PlacedTag]) -> None:
        """Stems go under every label."""
        for one in placed:
            (x, y), bottom = one.head_px, round(one.rect.top + one.rect.height)
            if y - bottom > 2:
                width = max(1, one.height_px // 14)
                self._stem(y - bottom + 2, width).blend(planes, x - width // 2, bottom - 2, one.opacity)
        for one in placed:
            label, left, top = self._label(one.card, one.height_px), round(one.rect.left), round(one.rect.top)
            tip = self._pointer(one.card, round(one.rect.height) - label.height)
            tip_left = max(left, min(one.head_px[0] - tip.width // 2, left + label.width - tip.width))
            tip.blend(planes, tip_left, top + label.height, one.opacity)
            label.blend(planes, left, top, one.opacity)


def _beside(rect: Rect, fixed: Sequence[Rect], head_x: int, width: int) -> Rect:
    """Moved sideways off a graphic that stays put, if it is then still over the head and in the picture."""
    gap_px = rect.height
    for other in fixed:
        if rect.overlaps(other, gap_px):
            for left in (other.left + other.width + gap_px, other.left - rect.width - gap_px):
                if 0 <= left <= head_x <= left + rect.width <= width:
                    return replace(rect, left=left)
    return rect


def _raised_clear(rect: Rect, taken: Sequence[Rect], gap_px: float) -> Rect:
    for other in sorted(taken, key=lambda other: -other.top):
        if rect.overlaps(other, gap_px):
            return _raised_clear(replace(rect, top=other.top - rect.height), taken, gap_px)
    return rect

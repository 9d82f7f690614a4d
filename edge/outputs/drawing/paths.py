"""Where each player's head is at any time: a fold of `position` events, apart from the state."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from edge.events import Event, Player, Position

# Positions are smoothed over about this long: less would shake, and more would trail in a pan.
_SMOOTHING_S = 0.11
_MOST_AHEAD_S = 0.4
_STALE_S = 0.8
_KEPT_S = 1.5
# In the taller body's heights, plus the picture's widths each second. Further, and it is another body.
_MOST_STRIDE, _FASTEST_PAN = 1.0, 1.0


class Head(NamedTuple):
    """The middle of the top of a body, and that body's height, in fractions of the picture."""

    x: float
    y: float
    height: float


Path = tuple[tuple[float, Head], ...]
Paths = Mapping[str, Path]
"""By the id of the `player` event."""


def follow(paths: Paths, event: Event) -> Paths:
    if not isinstance(event, Player | Position) or not event.body:
        return paths
    target = event.id if isinstance(event, Player) else event.target
    x, y, width, height = event.body
    head, oldest_t = Head(x + width / 2, y, height), event.t - _KEPT_S
    path = tuple(point for point in paths.get(target, ()) if oldest_t < point[0] < event.t)
    if path and _is_jump(path[-1][1], head, event.t - path[-1][0]):
        path = ()
    recent = {other: points for other, points in paths.items() if points[-1][0] > oldest_t}
    return recent | {target: (*path, (event.t, head))}


def _is_jump(before: Head, after: Head, span_s: float) -> bool:
    reach = _MOST_STRIDE * max(before.height, after.height) + _FASTEST_PAN * span_s
    return math.hypot(after.x - before.x, after.y - before.y) > reach


def head_at(path: Path, t: float) -> Head | None:
    """On a line fitted to the nearest positions, so also a little past the last. None if none is near."""
    if len(path) < 2 or not path[0][0] - _SMOOTHING_S < t < path[-1][0] + _STALE_S:
        return None
    last_t = path[-1][0]
    # The two nearest always count, however seldom positions come.
    reach_s = max(_SMOOTHING_S, sorted(abs(time - min(t, last_t)) for time, _ in path)[1] / 2)
    weights = [math.exp(-(((time - min(t, last_t)) / reach_s) ** 2) / 2) for time, _ in path]
    mean_t = sum(weight * time for weight, (time, _) in zip(weights, path, strict=True)) / (
        total := sum(weights)
    )
    spread = sum(weight * (time - mean_t) ** 2 for weight, (time, _) in zip(weights, path, strict=True))
    ahead_s = min(t, last_t + _MOST_AHEAD_S) - mean_t
    x = y = height = 0.0
    for weight, (time, head) in zip(weights, path, strict=True):
        share = weight * (1 / total + (time - mean_t) * ahead_s / spread)
        x, y, height = x + share * head.x, y + share * head.y, height + weight / total * head.height
    return Head(x, y, height)

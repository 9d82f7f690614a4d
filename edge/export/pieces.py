"""Chooses the moments of a reel, and where each starts and ends."""

import logging
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

from edge.errors import InputError
from edge.export.moments import cuts, merged, rank
from edge.export.spans import Span, start_of
from edge.export.timeline import Timeline

log = logging.getLogger(__name__)

_SNAP_S, _SHORTEST_S = 2.5, 3.0
_AROUND_GOAL_S = 2.0
_SHORTEST_GOAL_S = 8.0
# Of a goal's piece that is cut short, this much is build-up.
_BUILD_UP_SHARE = 0.55


def watchable(timeline: Timeline, spans: Sequence[Span]) -> list[Span]:
    """The moments that there are pictures of, cut to those pictures and at shot boundaries."""
    if not (wanted := cuts(timeline, spans)):
        raise InputError("there are no highlights to show. Raise highlights.sensitivity, or mark some")
    found = []
    for span in wanted:
        span = span if span.is_exact else _snapped(span, timeline.cuts)
        if stretches := timeline.footage.between(span.start, span.end):
            found.append(replace(span, start=stretches[0].start_t, end=stretches[-1].end_t))
    missing = ", ".join(timeline.footage.missing) or "the rest of the recording"
    if not found:
        raise InputError(f"neither the clips nor {missing} is here. Say where it is with --video")
    if len(found) < len(wanted):
        log.warning("%d moments are left out, since %s is not here", len(wanted) - len(found), missing)
    return merged(found)


def _snapped(span: Span, boundaries: Sequence[float]) -> Span:
    def nearest(t: float, earliest: float, latest: float) -> float:
        first = bisect_left(boundaries, max(t - _SNAP_S, earliest))
        near = boundaries[first : bisect_left(boundaries, min(t + _SNAP_S, latest))]
        return min(near, key=lambda cut: abs(cut - t), default=t)

    latest_start, earliest_end = span.end - _SHORTEST_S, span.start
    if span.goal_t is not None:
        latest_start, earliest_end = (
            min(latest_start, span.goal_t - _AROUND_GOAL_S),
            span.goal_t + _AROUND_GOAL_S,
        )
    start = nearest(span.start, 0, latest_start)
    return replace(
        span, start=start, end=nearest(span.end, max(start + _SHORTEST_S, earliest_end), span.end + _SNAP_S)
    )


def best_that_fit(spans: Sequence[Span], length_s: float) -> list[Span]:
    """In the order they happened. Goals are shortened before any is left out."""
    goals = sorted((span for span in spans if span.kind == "goal"), key=lambda span: span.length_s)
    others = sorted((span for span in spans if span.kind != "goal"), key=rank, reverse=True)
    if len(goals) > (most := max(1, int(length_s / _SHORTEST_GOAL_S))):
        goals = sorted(sorted(goals, key=rank)[-most:], key=lambda span: span.length_s)
    chosen = []
    for done, goal in enumerate(goals):
        chosen.append(_shortened(goal, length_s / (len(goals) - done)))
        length_s -= chosen[-1].length_s
    for span in others:
        if span.length_s <= length_s or not chosen:
            chosen.append(_shortened(span, length_s))
            length_s -= chosen[-1].length_s
    return sorted(chosen, key=start_of)


def _shortened(span: Span, length_s: float) -> Span:
    if span.length_s <= length_s:
        return span
    # Without a goal to go by, the climax is near the end.
    start = span.end - length_s
    if span.goal_t is not None:
        start = max(span.start, min(start, span.goal_t - _BUILD_UP_SHARE * length_s))
    return replace(span, start=start, end=start + length_s)

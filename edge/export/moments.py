"""Makes spans into moments that are worth watching: long enough, and none shown twice."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from edge.events import Person
from edge.export.spans import Span, start_of
from edge.export.timeline import Timeline

# A number is read once its wearer has turned away, which is after what he or she did.
_PLAYER_LEAD_S = 4.0, 3.0
GOAL_LEAD_S = 10.0, 6.0
_INSTANT_S = 1.0
# A cut that leaves out less than this looks like a fault.
_SHORTEST_GAP_S = 2.0


def moments(timeline: Timeline, spans: Iterable[Span]) -> list[Span]:
    """Each player's appearances outside replays, merged; goals with their build-up; the rest as they are."""
    appearances: dict[Person, list[Span]] = defaultdict(list)
    found: list[Span] = []
    for span in spans:
        if span.type == "player":
            if not span.is_replayed:
                appearances[span.people[0]].append(_widened(timeline, span, _PLAYER_LEAD_S))
        elif span.type == "goal":
            found.append(_widened(timeline, span, GOAL_LEAD_S))
        else:
            found.append(span if span.length_s else replace(span, end=span.start + _INSTANT_S))
    for own in appearances.values():
        found += merged(own, _SHORTEST_GAP_S)
    return sorted(found, key=start_of)


def _widened(timeline: Timeline, span: Span, lead_s: tuple[float, float]) -> Span:
    files = timeline.footage.recording
    start, end = max(span.start - lead_s[0], files[0].start_t), min(span.end + lead_s[1], files[-1].end_t)
    return replace(span, start=round(min(start, span.start), 3), end=round(max(end, span.end), 3))


def rank(span: Span) -> tuple[bool, bool, bool, float]:
    """Goals first, then what a person marked, then other highlights, by strength; long looks at a player."""
    is_highlight = span.type == "highlight"
    strength = (span.score or 0) if is_highlight else span.length_s
    return span.kind == "goal", span.kind == "mark", is_highlight, strength


def merged(spans: Iterable[Span], gap_s: float = 0) -> list[Span]:
    """Spans that overlap, or are less than `gap_s` apart, become one, which is called as the best of them."""
    groups: list[list[Span]] = []
    end = float("-inf")
    for span in sorted(spans, key=start_of):
        if not groups or span.start >= end + gap_s:
            groups.append([])
        groups[-1].append(span)
        end = max(end, span.end)
    return list(map(_as_one, groups))


def _as_one(group: Sequence[Span]) -> Span:
    best_first = sorted(group, key=rank, reverse=True)
    return replace(
        best_first[0],
        start=group[0].start,
        end=max(span.end for span in group),
        ids=tuple(event_id for span in group for event_id in span.ids),
        people=tuple(dict.fromkeys(person for span in best_first for person in span.people)),
    )


def cuts(timeline: Timeline, spans: Iterable[Span]) -> list[Span]:
    """The moments as an editor would lay them end to end. A goal's highlight stands for the goal."""
    spans = list(spans)
    shown = {span.goal_t for span in spans if span.type == "highlight"}
    return merged(moments(timeline, (s for s in spans if s.type != "goal" or s.goal_t not in shown)))

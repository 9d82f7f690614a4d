"""Joins the moments that each source finds into highlights, one for each thing that happened."""

import math
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from edge.commands import Mark
from edge.config import Settings
from edge.events import Clock, Excitement, Goal, Highlight, HighlightStart, Replay, Retract, Sport
from edge.highlights.evidence import Evidence
from edge.highlights.excitement import SourceScore
from edge.highlights.moments import Moment, clip_name
from edge.match.appearances import SIGHTINGS, Appearances
from edge.match.lineup import MatchOver
from edge.match.play import SHOTS, RunOfPlay
from edge.media import Analyzer, Setup, Tick

# Live, a crowd's highlight waits for more of the same, and for the board. A file can wait for anything.
_LIVE_PATIENCE_S, _FILE_PATIENCE_S = 8.0, 150.0
# A crowd and its chat go on about a goal for this long.
_AFTERMATH_S = 40.0
_SHORTEST_S = 3.0


class Picker(Analyzer):
    """It also retracts events of its own, which no analyzer needs to wait for."""

    takes = (Goal, Mark, SourceScore, Excitement, Sport, Clock, MatchOver, Tick, *SHOTS, *SIGHTINGS)
    gives = (HighlightStart, Highlight)

    @classmethod
    def create(cls, setup: Setup) -> "Picker":
        return cls(setup.settings, setup.is_live, setup.start_s)

    def __init__(self, settings: Settings, is_live: bool, start_s: float = 0) -> None:
        self._clip_folder, self._is_live = settings.clips.folder, is_live
        self._play, self._appearances = RunOfPlay(), Appearances()
        self._evidence = Evidence(settings.highlights, self._play, start_s)
        self._open: list[Moment] = []
        self._sent: deque[tuple[Moment, Highlight]] = deque(maxlen=500)
        self._routine: deque[Goal] = deque(maxlen=500)
        self._clock: Clock | None = None
        self._now_t = self._earliest_t = start_s

    def push(self, item: object) -> Iterator[HighlightStart | Highlight | Retract]:
        self._play.add(item)
        self._appearances.add(item)
        for moment in self._moments(item):
            yield from self._add(moment)
        match item:
            case Tick():
                self._now_t = max(self._now_t, item.t)
                yield from self._close([moment for moment in self._open if self._is_due(moment)])
            case Retract():
                yield from self._withdraw(item)
            case MatchOver():
                yield from self.flush()
                self._earliest_t, self._clock = item.t, None
            case Sport():
                self._evidence.sport = item.sport
            case Clock():
                self._clock = item

    def flush(self) -> Iterator[Highlight | Retract]:
        yield from self._close(self._open)

    def _moments(self, item: object) -> Iterator[Moment]:
        match item:
            case Goal() if self._evidence.is_routine(item):
                self._routine.append(item)
            case Goal():
                yield self._evidence.of_goal(item)
            case Mark():
                yield self._evidence.of_mark(item.time(self._now_t))
            case SourceScore():
                yield from self._evidence.of_source(item)
            case Excitement():
                yield from self._evidence.of_excitement(item)
            case Replay():
                yield from self._evidence.of_replay(item)

    def _add(self, moment: Moment) -> Iterator[HighlightStart]:
        is_news = moment.kind in ("goal", "mark")
        same = next((other for other in self._open if other.is_same_as(moment)), None)
        if not is_news and (moment.t < self._earliest_t or self._is_covered(moment, same)):
            return
        if is_news or not same:
            moment.onsets.append(HighlightStart(t=moment.t, score=moment.rank, kind=moment.kind))
            yield moment.onsets[0]
        if not same:
            if not is_news:
                earlier = (*self._open, *(sent for sent, _ in self._sent))
                moment.start_t = max(
                    [moment.start_t, *(one.end_t for one in earlier if one.end_t <= moment.t + 1)]
                )
            self._open.append(moment)
            return
        same.absorb(moment)
        for other in [other for other in self._open if other is not same and other.is_same_as(same)]:
            same.absorb(other)
            self._open.remove(other)

    def _is_covered(self, moment: Moment, same: Moment | None) -> bool:
        """By a highlight that has been sent, or by the aftermath of a goal."""
        goals = (one for one in (*self._open, *(sent for sent, _ in self._sent)) if one.kind == "goal")
        if any(0 <= moment.t - goal.t <= _AFTERMATH_S for goal in goals):
            return True
        if not same and any(other.start_t <= moment.t < other.end_t - _SHORTEST_S for other in self._open):
            return True
        return any(sent.t <= moment.t < sent.end for _, sent in self._sent)

    def _is_due(self, moment: Moment) -> bool:
        if not self._is_live:
            return self._now_t >= moment.end_t + _FILE_PATIENCE_S
        patience_s = 0 if moment.kind in ("goal", "mark") else _LIVE_PATIENCE_S
        return self._now_t >= max(moment.last_t(self._play), moment.end_t + patience_s)

    def _withdraw(self, retract: Retract) -> Iterator[Retract]:
        """A moment goes with its goal or its mark. The owner of the match sees to those already sent."""
        for goal in [goal for goal in self._routine if goal.id == retract.target]:
            self._routine.remove(goal)
        for moment in list(self._open):
            marks = [onset.id for onset in moment.onsets if onset.kind == "mark"]
            causes = [*marks, *(goal.id for goal in moment.goals)]
            if retract.target not in causes:
                continue
            moment.goals = [goal for goal in moment.goals if goal.id != retract.target]
            moment.onsets = [onset for onset in moment.onsets if onset.id != retract.target]
            if len(causes) > 1:
                moment.kind = "goal" if moment.goals else "mark"
            else:
                self._open.remove(moment)
                yield from (Retract(t=retract.t, target=onset.id) for onset in moment.onsets)

    def _close(self, moments: list[Moment]) -> Iterator[Highlight | Retract]:
        for moment in sorted(moments, key=lambda moment: moment.start_t):
            self._open.remove(moment)
            if basket := next(
                (goal for goal in self._routine if moment.start_t < goal.t < moment.end_t), None
            ):
                moment.goals.append(basket)
                moment.kind = "goal"
            highlight = self._highlight(moment)
            yield highlight
            # The board may tell of a goal only after the crowd's highlight of it has gone out.
            for earlier, sent in self._sent:
                if (
                    moment.kind == "goal"
                    and earlier.kind not in ("goal", "mark")
                    and sent.t <= moment.t <= sent.end
                ):
                    yield Retract(t=self._now_t, target=sent.id)
            self._sent.append((moment, highlight))

    def _highlight(self, moment: Moment) -> Highlight:
        start_t, end_t = moment.span(self._play, min(self._earliest_t, moment.t), max(self._now_t, moment.t))
        # Those seen after the moment are the ones that it was about.
        after, before = self._appearances.between(moment.t, end_t), self._appearances.between(start_t, end_t)
        people = tuple(dict.fromkeys((*after, *before)))
        clip = None
        if self._clip_folder:
            clock_s = self._clock.at(moment.t) if self._clock and self._clock.direction != "down" else None
            minute = math.floor((moment.t - self._earliest_t if clock_s is None else clock_s) / 60) + 1
            clip = str(
                Path(
                    self._clip_folder, clip_name(minute, moment.kind, people, moment.onsets[0].id)
                ).absolute()
            )
        return Highlight(
            t=start_t,
            end=end_t,
            score=moment.rank,
            kind=moment.kind,
            label=moment.label,
            players=tuple(person.name for person in people),
            people=people,
            goals=tuple(goal.id for goal in moment.goals),
            marks=tuple(onset.id for onset in moment.onsets if onset.kind == "mark"),
            clip=clip,
        )

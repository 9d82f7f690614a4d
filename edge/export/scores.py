"""Who played, and the score at any time, with hidden goals taken off it."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from edge.events import Event, Goal, Match, Player, Score
from edge.export.edits import REVIEW_RUN
from edge.match.rosters.teams import Team, find_by_label

Pair = tuple[int, int]


class Scores:
    def __init__(self, events: Sequence[Event], hidden: Collection[str], teams: tuple[str, ...] = ()) -> None:
        self._steps = list(_steps(events, hidden))
        self.final = self._steps[-1][1] if self._steps else None
        self.teams = _teams([event for event in events if event.id not in hidden], teams, self.final)
        """Home first, where that is known."""

    def at(self, t: float) -> Pair | None:
        count = bisect_right(self._steps, t, key=lambda step: step[0])
        return self._steps[count - 1][1] if count else None

    @property
    def headline(self) -> str:
        return (
            f"{self.teams[0]} {score_text(self.final)} {self.teams[1]}"
            if self.final
            else " v ".join(self.teams)
        )


def score_text(score: Pair | None) -> str:
    return f"{score[0]}-{score[1]}" if score else ""


def _changes(events: Sequence[Event], hidden: Collection[str]) -> list[Goal | Score]:
    """A goal dates its own change of score, which the board shows only later."""
    changes: list[Goal | Score] = [event for event in events if isinstance(event, Goal)]
    after_goals = {(goal.home_score, goal.away_score) for goal in changes if not _is_added(goal)}
    changes = [goal for goal in changes if not (_is_added(goal) and goal.id in hidden)]
    shown = None
    for score in (event for event in events if isinstance(event, Score)):
        pair = score.home_score, score.away_score
        follows_goal = pair in after_goals and (shown is None or sum(pair) > sum(shown))
        if not follows_goal and score.id not in hidden:
            changes.append(score)
        shown = pair
    return sorted(changes, key=lambda change: (change.t, change.home_score + change.away_score))


def _is_added(change: Goal | Score) -> bool:
    return change.run.startswith(REVIEW_RUN)


def _steps(events: Sequence[Event], hidden: Collection[str]) -> Iterator[tuple[float, Pair]]:
    """What the board or the operator showed, less the hidden goals, plus those added in review."""
    shown, surplus, added = ({"home": 0, "away": 0} for _ in range(3))
    for change in _changes(events, hidden):
        for side, value in (("home", change.home_score), ("away", change.away_score)):
            points = change.points if isinstance(change, Goal) and change.side == side else 0
            if _is_added(change):
                added[side] += points
                continue
            # Once the board has taken a hidden goal off, it must not be taken off again.
            fall = max(0, shown[side] - (value - points))
            shown[side], surplus[side] = value, max(0, surplus[side] - fall)
            if change.id in hidden:
                surplus[side] += points
        home, away = (max(0, shown[side] - surplus[side]) + added[side] for side in ("home", "away"))
        yield change.t, (home, away)


def _teams(events: Sequence[Event], stored: tuple[str, ...], final: Pair | None) -> tuple[str, ...]:
    announced = stored or next((e.teams for e in reversed(events) if isinstance(e, Match) and e.teams), ())
    seen = Counter(event.team for event in events if isinstance(event, Player) and event.team)
    known = announced or tuple(sorted(team for team, _ in seen.most_common(2)))
    board = next((event for event in reversed(events) if isinstance(event, Score)), None)
    labels = {"home": board and board.home, "away": board and board.away}
    squads = [Team(name, ()) for name in known]
    meant = {side: find_by_label(label, squads) for side, label in labels.items() if label}
    sides: dict[str, str] = {side: team.name for side, team in meant.items() if team}
    for goal in events:
        if isinstance(goal, Goal) and goal.team and (goal.team in known or goal.side not in sides):
            sides[goal.side] = goal.team
    if len(known) == 2:
        if sides.get("home") == known[1] or sides.get("away") == known[0]:
            return known[::-1]
        is_level = not final or final[0] == final[1]
        if is_level or set(known) & set(sides.values()) or (announced and not any(labels.values())):
            return known
    if not final:
        return known
    # A score under the wrong team's name is worse than one under the board's own label.
    return tuple(sides.get(side) or labels[side] or side.capitalize() for side in ("home", "away"))

"""Decides where one team ends and the next begins, in a list of players with headings between them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from edge.errors import InputError
from edge.match.rosters.columns import Row, Warn
from edge.match.rosters.headings import SIDE, Heading, read_heading
from edge.match.rosters.teams import plain, shirt_number

MOST_HEADED_TEAMS = 200
_PLACEHOLDERS = {"trialist", "triallist", "guest", "tbc", "tba", "tbd", "vacant"}


@dataclass(frozen=True)
class Text:
    """A line with no shirt number."""

    place: str
    text: str
    row: dict[str, str] | None = None
    """Its cells, if it stands where a player's name would."""


@dataclass(frozen=True)
class Gap:
    """An empty line or, if `wide`, a header or the top of another column."""

    wide: bool = False


Line = Row | Text | Gap


@dataclass
class Squad:
    name: str = ""
    is_declared: bool = False
    """The sheet says that the name is a team's, and not just a title."""
    title: str = ""
    """A heading that serves as its name only if there are other teams to tell it from."""
    kits: dict[str, str] = field(default_factory=dict)
    rows: list[Row] = field(default_factory=list)
    numbers: set[str] = field(default_factory=set)


@dataclass
class _Run:
    """Players with nothing between them, and what stands above them."""

    above: list[tuple[Text, Heading]] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)

    def headings(self, *kinds: str) -> list[Heading]:
        return [heading for _, heading in self.above if heading.kind in kinds]

    def numbers(self) -> set[str]:
        return {number for _, cells in self.rows if (number := shirt_number(cells.get("number", "")))}


def _runs(lines: Iterable[Line]) -> list[_Run]:
    runs = [_Run()]
    for line in lines:
        if isinstance(line, tuple):
            runs[-1].rows.append(line)
            continue
        if runs[-1].rows:
            runs.append(_Run())
        if isinstance(line, Gap):
            runs[-1].gaps.append(line)
        else:
            runs[-1].above.append((line, read_heading(line.text)))
    return runs


class SquadFinder:
    def __init__(self, warn: Warn) -> None:
        self._warn = warn
        self.squads: list[Squad] = []
        self._current: Squad | None = None
        self._fixture: tuple[str, ...] = ()

    def read(self, columns: Iterable[Iterable[Line]]) -> list[Squad]:
        """`columns` are the lists that stand side by side, from the left."""
        for lines in columns:
            for index, run in enumerate(_runs(lines)):
                self._take(run, starts_column=index == 0)
        if len(self.squads) == 2 and self._fixture:
            for squad, name in zip(self.squads, self._fixture, strict=True):
                if not squad.name or SIDE.fullmatch(plain(squad.name)):
                    squad.name = name
        return self.squads

    def _take(self, run: _Run, starts_column: bool) -> None:
        self._fixture = next((heading.names for heading in run.headings("fixture")), self._fixture)
        last = run.headings("staff", "section", "team", "title")[-1:]
        if last and last[0].kind == "staff":
            for place, cells in run.rows:
                self._warn(
                    f"{place}: {cells.get('name') or 'this row'} is not listed as playing, and is left out"
                )
            run.rows = []
        title = self._title(run) if run.rows else None
        previous = self._current
        squad = self._squad(run, title, starts_column) if run.rows else previous
        if not squad:
            return
        position: dict[str, str] = {}
        # A kit belongs to the team named above it: that is the last team, until the new one's name.
        owner = previous if previous and title and not starts_column else squad
        for text, heading in run.above:
            if heading is title and plain(heading.names[0]) == plain(squad.name):
                owner = squad
            elif heading.kind == "title" and previous and not starts_column:
                self._leave_out(text, previous)
            if heading.kind == "section":
                position = dict(heading.cells)
            elif heading.cells:
                owner.kits = dict(heading.cells) | owner.kits
        squad.rows += [(place, position | _filled(cells)) for place, cells in run.rows]
        squad.numbers |= run.numbers()

    def _leave_out(self, text: Text, squad: Squad) -> None:
        if text.row:
            squad.rows.append((text.place, text.row))
        else:
            self._warn(f"{text.place}: '{text.text[:60]}' has no shirt number and is left out")

    def _title(self, run: _Run) -> Heading | None:
        """The heading most likely to name a team. Among equals it is the nearest to the players."""
        known = {plain(name) for name in (*self._fixture, *(squad.name for squad in self.squads))}

        def rank(heading: Heading) -> tuple[bool, bool, bool]:
            name = plain(heading.names[0])
            return heading.kind == "team", name in known, not SIDE.fullmatch(name)

        named = [heading for heading in run.headings("team", "title", "section") if heading.names]
        return max(reversed(named), key=rank, default=None)

    def _squad(self, run: _Run, title: Heading | None, starts_column: bool) -> Squad:
        name = title.names[0] if title else ""
        if same := next((squad for squad in self.squads if name and plain(squad.name) == plain(name)), None):
            self._current = same
        elif not self._current or _is_new_team(self._current, run, title, starts_column):
            self._current = Squad(name, is_declared=bool(title and title.kind == "team"))
            self.squads.append(self._current)
        if len(self.squads) > MOST_HEADED_TEAMS:
            raise InputError(f"it has over {MOST_HEADED_TEAMS} teams. Name them in a Team column instead")
        return self._current


def _is_new_team(current: Squad, run: _Run, title: Heading | None, starts_column: bool) -> bool:
    numbers = run.numbers()
    if any(cells.get("team") or cells.get("club") for _, cells in run.rows + current.rows[:1]):
        return False
    shared = len(numbers & current.numbers)
    # One shared number may be a slip of the pen, which should be reported and not make a team.
    starts_again = shared > 1 or (shared == 1 and len(numbers) <= 3)
    if not title:
        if run.headings("section") and not starts_again:
            return False
        if starts_column:
            return min(map(int, numbers), default=0) <= max(map(int, current.numbers), default=0)
        return bool(run.gaps) and starts_again
    if title.kind == "team" or starts_column or any(gap.wide for gap in run.gaps):
        return True
    if title.kind == "section":
        return starts_again
    may_be_player = any(text.row for text, heading in run.above if heading is title)
    if current.name:
        return bool(run.gaps or shared) or not may_be_player or _reads_like(title.names[0], current)
    return starts_again and (bool(run.gaps) or not may_be_player)


def _reads_like(title: str, squad: Squad) -> bool:
    """Whether a line between two players is more like this team's name than like its players' names."""
    length = len(title.split())
    as_long = [cells for _, cells in squad.rows[-30:] if len(cells.get("name", "").split()) == length]
    return length == len(squad.name.split()) and not as_long and plain(title) not in _PLACEHOLDERS


def _filled(cells: dict[str, str]) -> dict[str, str]:
    return {column: text for column, text in cells.items() if text}


def rows_of(squads: Sequence[Squad], warn: Warn) -> Iterator[Row]:
    """The players, each with the team and kits that headings gave. A team column outranks those."""
    for index, squad in enumerate(squads, 1):
        has_team_column = any(cells.get("team") for _, cells in squad.rows)
        name = "" if has_team_column else squad.name
        if not name and not has_team_column and len(squads) > 1:
            name = f"Team {index}"
            warn(f"{squad.rows[0][0]}: this team has no name, so it is called {name}. Type one above it")
        for place, cells in squad.rows:
            yield place, _filled({"team": name}) | squad.kits | cells

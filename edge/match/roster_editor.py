"""Changes to the rosters during a run. They are saved here, then handed to the owner of the match whole."""

import logging
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from edge.commands import Command, StartMatch
from edge.errors import InputError
from edge.files import short_digest
from edge.match.record import MatchRecord
from edge.match.rosters.library import (
    DamagedLibrary,
    ImportMode,
    Library,
    LibraryContents,
    WouldRemoveMost,
    named,
)
from edge.match.rosters.squad_edits import Difference, difference
from edge.match.rosters.teams import Team, find_team
from edge.match.today import Rosters, TeamChooser, names_of

log = logging.getLogger(__name__)

_MOST_UNDONE = 50
# What a sheet with no team column is called, where it came by --roster.
_UNNAMED = "Team"


class Import(Struct, frozen=True):
    """What a sheet changes."""

    changes: list[Difference]
    today: Sequence[str]
    needs_mode: bool = False
    """It would remove most of a squad. `changes` are those of replacing it."""


class RosterEditor:
    """Any thread may call it. One lock spans reading and posting, so the newest rosters arrive last."""

    def __init__(self, library: Library, sheet: tuple[Team, ...], post: Callable[[object], None]) -> None:
        self._library, self._sheet, self._post = library, sheet, post
        self._digest = short_digest(msgspec.json.encode(sheet))
        self._lock = threading.RLock()
        self._is_unsaved = False
        self._steps: deque[tuple[str, LibraryContents]] = deque(maxlen=_MOST_UNDONE)
        self.undoable = ""
        """What `undo` would take back, in a word or two."""
        try:
            self._contents = library.read()
        except DamagedLibrary as error:
            log.warning("%s; %s", error.problem, library.set_aside())
            self._contents = LibraryContents()
        self.rosters = self._rosters(self._contents)
        post(self.rosters)

    def _rosters(self, contents: LibraryContents) -> Rosters:
        today = contents.today if contents.picked_over == self._digest else []
        return Rosters(
            tuple(contents.teams),
            tuple(team for name in today for team in contents.teams if team.name == name),
            self._sheet,
        )

    def refresh(self) -> None:
        """Take in what `touchline roster` may have changed. A library that has vanished is saved again."""
        with self._lock:
            if self._is_unsaved or (self._contents.teams and not self._library.path.exists()):
                self._save()
            elif (saved := self._library.read()) != self._contents:
                self._contents = saved
                self._steps.clear()
            self._announce()

    def _announce(self) -> None:
        self.undoable = self._steps[-1][0] if self._steps else ""
        if (rosters := self._rosters(self._contents)) != self.rosters:
            self.rosters = rosters
            self._post(rosters)

    @contextmanager
    def _drafting(self) -> Iterator[LibraryContents]:
        with self._lock:
            with suppress(DamagedLibrary):
                self.refresh()
            yield replace(self._contents, teams=list(self._contents.teams))

    @contextmanager
    def _editing(self, what: str) -> Iterator[LibraryContents]:
        with self._drafting() as contents:
            yield contents
            if contents != self._contents:
                self._steps.append((what, self._contents))
                self._keep(contents)

    def _keep(self, contents: LibraryContents) -> None:
        """Where the library cannot be written, the change holds for this run."""
        self._contents = contents
        self._save()
        self._announce()

    def _save(self) -> None:
        try:
            self._library.save(self._contents)
            self._is_unsaved = False
        except OSError as error:
            if not self._is_unsaved:
                log.warning(
                    "cannot save %s (%s); changes last until a restart", self._library.path, error.strerror
                )
            self._is_unsaved = True

    def today(self, record: MatchRecord) -> list[Team]:
        return named(TeamChooser(self.rosters).lineup(record), _UNNAMED)

    def known_teams(self) -> list[Team]:
        """Those of --roster, then the library's."""
        return [*named(self._sheet, _UNNAMED), *self.rosters.library]

    def _pick(self, contents: LibraryContents, names: Sequence[str]) -> None:
        """A team of --roster joins the library as it is picked, and the library's squad loses nobody."""
        for team in named(self._sheet, _UNNAMED):
            if team.name in names and not (self.rosters.picked and contents.version_of(team)):
                contents.take_in([team], "add")
        picked = [contents.team(name).name for name in names]
        if len(set(picked)) < len(picked):
            raise InputError("a team cannot play itself")
        contents.today, contents.picked_over = picked, self._digest

    def _make_editable(self, contents: LibraryContents, record: MatchRecord, names: Sequence[str]) -> None:
        """The file of --roster is never written, so the library takes over from it."""
        playing = [team.name for team in self.today(record)]
        if self._sheet and not self.rosters.picked and set(playing).intersection(names):
            self._pick(contents, playing)

    def pick(self, names: Sequence[str]) -> None:
        with self._editing("choice of teams") as contents:
            self._pick(contents, names)

    def obey(self, command: Command) -> None:
        """Hand a command to the loop, after any change of teams that it implies."""
        with self._lock:
            if isinstance(command, StartMatch) and command.teams:
                library = self.rosters.library
                known = [team.name for name in command.teams if (team := find_team(name, library))]
                if known or self.rosters.picked:
                    self.pick(known)
            self._post(command)

    def amend(self, record: MatchRecord, name: str, what: str, change: Callable[[Team], Team]) -> None:
        with self._editing(what) as contents:
            meant = find_team(name, self.today(record))
            self._make_editable(contents, record, [name, meant.name] if meant else [name])
            old = contents.team(name)
            contents.teams[contents.teams.index(old)] = change(old)

    def undo(self) -> None:
        with self._drafting():
            if not self._steps:
                raise InputError("there is no change of the teams to undo")
            self._keep(self._steps.pop()[1])

    def import_sheet(self, record: MatchRecord, teams: Sequence[Team], mode: ImportMode | None) -> Import:
        with self._editing("team sheet") as contents:
            return self._import(contents, record, teams, mode)

    def preview_sheet(self, record: MatchRecord, teams: Sequence[Team], mode: ImportMode | None) -> Import:
        try:
            with self._drafting() as contents:
                return self._import(contents, record, teams, mode)
        except WouldRemoveMost:
            return replace(self.preview_sheet(record, teams, "replace"), needs_mode=True)

    def _import(
        self, contents: LibraryContents, record: MatchRecord, teams: Sequence[Team], mode: ImportMode | None
    ) -> Import:
        in_force = LibraryContents(teams=self.today(record))
        names = [(in_force.version_of(team) or contents.version_of(team) or team).name for team in teams]
        playing = names_of(tuple(in_force.teams))
        today = _today_after(playing, names, is_match_on=record.started is not None)
        self._make_editable(contents, record, [*names, *(today if today != playing else ())])
        before = replace(contents, teams=list(contents.teams))
        contents.take_in(teams, mode)
        if today != playing:
            contents.today, contents.picked_over = [contents.team(name).name for name in today], self._digest
        changes = [difference(before.version_of(team), contents.team(team.name)) for team in teams]
        return Import(changes, today)


def _today_after(playing: tuple[str, ...], imported: Sequence[str], is_match_on: bool) -> tuple[str, ...]:
    """A sheet's teams take the free places. Only a sheet of two, between matches, takes another's."""
    together = tuple(dict.fromkeys((*playing, *imported)))
    if len(imported) == 2 and not is_match_on:
        return tuple(imported)
    return together if len(together) <= 2 else playing

"""Changes to the rosters during a run. They are saved here, then handed to the owner of the match whole."""

import hashlib
import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from copy import deepcopy

import msgspec
from msgspec.structs import replace

from edge.commands import Command, StartMatch
from edge.errors import InputError
from edge.match.rosters.library import DamagedLibrary, ImportMode, Library, LibraryContents, named
from edge.match.rosters.roster import parse_colours, parse_roster, shirt_number
from edge.match.rosters.teams import Member, Team, find_team
from edge.match.today import Rosters

log = logging.getLogger(__name__)


class RosterEditor:
    """Any thread may call it. One lock spans reading and posting, so the newest rosters arrive last."""

    def __init__(self, library: Library, sheet: tuple[Team, ...], post: Callable[[object], None]) -> None:
        self._library, self._sheet, self._post = library, sheet, post
        self._digest = hashlib.sha256(msgspec.json.encode(sheet)).hexdigest()[:16]
        self._lock = threading.RLock()
        self._is_unsaved = False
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
            else:
                self._contents = self._library.read()
            self._announce()

    def _announce(self) -> None:
        if (rosters := self._rosters(self._contents)) != self.rosters:
            self.rosters = rosters
            self._post(rosters)

    @contextmanager
    def _editing(self) -> Iterator[LibraryContents]:
        """Where the library cannot be written, the change holds for this run."""
        with self._lock:
            with suppress(DamagedLibrary):
                self.refresh()
            yield (contents := deepcopy(self._contents))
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

    def _pick(self, contents: LibraryContents, names: Sequence[str]) -> None:
        contents.today, contents.picked_over = [contents.team(name).name for name in names], self._digest

    def pick(self, names: Sequence[str]) -> None:
        with self._editing() as contents:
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

    def upload(self, data: bytes, file_name: str, mode: ImportMode | None = None) -> list[str]:
        """Add a team sheet to the library; one of one or two teams is also today's. Says what it removed."""
        teams = named(parse_roster(data, file_name).teams, file_name)
        with self._editing() as contents:
            removals = contents.take_in(teams, mode)
            if len(teams) <= 2:
                names = [contents.team(team.name).name for team in teams]
                others = [team.name for team in self.rosters.picked if team.name not in names]
                self._pick(contents, [*others, *names][-2:])
        return removals

    def _amend(self, name: str, change: Callable[[Team], Team]) -> None:
        with self._editing() as contents:
            sheet = named(self._sheet, "Team")
            if not self.rosters.picked and any(team.name == name for team in sheet):
                contents.put(sheet)
                self._pick(contents, [team.name for team in sheet])
            contents.put([change(contents.team(name))])

    def set_player(self, team_name: str, number: str, name: str) -> None:
        """Give `name` this number in place of any other; an empty name frees the number."""
        if not (worn := shirt_number(number)):
            raise InputError(f"'{number}' is not a shirt number")

        def change(team: Team) -> Team:
            if (
                name
                and (wearer := team.wearer(worn))
                and wearer.name != name
                and any(m.name == name for m in team.players)
            ):
                raise InputError(f"number {worn} is {wearer.name}'s. Give them another first")
            old = next((member for member in team.players if member.name == name), Member(worn, name))
            others = [member for member in team.players if member.number != worn and member is not old]
            return replace(
                team,
                players=tuple(
                    sorted(
                        others + [replace(old, number=worn)] * bool(name),
                        key=lambda member: int(member.number),
                    )
                ),
            )

        self._amend(team_name, change)

    def set_kit(self, team_name: str, kit: str, colours: str) -> None:
        self._amend(team_name, lambda team: replace(team, kits=team.kits | {kit: parse_colours(colours)}))

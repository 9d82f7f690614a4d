"""The operator's desk: changes to rosters are saved here, then handed to the loop whole."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import msgspec
from msgspec.structs import replace

from edge.commands import Command, EndMatch, StartMatch
from edge.errors import InputError
from edge.match.rosters.library import Library, LibraryContents, named
from edge.match.rosters.roster import parse_colours, parse_roster, shirt_number
from edge.match.rosters.teams import Member, Team, find_team


@dataclass(frozen=True)
class Rosters:
    library: tuple[Team, ...] = ()
    picked: tuple[Team, ...] = ()
    """By the operator: these outrank the guide."""
    sheet: tuple[Team, ...] = ()
    """From --roster."""


class RosterEditor:
    def __init__(self, library: Library, sheet: tuple[Team, ...], post: Callable[[object], None]) -> None:
        self._library, self._sheet, self._post = library, sheet, post
        self._digest = hashlib.sha256(msgspec.json.encode(sheet)).hexdigest()[:16]
        self.rosters = self._rosters(library.read())

    def _rosters(self, shelf: LibraryContents) -> Rosters:
        today = shelf.today if shelf.picked_over == self._digest else []
        return Rosters(
            tuple(shelf.teams),
            tuple(team for name in today for team in shelf.teams if team.name == name),
            self._sheet,
        )

    def refresh(self) -> None:
        """Take in what `touchline roster` may have changed."""
        if (rosters := self._rosters(self._library.read())) != self.rosters:
            self.rosters = rosters
            self._post(rosters)

    @contextmanager
    def _editing(self) -> Iterator[LibraryContents]:
        with self._library.editing() as shelf:
            yield shelf
        self.refresh()

    def _pick(self, shelf: LibraryContents, names: Sequence[str]) -> None:
        shelf.today, shelf.picked_over = [shelf.team(name).name for name in names], self._digest

    def pick(self, names: Sequence[str]) -> None:
        with self._editing() as shelf:
            self._pick(shelf, names)

    def obey(self, command: Command) -> None:
        """Hand a command to the loop, after any change of teams that it implies."""
        if isinstance(command, StartMatch) and command.teams:
            known = [team.name for name in command.teams if (team := find_team(name, self.rosters.library))]
            if known or self.rosters.picked:
                self.pick(known)
        self._post(command)
        if isinstance(command, EndMatch) and self.rosters.picked:
            self.pick([])

    def upload(self, data: bytes, file_name: str) -> list[Team]:
        """Add a team sheet to the library; one of one or two teams is also today's."""
        teams = named(parse_roster(data, file_name), file_name)
        with self._editing() as shelf:
            shelf.put(teams)
            if len(teams) <= 2:
                names = [shelf.team(team.name).name for team in teams]
                self._pick(
                    shelf,
                    [*(team.name for team in self.rosters.picked if team.name not in names), *names][-2:],
                )
        return teams

    def _amend(self, name: str, change: Callable[[Team], Team]) -> None:
        with self._editing() as shelf:
            sheet = named(self._sheet, "Team")
            if not self.rosters.picked and any(team.name == name for team in sheet):
                shelf.put(sheet)
                self._pick(shelf, [team.name for team in sheet])
            shelf.put([change(shelf.team(name))])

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

"""The roster library: every team that the box knows, in one file in the data folder."""

import fcntl
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from edge.errors import InputError
from edge.files import write_whole
from edge.match.rosters.squad_edits import difference, with_players
from edge.match.rosters.teams import Team, find_team, plain
from edge.text import did_you_mean

FORMAT = 1
ImportMode = Literal["add", "replace"]


class DamagedLibrary(InputError):
    def __init__(self, problem: str) -> None:
        super().__init__(f"{problem}. Mend it or move it away")
        self.problem = problem


class WouldRemoveMost(InputError):
    def __init__(self, problem: str) -> None:
        super().__init__(f"{problem}. Say --add to add its players to them, or --replace")
        self.problem = problem


class LibraryContents(Struct):
    format: int = FORMAT
    teams: list[Team] = []
    today: list[str] = []
    """The teams that the operator picked."""
    picked_over: str = ""
    """A digest of the --roster in force at that time; a new team sheet outranks an old pick."""

    def team(self, name: str) -> Team:
        found = next((team for team in self.teams if team.name == name), None) or find_team(name, self.teams)
        if not found:
            hint = did_you_mean(name, [team.name for team in self.teams]) or " Import its roster first"
            raise InputError(f"the library has no team '{name}'.{hint}")
        return found

    def put(self, teams: Iterable[Team]) -> None:
        """Add or replace teams. Kits and aliases that the new version lacks are kept."""
        known = {plain(team.name): team for team in self.teams}
        for team in teams:
            old = known.get(plain(team.name), team)
            known[plain(team.name)] = replace(
                team,
                name=old.name,
                kits=old.kits | team.kits,
                aliases=tuple(dict.fromkeys(old.aliases + team.aliases)),
            )
        self.teams = sorted(known.values(), key=lambda team: plain(team.name))

    def version_of(self, team: Team) -> Team | None:
        return next((known for known in self.teams if plain(known.name) == plain(team.name)), None)

    def take_in(self, teams: Iterable[Team], mode: ImportMode | None) -> list[str]:
        """Imports a sheet, and says who was removed. With no `mode`, it may not remove most of a squad."""
        removals = []
        for team in teams:
            old = self.version_of(team)
            if mode == "add":
                kept = [one for one in difference(old, team).removed if not team.wearer(one.number)]
                team = with_players(team, [*kept, *team.players])
            gone = difference(old, team).removed
            if old and mode is None and len(gone) > len(old.players) / 2:
                raise WouldRemoveMost(
                    f"this sheet would remove {len(gone)} of the {len(old.players)} players of {team.name}"
                )
            if gone:
                removals.append(f"{team.name}: removed {', '.join(f'{m.number} {m.name}' for m in gone)}")
            self.put([team])
        return removals


class Library:
    def __init__(self, data_folder: Path) -> None:
        self.path = data_folder / "rosters.json"

    def read(self) -> LibraryContents:
        try:
            contents = msgspec.json.decode(self.path.read_bytes(), type=LibraryContents)
        except (FileNotFoundError, NotADirectoryError):
            return LibraryContents()
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise DamagedLibrary(f"the roster library {self.path} is damaged ({error})") from None
        if contents.format > FORMAT:
            raise InputError(f"{self.path} was written by a newer Touchline. Upgrade this one")
        return contents

    def set_aside(self) -> str:
        """Moves a damaged library out of the way, and says how that went."""
        aside = self.path.with_name(f"damaged-{os.urandom(3).hex()}-{self.path.name}")
        try:
            self.path.rename(aside)
        except OSError:
            return "the run goes on without it"
        return f"it is kept as {aside.name}, and a new one begun"

    def save(self, contents: LibraryContents) -> None:
        with self._turn():
            self._write(contents)

    @contextmanager
    def editing(self) -> Iterator[LibraryContents]:
        """Saves the contents afterwards, unless the block raises."""
        with self._turn():
            yield (contents := self.read())
            self._write(contents)

    def _write(self, contents: LibraryContents) -> None:
        write_whole(self.path, msgspec.json.format(msgspec.json.encode(contents)))

    @contextmanager
    def _turn(self) -> Iterator[None]:
        """Other editors wait."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield


def named(teams: Iterable[Team], file_name: str) -> list[Team]:
    """A sheet with no team column takes its team's name from the file."""
    return [team if team.name else replace(team, name=Path(file_name).stem) for team in teams]

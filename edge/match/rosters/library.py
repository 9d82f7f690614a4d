"""The roster library: every team that the box knows, in one file in the data folder."""

import fcntl
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from edge.errors import InputError, nearest
from edge.files import write_whole
from edge.match.rosters.teams import Team, find_team, plain

FORMAT = 1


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
            hint = (
                f"Did you mean '{nearest(name, (team.name for team in self.teams))}'?"
                if self.teams
                else "Import its roster first"
            )
            raise InputError(f"the library has no team '{name}'. {hint}")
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


class Library:
    def __init__(self, data_folder: Path) -> None:
        self.path = data_folder / "rosters.json"

    def read(self) -> LibraryContents:
        try:
            shelf = msgspec.json.decode(self.path.read_bytes(), type=LibraryContents)
        except (FileNotFoundError, NotADirectoryError):
            return LibraryContents()
        except msgspec.DecodeError as error:
            raise InputError(
                f"the roster library {self.path} is damaged ({error}). Mend it or move it away"
            ) from None
        if shelf.format > FORMAT:
            raise InputError(f"{self.path} was written by a newer Touchline. Upgrade this one")
        return shelf

    @contextmanager
    def editing(self) -> Iterator[LibraryContents]:
        """Saves the shelf afterwards, unless the block raises. Other editors wait their turn."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            shelf = self.read()
            yield shelf
            write_whole(self.path, msgspec.json.format(msgspec.json.encode(shelf)))


def named(teams: Iterable[Team], file_name: str) -> list[Team]:
    """A sheet with no team column takes its team's name from the file."""
    return [team if team.name else replace(team, name=Path(file_name).stem) for team in teams]

"""Makes teams out of a team sheet's rows."""

import logging
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from edge.errors import InputError
from edge.files import read_limited
from edge.match.rosters.colours import parse_colours
from edge.match.rosters.columns import KEEPER, KITS, Row, Warn
from edge.match.rosters.headings import STAFF
from edge.match.rosters.sheets import read_rows
from edge.match.rosters.teams import Member, Team, plain, shirt_number

__all__ = ["LIMIT_MB", "Sheet", "load_roster", "parse_colours", "parse_roster", "shirt_number"]

log = logging.getLogger(__name__)

LIMIT_MB = 5
_MOST_WARNINGS = 30
_MOST_KITS = 2000
_MOST_GOALKEEPERS = 4
_LONGEST_NAME = 100
_ROLE = r"c|vc|gk|g|tw|capt?\.?|captain|vice[ -]captain|goalkeeper|keeper"
_ROLES = re.compile(rf"\s*[(\[]((?:{_ROLE})(?:\s*[,/&]\s*(?:{_ROLE}))*)[)\]]|\s*©", re.IGNORECASE)
_YES, _NO = {"yes", "y", "x", "true", "1", "gk", "✓"}, {"no", "n", "false", "0"}


@dataclass(frozen=True)
class Sheet:
    teams: tuple[Team, ...]
    warnings: tuple[str, ...] = ()
    """What was left out or guessed, each naming the file and the place."""


class _Player(NamedTuple):
    place: str
    name: str
    keeps_goal: bool
    colours: tuple[str, ...]


def load_roster(path: str | Path) -> tuple[Team, ...]:
    sheet = parse_roster(read_limited(Path(path), "roster", LIMIT_MB), str(path))
    for warning in sheet.warnings:
        log.warning("%s", warning)
    return sheet.teams


def parse_roster(data: bytes, name: str) -> Sheet:
    warnings: list[str] = []
    try:
        teams = _teams(read_rows(data, name, warnings.append), warnings.append)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    if len(warnings) > _MOST_WARNINGS:
        warnings[_MOST_WARNINGS:] = [f"and {len(warnings) - _MOST_WARNINGS} more warnings"]
    return Sheet(teams, tuple(f"{name}: {warning}" for warning in warnings))


def _teams(rows: list[Row], warn: Warn) -> tuple[Team, ...]:
    if not rows:
        raise InputError("it lists no players. Give each a number and a name")
    if not any(shirt_number(cells.get("number", "")) for _, cells in rows):
        raise InputError("it has no shirt numbers. Add a number column, or a number for each player")
    column = "club" if _clubs_are_teams(rows, warn) else "team"
    squads: dict[str, list[Row]] = {}
    team = ""
    for place, cells in rows:
        # A team's name is often typed once, or in a merged cell, above the rest of its players.
        team = cells.get(column) or team
        squads.setdefault(plain(team).replace(".", ""), []).append((place, cells | {"team": team}))
    kits = _KitCells(warn)
    teams = tuple(made for squad in squads.values() if (made := _team(squad, kits, warn)).players)
    if not teams:
        raise InputError("it lists no players. Give each a number and a name")
    return teams


def _clubs_are_teams(rows: list[Row], warn: Warn) -> bool:
    """A national squad lists where each player comes from: many clubs, and no number twice."""
    clubs = {cells["club"] for _, cells in rows if "club" in cells}
    if not clubs or any(cells.get("team") for _, cells in rows):
        return False
    numbers = [number for _, cells in rows if (number := shirt_number(cells.get("number", "")))]
    if len(clubs) > 3 and len(numbers) == len(set(numbers)):
        warn("the clubs are taken as where one team's players come from. If they are teams, head them Team")
        return False
    return True


class _KitCells:
    """Reads each different colour once, so that a bad one on every row is one warning."""

    def __init__(self, warn: Warn) -> None:
        self._warn = warn
        self._read: dict[str, tuple[str, ...]] = {}

    def of(self, place: str, cells: dict[str, str]) -> dict[str, tuple[str, ...]]:
        typed = {kit: cells[kit] for kit in KITS if cells.get(kit) and plain(cells[kit]) not in _YES | _NO}
        for text in typed.values():
            if text not in self._read:
                if len(self._read) == _MOST_KITS:
                    raise InputError(f"it has over {_MOST_KITS} different kits. Check its colour column")
                try:
                    self._read[text] = parse_colours(text)
                except InputError as error:
                    self._read[text] = ()
                    self._warn(f"{place}: the kit '{text[:60]}' is left out, as {error}")
        return {kit: self._read[text] for kit, text in typed.items() if self._read[text]}


def _full_name(cells: dict[str, str]) -> str:
    name, first, last = (cells.get(column, "") for column in ("name", "first", "last"))
    if last:
        return name if last in name else f"{first or name} {last}".strip()
    return name if first in name else f"{first} {name}".strip()


def _players(rows: list[Row], kits: _KitCells, warn: Warn) -> dict[str, _Player]:
    players: dict[str, _Player] = {}
    for place, cells in rows:
        typed, position = cells.get("number", ""), plain(cells.get("position", ""))
        number, roles = shirt_number(typed), " ".join(_ROLES.findall(_full_name(cells)))
        name = _ROLES.sub("", _full_name(cells))
        if "doubt" in cells:
            warn(f"{place}: {cells['doubt']}")
        if not name or (not number and STAFF.fullmatch(position)):
            continue
        if not number or len(name) > _LONGEST_NAME or STAFF.fullmatch(position):
            warn(f"{place}: {name[:60]} is left out, as {_fault(typed, name)}")
            continue
        if number in players and plain(players[number].name) != plain(name):
            raise InputError(
                f"{place}: number {number} is already {players[number].name}'s ({players[number].place}). "
                "Change one of them, or name each team above its players"
            )
        if "\ufffd" in name:
            warn(f"{place}: a letter of {name} was lost when the file was saved. Type it again")
        is_marked = any(map(KEEPER.fullmatch, [position, *re.findall(r"\w+", plain(roles))]))
        keeps_goal = is_marked or plain(cells.get("goalkeeper", "")) in _YES
        players.setdefault(number, _Player(place, name, keeps_goal, kits.of(place, cells).get("home", ())))
    return players


def _fault(typed_number: str, name: str) -> str:
    if not typed_number.strip("-–"):
        return "there is no number"
    if not shirt_number(typed_number):
        return f"'{typed_number[:20]}' is not a shirt number"
    return f"the name has over {_LONGEST_NAME} letters" if len(name) > _LONGEST_NAME else "staff do not play"


def _team(rows: list[Row], kit_cells: _KitCells, warn: Warn) -> Team:
    kits: dict[str, tuple[str, ...]] = {}
    for place, cells in rows:
        kits = kit_cells.of(place, cells) | kits
    players = _players(rows, kit_cells, warn)
    # Where colours go row by row, the commonest is the kit and the odd one out is the goalkeeper's.
    worn = Counter(player.colours for player in reversed(players.values()) if player.colours)
    if worn:
        kits["home"] = worn.most_common(1)[0][0]
    if odd := tuple(colour for colours in worn if colours != kits["home"] for colour in colours):
        kits.setdefault("goalkeeper", odd)
    if worn.total() - worn[kits.get("home", ())] > _MOST_GOALKEEPERS:
        warn(f"{rows[0][0]}: other colours are taken for goalkeepers'. For two teams, add a Team column")
    members = tuple(
        Member(number, player.name, player.keeps_goal or player.colours not in ((), kits.get("home")))
        for number, player in players.items()
    )
    aliases = dict.fromkeys(
        alias.strip()
        for _, cells in rows
        for alias in re.split(r"[/;,]", cells.get("aliases", ""))
        if alias.strip()
    )
    return Team(rows[0][1]["team"], members, kits, tuple(aliases))

"""Makes teams out of a team sheet's rows."""

import logging
import re
from collections import Counter
from pathlib import Path

from edge.errors import InputError, nearest
from edge.files import read_limited
from edge.match.rosters.sheets import Row, read_rows
from edge.match.rosters.teams import Member, Team, plain

log = logging.getLogger(__name__)

LIMIT_MB = 5
_NUMBER = re.compile(r"(?:#|no\.?|')?\s*([0-9]{1,3})(?:[.,]0+)?\.?", re.IGNORECASE)
_KEEPER = re.compile(r"gk|g|tw|goal ?keeper|keeper|goalie|gardien|torwart|portero")
# Kit colours that CSS lacks, or names differently from the terraces.
_KIT_COLOURS = {
    "claret": "#7a1735", "burgundy": "#800020", "amber": "#ffbf00", "navyblue": "#14204a", "navy": "#14204a",
    "cream": "#f5f0d8", "scarlet": "#e01a1a", "tangerine": "#f28500", "blue": "#1c3fb8", "red": "#d01020",
}  # fmt: skip


def shirt_number(text: str) -> str | None:
    """`#4`, `04` and `4,0` are all 4, but `00` is not 0."""
    found = _NUMBER.fullmatch(plain(text).strip())
    return found and ("00" if found[1] == "00" else str(int(found[1])))


def parse_colours(text: str) -> tuple[str, ...]:
    """Hex or names, several for stripes: `#c00`, `sky blue`, `red/white`, `black and white hoops`."""
    import webcolors

    colours = []
    for part in re.split(
        r"[/,;&+]|\band\b|\s(?=#)", re.sub(r"\b(stripe[sd]?|hoop(s|ed)?)\b", "", text.lower())
    ):
        if not (word := re.sub(r"[\s_-]", "", part)):
            continue
        if re.fullmatch(r"(#|0x)?[0-9a-f]{6}|#[0-9a-f]{3}", word):
            colours.append(webcolors.normalize_hex("#" + word.removeprefix("#").removeprefix("0x")))
        elif word in (names := [*_KIT_COLOURS, *webcolors.names()]):
            colours.append(_KIT_COLOURS.get(word) or webcolors.name_to_hex(word))
        else:
            raise InputError(
                f"'{part.strip()}' is not a colour. "
                f"Did you mean '{nearest(word, names)}', or a code like #c8102e?"
            )
    return tuple(colours)


def load_roster(path: str | Path) -> tuple[Team, ...]:
    return parse_roster(read_limited(Path(path), "roster", LIMIT_MB), str(path))


def parse_roster(data: bytes, name: str) -> tuple[Team, ...]:
    rows = read_rows(data, name)
    if not rows:
        raise InputError(f"{name} lists no players. Give each a number and a name")
    if not any(cells.get("number") for _, cells in rows):
        raise InputError(f"{name} has no shirt numbers. Add a number column, or a number for each player")
    squads: dict[str, list[Row]] = {}
    team = ""
    for place, cells in rows:
        # A team's name is often typed once, or in a merged cell, above the rest of its players.
        team = cells.get("team") or team
        squads.setdefault(plain(team).replace(".", ""), []).append((place, cells | {"team": team}))
    teams = (_team(squad, name) for squad in squads.values())
    return tuple(made for made in teams if made.players)


def _team(rows: list[Row], file: str) -> Team:
    players: dict[str, tuple[str, str, bool, tuple[str, ...]]] = {}
    kits: dict[str, tuple[str, ...]] = {}
    for place, cells in rows:
        typed = cells.get("number", "")
        name = cells.get("name", "")
        if "last" in cells:
            name = name if cells["last"] in name else f"{cells.get('first') or name} {cells['last']}".strip()
        elif cells.get("first", "") not in name:
            name = f"{cells['first']} {name}"
        try:
            colours = {
                kit: parse_colours(cells[kit]) for kit in ("home", "away", "goalkeeper") if cells.get(kit)
            }
        except InputError as error:
            raise InputError(f"{file}, {place}: {error}") from None
        kits = colours | kits
        number = shirt_number(typed)
        if not name and not number:
            continue
        if not typed.strip("-–"):
            log.warning("%s, %s: %s has no number and is left out", file, place, name)
        elif not number or not name or len(name) > 100:
            problem = (
                f"'{typed}' is not a shirt number"
                if not number
                else f"number {number} needs a name of up to 100 letters"
            )
            raise InputError(f"{file}, {place}: {problem}. Correct it")
        elif number in players and players[number][1] != name:
            raise InputError(
                f"{file}, {place}: number {number} is already {players[number][1]}'s "
                f"({players[number][0]}). Change one of them"
            )
        else:
            players[number] = (
                place,
                name,
                bool(_KEEPER.fullmatch(plain(cells.get("position", "")))),
                colours.get("home", ()),
            )
    # Where colours go row by row, the commonest is the kit and the odd one out is the goalkeeper's.
    worn = Counter(colours for *_, colours in reversed(players.values()) if colours)
    if worn:
        kits["home"] = worn.most_common(1)[0][0]
    if odd := tuple(colour for colours in worn if colours != kits["home"] for colour in colours):
        kits.setdefault("goalkeeper", odd)
    members = tuple(
        Member(number, name, keeps_goal or colours not in ((), kits.get("home")))
        for number, (_, name, keeps_goal, colours) in players.items()
    )
    aliases = dict.fromkeys(
        alias.strip()
        for _, cells in rows
        for alias in re.split(r"[/;,]", cells.get("aliases", ""))
        if alias.strip()
    )
    return Team(rows[0][1]["team"], members, kits, tuple(aliases))

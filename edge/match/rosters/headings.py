"""Tells what a line of a team sheet that is not a player says: a team, a section, a kit or nothing."""

import re
from dataclasses import dataclass
from typing import Literal

from edge.match.rosters.colours import colours_in
from edge.match.rosters.columns import KEEPER, KITS, KNOWN, NAMES_OF, header_key
from edge.match.rosters.teams import plain

STAFF = re.compile(
    r"(?:(?:head|assistant|asst\.?|team|club|match|bench|coaching|technical|backroom|medical|goalkeeping"
    r"|gk) )*"
    r"(?:staff|coach(?:es)?|managers?|management|officials?|physio\w*|doctor|trainers?|ref(?:erees?)?|umpires?"
    r"|assistants?|betreuer|schiedsrichter|entraineurs?|entrenador|cuerpo tecnico|allenatore)"
)
_SECTION = re.compile(
    r"\b(?:sub(?:stitute)?s?(?: not used| used)?|bench|replacements|finishers|interchange|starters"
    r"|starting(?: (?:xi|xv|11|15|five|5|line[ -]?up|players|team))?|players|goalkeepers|keepers|goalies"
    r"|defen[cs]e|defenders|midfield(?:ers)?|attack(?:ers)?|forwards|strikers|backs|guards"
    r"|ersatz\w*|auswechsel\w+|startelf|remplacants|titulaires|suplentes|titulares|panchina|wissels)$"
)
# These name a section when alone, and are part of a team's name otherwise.
_SECTION_ALONE = re.compile(r"reserves?|xi|xv|goalkeeper|gk|def|mid|fwd")
_DETAIL = re.compile(
    r"(?:date|time|venue|ground|pitch|competition|league|formation|captain|season|notes?|opponents?|opposition)"
    r"(?: \d.*)?|(?:kick[ -]?off|ko|meet|signed|signature|total|page|source|updated|printed|exported"
    r"|generated|vs?|sep)\b.*"
)
_ABSENT = re.compile(r"unavailable|injured|injuries|absent|suspended|not (?:playing|available|selected)|out")
_WHEN = re.compile(
    r"\d[:/.-]\d|\d ?[ap]m\b|\b20\d\d\b|\b(?:mon|tues|wednes|thurs|fri|satur|sun)day\b(?<!\w wednesday)"
    r"|\b(?:today|tomorrow|tonight|hi|hello|thanks|please|here|good luck|see you)\b"
)
_TEAM_LABEL = re.compile(r"(?:(?:home|away|visiting) )?(?:team|club|side)(?: name| [ab12])?")
SIDE = re.compile(r"(?:home|away|visitors?|visiting|guests?|heim|gast|local|visitante)(?: team| side)?")
_DECORATION = re.compile(
    r"(?:^|\s+)(?:team ?sheets?|team news|line[ -]?ups?|squad(?: list)?|rosters?|starting|xi|xv)(?=\s|$)",
    re.IGNORECASE,
)
_VERSUS = re.compile(r"\s(?:vs?\.?|versus|gegen|contre)\s", re.IGNORECASE)


@dataclass(frozen=True)
class Heading:
    kind: Literal["team", "title", "fixture", "section", "staff", "kit", "remark"]
    """A `title` may be a team's name, and a `team` says that it is. `staff` heads anyone not playing."""
    names: tuple[str, ...] = ()
    cells: tuple[tuple[str, str], ...] = ()
    """What it gives to the players below: a kit, or a position."""


def _trimmed(text: str) -> str:
    """Without the emoji, asterisks and colons around it."""
    return re.sub(r"^[^\w#(]+|[^\w).]+$", "", text)


def read_heading(text: str) -> Heading:
    text = _trimmed(text[:200])
    label, _, value = (_trimmed(part) for part in text.partition(":"))
    words = re.sub(r"\s*\(.*\)", "", plain(label))
    kit = next((kit for kit in KITS if header_key(label) in NAMES_OF[kit]), None)
    # "Home: Reds" names a team, and "Home: red" a kit.
    if value and kit and (not SIDE.fullmatch(words) or colours_in(value)):
        return Heading("kit", cells=((kit, value),))
    if value and (_TEAM_LABEL.fullmatch(words) or SIDE.fullmatch(words)):
        return _title(value, "team")
    if _ABSENT.fullmatch(words) or all(STAFF.fullmatch(part) for part in re.split(r" (?:and|&|/) ", words)):
        return Heading("remark" if value else "staff")
    if _SECTION_ALONE.fullmatch(words) or (not value and _SECTION.search(words)):
        team = _trimmed(" ".join(label.split()[: len(_SECTION.sub("", words).split())]))
        position = (("position", "GK"),) if KEEPER.fullmatch(words) else ()
        return Heading("section", (team,) if team and not _SECTION_ALONE.fullmatch(words) else (), position)
    if fixture := next((part for part in re.split(r"[:,(|]| [-–] ", text) if _VERSUS.search(part)), None):
        return Heading("fixture", tuple(_undecorated(side) for side in _VERSUS.split(fixture, maxsplit=1)))
    if _DETAIL.fullmatch(words) or STAFF.fullmatch(words.partition(" ")[0]):
        return Heading("remark")
    return _title(text, "title")


def _undecorated(text: str) -> str:
    return _trimmed(_DECORATION.sub("", text))


def _title(text: str, kind: Literal["team", "title"]) -> Heading:
    """`Reds`, `Reds line-up (4-4-2)`, `Reds (red and white)` or `Reds - red`."""
    name, *notes = (_trimmed(part) for part in re.split(r"[():]|\s[-–—]\s|\sin\s", text))
    if SIDE.fullmatch(plain(name)) and notes and notes[0] and not colours_in(notes[0]):
        name, kind = notes.pop(0), "team"
    elif not _undecorated(name) and notes:
        name = notes.pop(0)
    kit = next((note for note in notes if colours_in(note)), None)
    name = _undecorated(name)
    if kit and name:
        return Heading("team", (name,), (("home", kit),))
    is_header = all(header_key(word) in KNOWN for word in name.split()) and not SIDE.fullmatch(plain(name))
    is_prose = len(name.split()) > 6 or _WHEN.search(plain(name))
    if not any(map(str.isalpha, name)) or (kind == "title" and (is_header or is_prose)):
        return Heading("remark")
    return Heading(kind, (name,))

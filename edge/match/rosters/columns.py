"""What the columns of a team sheet are called, and the rows that every kind of sheet is read into."""

import re
from collections.abc import Callable, Sequence

from edge.match.rosters.teams import plain

Row = tuple[str, dict[str, str]]
"""Where a row is, for messages, and its cells by our name for their column."""
Warn = Callable[[str], None]

KITS = ("home", "away", "goalkeeper")
KEEPER = re.compile(
    r"gk|g|tw|goal ?(?:keeper|tender)s?|keepers?|goalies?|gardiens?|torwart|tor|porteros?|por"
)
# Marks of direction and width, and a terminal's codes, come along with text that is copied.
_UNSEEN = re.compile(
    r"\x1b\[[\d;]*m"
    r"|[\0-\x08\x0e-\x1b\x7f\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff\ud800-\udfff]"
)
# In order of preference, where a sheet has several.
_HEADERS = {
    "number": "shirtnumber jerseynumber squadnumber kitnumber playernumber uniformnumber shirtno jerseyno "
    "squadno kitno playerno shirtnum jerseynum strnumber number no nr num numero nummer ruckennummer "
    "trikotnummer trikotnr rugnummer dorsal camisa maglia maillot номер 号码 背番号 # n jersey shirt",
    "name": "playernickname displayname name playername playersname player players fullname strplayer names "
    "nom nombre nome naam spieler spielername speler joueur jugador jogador giocatore "
    "игрок имя 姓名 球员 選手",
    "first": "firstname first givenname forename vorname prenom voornaam",
    "last": "lastname last surname familyname nachname apellido apellidos cognome achternaam фамилия",
    "team": "team teamname strteam side squad equipe equipo squadra mannschaft команда 球队",
    "club": "club clubname verein",
    "home": "shirtcolour kitcolour jerseycolour teamcolour colour colours kitcolours teamcolours homecolour "
    "homecolours homekit home kit shirthex hex farbe trikotfarbe couleur colore cor kleur shirt",
    "away": "awaycolour awaycolours awaykit away",
    "goalkeeper": "goalkeepercolour goalkeeperkit gkcolour gkkit keepercolour keeperkit goalkeeper gk keeper",
    "position": "position pos strposition role posicion poste",
    "aliases": "aliases alias",
}
NAMES_OF = {column: names.split() for column, names in _HEADERS.items()}
KNOWN = frozenset(name for names in NAMES_OF.values() for name in names)


def header_key(header: object) -> str:
    """`Shirt #`, `shirt_number` and `SHIRT NUMBER*` are one header."""
    text = re.sub(r"(?<=\S)\s*\(.*\)", "", plain(str(header)[:100])).strip()
    if text == "#":
        return text
    return re.sub(r"[\W_]", "", text.replace("#", "number")).replace("color", "colour")


def find_columns(keys: Sequence[str]) -> dict[str, int]:
    """Where each column that we know is, among headers as `header_key` gives them."""
    found: dict[str, int] = {}
    for column, names in NAMES_OF.items():
        places = (keys.index(name) for name in names if name in keys)
        if (place := next((place for place in places if place not in found.values()), None)) is not None:
            found[column] = place
    return found


def cell_text(cell: object) -> str:
    if isinstance(cell, list):
        return "/".join(item for item in cell if isinstance(item, str))
    if cell is None or isinstance(cell, dict):
        return ""
    return " ".join(_UNSEEN.sub("", str(cell)).split())

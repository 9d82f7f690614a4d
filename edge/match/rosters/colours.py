"""Kit colours, from the words and codes that people use for them."""

import re
from functools import cache

from edge.errors import InputError
from edge.match.rosters.teams import plain
from edge.text import did_you_mean

# Shades that CSS lacks, or names differently from the terraces, by the colour that may follow: `royal blue`.
_SHADES = {
    "blue": {
        "blue": "#1c3fb8", "navy": "#14204a", "sky": "#87ceeb", "royal": "#4169e1", "cobalt": "#0047ab",
        "petrol": "#1b5565", "baby": "#a7d3f0", "electric": "#1560f0", "azure": "#1f7fe0", "teal": "#008080",
        "aqua": "#00ffff", "turquoise": "#40e0d0", "ice": "#cfe8f5",
    },
    "red": {
        "red": "#d01020", "claret": "#7a1735", "burgundy": "#800020", "scarlet": "#e01a1a", "wine": "#722f37",
        "cherry": "#c01535", "cardinal": "#b01c35", "ruby": "#b0153a", "garnet": "#7f1730",
        "crimson": "#dc143c",
    },
    "green": {
        "bottle": "#0b4d30", "emerald": "#10975a", "forest": "#228b22", "mint": "#a5eec5", "jade": "#00a86b",
        "kelly": "#2fa040", "myrtle": "#21421e", "olive": "#808000", "racing": "#004225", "sage": "#9caf88",
    },
    "yellow": {"amber": "#ffbf00", "lemon": "#fff34f", "mustard": "#d9a81c", "canary": "#ffef00"},
    "orange": {"tangerine": "#f28500", "peach": "#ffc9a3", "apricot": "#fbb070", "rust": "#b7410e"},
    "purple": {"lilac": "#c8a2c8", "mauve": "#b784a7", "aubergine": "#472c4c"},
    "pink": {"cerise": "#de3163", "rose": "#f5a0b8", "salmon": "#fa8072"},
    "grey": {"charcoal": "#36393f", "anthracite": "#33363a", "graphite": "#45474b", "slate": "#708090"},
    "white": {"cream": "#f5f0d8", "ecru": "#e5dcc3", "off": "#f4f1e8"},
    "gold": {"old": "#d0a030"},
    "brown": {"bronze": "#b0722f", "copper": "#b87333", "sand": "#d9c398"},
}  # fmt: skip
_BRIGHT = {"green": "#39ff14", "yellow": "#e4ff1a", "orange": "#ff6a13", "pink": "#ff2e9a"}
# German, French, Spanish, Portuguese, Italian and Dutch, as the column headers are.
_TRANSLATIONS = {
    "red": "rot rouge rojo roja vermelho rosso rood",
    "blue": "blau bleu azul blu blauw",
    "white": "weiss blanc blanco blanca branco bianco wit",
    "black": "schwarz noir negro negra preto nero zwart",
    "green": "grun gruen vert verde groen",
    "yellow": "gelb jaune amarillo amarelo giallo geel",
    "orange": "naranja laranja arancione oranje",
    "purple": "lila morado roxo viola paars",
    "pink": "rosa roze",
    "grey": "gray grau gris cinza grigio grijs",
    "sky": "celeste ciel hellblau himmelblau",
    "navy": "marine marino dunkelblau",
    "burgundy": "bordeaux granate weinrot",
    "gold": "golden dorado",
}
_ENGLISH = {word: english for english, words in _TRANSLATIONS.items() for word in words.split()}
_PATTERNS = (
    r"stripe[sd]?|hoop(?:s|ed)?|halves|halved|quarter(?:s|ed)|che(?:ck|quer|cker)(?:s|ed)?|sash|bands?"
)
_FILLERS = re.compile(rf"\b(?:{_PATTERNS}|all|plain|in|an?|shirts?|tops?|jerseys?|kits?|strip|bibs)\b")
# The cloth around a number decides its team, so the colours of these do not count.
_ELSEWHERE = re.compile(r"\b(?:sleeves?|shorts|socks|trim|collars?|cuffs|piping|numbers?|lettering|pants)\b")
_GLOWING = re.compile(r"\b(?:neon|fluo\w*|fluro|luminous|hi(?:gh)?[ -]?vi[sz]\w*|day-?glo)\b")
_CODE = re.compile(r"(?:#|0x)?([0-9a-f]{6})|#([0-9a-f]{3})")
_RGB = re.compile(r"rgb\s*\(\s*(\d{1,3})[\s,]+(\d{1,3})[\s,]+(\d{1,3})\s*\)")
_LIGHTER, _DARKER = ("light", "pale", "pastel"), ("dark", "deep")


@cache
def _names() -> dict[str, str]:
    import webcolors

    names = {name: webcolors.name_to_hex(name) for name in webcolors.names()}
    for colour, shades in _SHADES.items():
        names |= shades | {shade + colour: code for shade, code in shades.items()}
    del names["old"], names["off"], names["racing"]
    return names | {f"neon{colour}": code for colour, code in _BRIGHT.items()} | {"neon": _BRIGHT["yellow"]}


def _mixed(code: str, level: int) -> str:
    """Two fifths of the way to a grey level."""
    return "#" + bytes(round(0.6 * part + 0.4 * level) for part in bytes.fromhex(code[1:])).hex()


def _colours(words: list[str], names: dict[str, str]) -> list[str]:
    if not words:
        return []
    if code := _CODE.fullmatch(words[0]):
        return ["#" + (code[1] or "".join(2 * digit for digit in code[2])), *_colours(words[1:], names)]
    for size in (3, 2, 1):
        if (name := "".join(words[:size])) in names:
            return [names[name], *_colours(words[size:], names)]
    first, hint = words[0], did_you_mean(words[0], names)
    # Before a colour, any word but a misspelt colour is taken for a shade of it: Lincoln green, bright red.
    if len(words) == 1 or (hint and len(first) < 5 and first not in _LIGHTER + _DARKER):
        raise InputError(f"'{first}' is not a colour.{hint or ' Use a plain word, or a code like #c8102e'}")
    shade, *rest = _colours(words[1:], names)
    if first in _LIGHTER + _DARKER:
        shade = _mixed(shade, 255 if first in _LIGHTER else 0)
    return [shade, *rest]


def parse_colours(text: str) -> tuple[str, ...]:
    """Codes or names, several for stripes: `#c00`, `sky blue`, `red/white`, `black and white hoops`."""
    typed = _RGB.sub(
        lambda rgb: "#" + bytes(min(int(part), 255) for part in rgb.groups()).hex(), plain(text[:200])
    )
    names, shirt, others = _names(), list[str](), list[str]()
    for phrase in re.split(r"[,;(]|\bwith\b|\bw/", _GLOWING.sub("neon", typed)):
        parts = re.split(r"[/&+]|\b(?:and|und|et|y|e|en)\b", phrase)
        for part in parts:
            words = re.findall(r"#?[^\W_]+", _FILLERS.sub(" ", _ELSEWHERE.sub(" ", part)))
            found = _colours([_ENGLISH.get(word, word) for word in words], names)
            (others if _ELSEWHERE.search(part) else shirt).extend(found)
    # "Red shirts white shorts" has no mark between the two.
    return tuple(dict.fromkeys(shirt or others[:1]))


def colours_in(text: str) -> tuple[str, ...]:
    """The colours, if `text` is nothing else."""
    try:
        return parse_colours(text)
    except InputError:
        return ()

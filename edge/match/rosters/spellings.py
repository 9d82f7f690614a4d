"""How well one spelling of a team's name fits another, from 0 to 1. Both come without accents or capitals."""

import re
from collections.abc import Sequence

CLUB_WORDS = {
    "fc", "afc", "cf", "sc", "ac", "fk", "sk", "rfc", "cd", "sv", "ssc", "as", "hc", "bc", "vfb", "vfl",
    "club",
}  # fmt: skip
# Many clubs have one of these, so alone it names none.
COMMON_WORDS = {
    "united", "city", "town", "county", "rovers", "rangers", "wanderers", "athletic", "albion", "real",
    "sporting", "racing", "dynamo", "olympique", "borussia", "deportivo", "saint", "state",
}  # fmt: skip
_JOINING_WORDS = {"the", "de", "of", "and"}
# A name that has one of these is another team than the same name without it.
_DISTINGUISHING = re.compile(
    r"(north|south|east|west)(ern)?|new|central|equatorial|state|tech|inter|atletico"
)
# Words that tell two sides of one club apart.
_SIDES = re.compile(r"women|b|ii|iii|u\d\d|reserves|youth|academy|\d|\d(st|nd|rd|th)")
_FOUNDING_YEAR = re.compile(r"\d\d|1[89]\d\d")
# Short forms and translations that no rule gives.
_SAME_AS = {
    "utd": "united", "st": "saint", "&": "and", "w": "women", "womens": "women", "ladies": "women",
    "spurs": "tottenham hotspur", "wolves": "wolverhampton wanderers", "boro": "borough",
    "barca": "barcelona", "juve": "juventus", "internazionale": "inter", "atleti": "atletico madrid",
    "gladbach": "monchengladbach", "mgladbach": "monchengladbach", "munich": "munchen", "cologne": "koln",
    "milano": "milan", "sixers": "76ers", "niners": "49ers", "cavs": "cavaliers", "mavs": "mavericks",
    "usa": "united states",
}  # fmt: skip
_MOST_WORDS = 10


def _all_words(name: str) -> list[str]:
    bare = re.sub(r"[.'’]", "", re.sub(r"^1\.\s*(?=[a-z])", "", name)).removesuffix("队")
    words = re.findall(r"\w+|&", re.sub(r"\bunder[ -]?(\d\d)s?\b", r"u\1", bare))
    spelled_out = " ".join(_SAME_AS.get(word, word) for word in words).split()
    return [word for word in dict.fromkeys(spelled_out) if word not in _JOINING_WORDS][:_MOST_WORDS] or words


def _words(name: str) -> list[str]:
    words = _all_words(name)
    return [word for word in words if word not in CLUB_WORDS] or words


def _abbreviates(short: str, word: str) -> bool:
    """As `sheff` and `nottm` do. So does Niger for Nigeria, so one word alone is never enough."""
    letters = iter(word)
    contracted = (
        len(short) > 3 and short[0] + short[-1] == word[0] + word[-1] and all(c in letters for c in short)
    )
    return contracted or (len(short) > 2 and word.startswith(short))


def _word_for_word(short: Sequence[str], full: Sequence[str]) -> bool:
    """Whether each of `short` stands for one of `full`, or is the initials of several, and none is left."""
    if not short or not full:
        return not short and not full
    head = short[0]
    if (head == full[0] or _abbreviates(head, full[0])) and _word_for_word(short[1:], full[1:]):
        return True
    initials = "".join(word[0] for word in full[: len(head)])
    return head == initials and _word_for_word(short[1:], full[len(head) :])


def _shortens(short: list[str], full: list[str]) -> float:
    if len(short) == 1:
        if len(short[0]) > 2 and short[0] == "".join(word[0] for word in full):
            return 0.9
    elif _word_for_word(short, full):
        return 0.9
    if COMMON_WORDS.issuperset(short):
        return 0
    for cut in range(1, len(full)):
        for kept, dropped in ((full[:cut], full[cut:]), (full[cut:], full[:cut])):
            same = kept == short or (len(short) > 1 and _word_for_word(short, kept))
            if same and not any(map(_DISTINGUISHING.fullmatch, dropped)):
                return 0.8
    return 0


def _misspells(first: list[str], second: list[str]) -> bool:
    """Word by word, so that a shared town does not make City into United. Austria is too short."""
    if len(first) != len(second) or min(len("".join(first)), len("".join(second))) < 8:
        return False
    from rapidfuzz.distance import OSA

    return all(OSA.normalized_distance(a, b) < 0.17 for a, b in zip(first, second, strict=True))


def name_fit(first: str, second: str) -> float:
    one, other = _words(first), _words(second)
    if not one or not other or set(filter(_SIDES.fullmatch, one)) != set(filter(_SIDES.fullmatch, other)):
        return 0
    if "".join(one) == "".join(other):
        return 1
    years = [set(filter(_FOUNDING_YEAR.fullmatch, words)) for words in (one, other)]
    if all(years) and years[0] != years[1]:
        return 0
    one, other = ([word for word in words if not _SIDES.fullmatch(word)] for words in (one, other))
    fits = [0.9] if _misspells(one, other) else [0.0]
    for short, full, short_name, full_name in ((one, other, first, second), (other, one, second, first)):
        # "Paris FC" and "AC Milan" are whole names, and not short for another club of that town.
        if CLUB_WORDS.intersection(_all_words(short_name)) <= set(_all_words(full_name)):
            fits.append(_shortens(short, full))
    return max(fits)


def _piece_fits(piece: str, word: str) -> bool:
    """A word's first letters, or its first letter and later consonants: `vil` or `vl` for Villa."""
    letters = iter(word[1:])
    consonants = piece[0] == word[0] and all(c not in "aeiou" and c in letters for c in piece[1:])
    return word.startswith(piece) or consonants


def _spans(label: str, words: Sequence[str]) -> bool:
    """Whether the label is a piece of every word in turn."""
    if not label or not words:
        return not label and not words
    return any(
        _piece_fits(label[:size], words[0]) and _spans(label[size:], words[1:])
        for size in range(1, len(label) + 1)
    )


def label_fit(label: str, name: str) -> float:
    if fit := name_fit(label, name):
        return fit
    letters, words = re.sub(r"[\W_]", "", label), _words(name)
    if not words or not 2 <= len(letters) <= 12:
        return 0
    every_word = _all_words(name)
    for spelling in (words, every_word, [*words, "f", "c"]):
        if len(spelling) > 1 and letters == "".join(word[0] for word in spelling):
            return 0.8
    if len(letters) < 3:
        return 0
    # Equal marks, so that MUN stays unsure between Manchester United and Munster.
    if words[0].startswith(letters) or (len(words) > 1 and _spans(letters, words)):
        return 0.8
    if len(every_word) > 1 and _spans(letters, every_word):
        return 0.7
    later = (word for word in words[1:] if word not in COMMON_WORDS)
    return 0.6 if _spans(letters, words[:1]) or any(word.startswith(letters) for word in later) else 0

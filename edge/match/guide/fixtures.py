"""Tells a match from any other programme, and finds its two teams."""

import re
from collections.abc import Iterable, Iterator, Sequence

from edge.match.guide.xmltv import Listing
from edge.match.rosters.spellings import CLUB_WORDS, COMMON_WORDS
from edge.match.rosters.teams import Team, find_team, plain

_SPORT = re.compile(
    r"sport(?!ing)|deporte|foo?tb[ao]l|futebol|fussball|voetbal|calcio|soccer|rugby|basket|baloncesto"
    r"|hockey|handball|volley|baseball|cricket"
    r"|\b(league|ligue|\w*liga|serie a|cup|coupe|copa|coppa|pokal|n[bfh][al]|ml[bs]|uefa|fifa)\b"
    r"|футбол|спорт|[赛杯球盾]|축구|サッカー"
)
_TALK = re.compile(
    r"\b(highlights?|magazine?|magazin|preview|review|pre-?(game|match)|post-?(game|match)|build-?up|countdown"
    r"|news|journal|resume|resumen|zusammenfassung|analysis|documentar\w+|documentaire"
    r"|talk|studio|show|avant-match|apres-match)\b|集锦|新闻|前瞻"
)
_FICTION = re.compile(
    r"movie|film|serie|drama|comed|animat|anime|feuilleton|kids|child|reality|jeu|game show|law"
)
_VERSUS = re.compile(
    r"\s(?:vs?\.?|v/s|versus|contre|gegen|contra|contro|tegen|против)\s|(?<=[^\x00-\u2e7f])(?:vs|对阵|対)",
    re.IGNORECASE,
)
_HOSTS = re.compile(r"\s(?:at|@|x|×|/|hosts?|takes? on|faces?|reçoit|affronte)\s")
_DASH = re.compile(r"\s[-–—]\s|[–—]|(?<=[^\x00-\u2e7f])-(?=[^\x00-\u2e7f])")
_LAST_RESORTS = (re.compile(r"\s?:\s?"), re.compile(r"(?<=\w)[-/](?=\w)"))
_CLAUSE = re.compile(r"[,;|(（)）\[\]!?]|:\s|：|(?<=\w{3})\.(?:\s|$)|\s[-–—]\s")
# Whole words. A team's name may hold a sport, as Valencia Basket does, but no competition or stage.
_SPORT_WORD = re.compile(
    r"sports?|deportes?|foo?tb[ao]ll?|futebol|fussball|voetbal|calcio|soccer|rugby|basket(-?ball)?|baloncesto"
    r"|hockey|handball|volley(-?ball)?|baseball|cricket|tennis|golf|boxing|snooker|darts|cycling|athletics"
)
_OCCASION_WORD = re.compile(
    r"league|ligue|\w*liga|serie|cup|coupe|copa|coppa|pokal|n[bfh][al]|wnba|ncaa|ml[bs]|efl|uefa|fifa|friendly"
    r"|championships?|(\w+-|semi|quarter|halb|viertel|achtel)?finale?s?|play-?offs?|round|day|week|group|stage"
    r"|live|direct|part|episode|session|season|saison|journee|spieltag|jornada|tour|open|games|series|night"
    r"|today|tonight|qualif\w+|race|prix|slalom|hd"
)
# The same in Chinese, with no spaces: contest, cup, leg, round, group, Olympics, recorded, live, archive.
_OCCASION_SIGN = re.compile(r"[赛杯站轮组]|奥运|奥林匹克|录像|[直录重]播|典藏")
_VENUE_WORD = re.compile(r"stadium|arena|park|field|ground|centre|center")
_GENDER_WORD = re.compile(r"(wo)?men('?s)?|ladies|herren|damen|hommes|femmes|messieurs|dames")
_PARTICLES = {
    "de", "del", "la", "le", "of", "and", "&", "am", "an", "der", "upon", "da", "do", "di", "du", "van", "y",
}  # fmt: skip


def _name(words: Sequence[str]) -> list[str]:
    """The run of capitalised words at the start."""
    kept = []
    for word in words:
        if word.islower() and word[0].isalpha() and word not in _PARTICLES:
            break
        kept.append(word)
        if ord(word[0]) > 0x2E7F:
            break
    while kept and kept[-1] in _PARTICLES:
        kept.pop()
    return kept


def _first_side(words: list[str], opens_text: bool) -> list[str]:
    """Without what leads up to it: `Live Premier League Arsenal`, or `Football Arsenal` at the very start."""
    start = 0
    for index, word in enumerate(map(plain, words[:-1])):
        rest = {plain(later) for later in words[index + 1 :]}
        is_heading = _SPORT_WORD.fullmatch(word) and (opens_text or start) and not rest & CLUB_WORDS
        if _OCCASION_WORD.fullmatch(word) or (is_heading and not rest <= COMMON_WORDS):
            start = index + 1
    return words[start:]


def _second_side(words: list[str]) -> list[str]:
    """Without a `Live` or `HD` after it."""
    while len(words) > 1 and plain(words[-1]) in ("live", "direct", "hd", "uhd", "4k"):
        words = words[:-1]
    return words


def _known_part(words: list[str], parts: Iterable[list[str]], known: Sequence[Team]) -> list[str]:
    """The first of `parts` that is exactly a known team's name, or else `words`."""
    names = {plain(name) for team in known for name in (team.name, *team.aliases)}
    return next((part for part in parts if plain(" ".join(part)) in names), words)


def _pairs(text: str, separator: re.Pattern[str], known: Sequence[Team]) -> Iterator[tuple[str, str]]:
    for found in reversed(list(separator.finditer(text))):
        *earlier, before = _CLAUSE.split(text[: found.start()].rstrip(". "))
        after = _CLAUSE.split(text[found.end() :].lstrip())[0]
        first, second = _name(before.split()[::-1])[::-1], _second_side(_name(after.split()))
        first = _known_part(_first_side(first, opens_text=not earlier), [first], known)
        if any(_OCCASION_WORD.fullmatch(plain(word)) for word in second):
            second = _known_part(second, (second[:size] for size in range(len(second), 0, -1)), known)
        yield " ".join(first), " ".join(second)


def _could_be_team(name: str, separator: re.Pattern[str]) -> bool:
    """`v` all but says that two teams stand around it; a dash or `at` may join any two things."""
    words = plain(name).split()
    if not 1 < len(name) < 45 or not any(map(str.isalpha, name)) or _OCCASION_SIGN.search(name):
        return False
    if any(map(_OCCASION_WORD.fullmatch, words)):
        return False
    if all(_SPORT_WORD.fullmatch(word) or _GENDER_WORD.fullmatch(word) for word in words):
        return False
    if separator is _VERSUS:
        return True
    is_venue = separator is _HOSTS and _VENUE_WORD.fullmatch(words[-1])
    return not is_venue and not _SPORT_WORD.fullmatch(words[-1]) and not _GENDER_WORD.fullmatch(words[0])


def teams_in(listing: Listing, known: Sequence[Team] = ()) -> tuple[str, ...]:
    """The two teams as the guide spells them, or none."""
    kinds, heading = plain(" ".join(listing.categories)), plain(f"{listing.title} {listing.subtitle}")
    is_sport = bool(_SPORT.search(kinds) or (_SPORT.search(heading) and not _FICTION.search(kinds)))
    if _TALK.search(f"{heading} {kinds}") or (kinds and not is_sport):
        return ()
    for text in (listing.subtitle, listing.title, listing.description[:300]):
        text = re.sub(r"\s\((?:\w{3}|\w+/\w+)\)", "", text)
        in_prose = text not in (listing.title, listing.subtitle) and len(text) > 80
        for separator in (_VERSUS, _HOSTS, _DASH, *_LAST_RESORTS):
            for pair in _pairs(text, separator, known):
                both_known = all(name and find_team(name, known) for name in pair)
                plausible = is_sport or (separator is _VERSUS and text != listing.description[:300])
                doubtful = (in_prose and separator is not _VERSUS) or (
                    separator in _LAST_RESORTS and not _SPORT.search(heading)
                )
                look_like_teams = all(_could_be_team(name, separator) for name in pair)
                if pair[0] != pair[1] and (both_known or (plausible and not doubtful and look_like_teams)):
                    return pair
    return _named_in_prose(listing.description, known) if is_sport else ()


def _named_in_prose(text: str, known: Sequence[Team]) -> tuple[str, ...]:
    """With no word between them to go by, the first sentence must name exactly two known teams."""
    words, named = re.split(r"(?<=\w{3})[.!?]\s", text)[0].replace(",", " ,").split(), {}
    for start in range(len(words)):
        name = " ".join(_name(words[start:])).rstrip(".")
        if (start == 0 or not words[start - 1][0].isupper()) and (team := name and find_team(name, known)):
            named[team.name] = name
    return tuple(named.values()) if len(named) == 2 else ()

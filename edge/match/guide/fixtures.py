"""Tells a match from any other programme, and finds its two teams."""

import re
from collections.abc import Iterator, Sequence

from edge.match.guide.xmltv import Listing
from edge.match.rosters.teams import Team, find_team, plain

_SPORT = re.compile(
    r"sport|deport|foo?tb[ao]l|futebol|fussball|voetbal|calcio|soccer|rugby|basket|baloncesto"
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
_NOT_A_TEAM = re.compile(
    r"\b(\w*finale?s?|round|day|week|group|stage|live|direct|men|part|episode|session|season|saison"
    r"|journee|spieltag|jornada|tour|open|championships?|games|series|stadium|arena|park|field"
    r"|night|today|tonight|qualif\w+|race|prix|slalom)\b|[赛杯站轮组]|典藏|录像|奥运|克$"
)
_PARTICLES = {"de", "del", "la", "le", "of", "and", "&", "am", "da", "do", "di", "du", "van", "y"}


def _name(words: Sequence[str]) -> list[str]:
    """The run of capitalised words at the start."""
    kept = []
    for word in words:
        if word[0].islower() and word not in _PARTICLES:
            break
        kept.append(word)
        if ord(word[0]) > 0x2E7F:
            break
    while kept and kept[-1] in _PARTICLES:
        kept.pop()
    return kept


def _pairs(text: str, separator: re.Pattern[str]) -> Iterator[tuple[str, str]]:
    for found in reversed(list(separator.finditer(text))):
        before, after = (
            _CLAUSE.split(text[: found.start()].rstrip())[-1],
            _CLAUSE.split(text[found.end() :].lstrip())[0],
        )
        first, second = _name(before.split()[::-1])[::-1], _name(after.split())
        while (
            len(first) > 1
            and (_SPORT.search(plain(" ".join(first[:-1]))) or first[0].lower() == "live")
            and not first[0].startswith("Sporting")
        ):
            first.pop(0)
        yield " ".join(first), " ".join(second)


def _could_be_team(name: str) -> bool:
    words = plain(name)
    is_competition = _SPORT.search(words) and not words.startswith(("sport", "deportivo"))
    return (
        1 < len(name) < 45
        and not words.replace(".", "").isdigit()
        and not _NOT_A_TEAM.search(words)
        and not is_competition
        and words not in ("sport", "sports")
    )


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
            for pair in _pairs(text, separator):
                both_known = all(name and find_team(name, known) for name in pair)
                plausible = is_sport or (separator is _VERSUS and text != listing.description[:300])
                doubtful = (in_prose and separator is not _VERSUS) or (
                    separator in _LAST_RESORTS and not _SPORT.search(heading)
                )
                if pair[0] != pair[1] and (
                    both_known or (plausible and not doubtful and all(map(_could_be_team, pair)))
                ):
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

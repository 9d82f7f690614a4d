"""What drawn scoreboards say."""

import string
from random import choice, choices, randint, random

from tools.train.board_tiles import FOREIGN, chance

_PERIODS = "1st|2nd|3rd|4th|" * 2 + "1ST|2ND|3RD|4TH|OT|Q1|Q2|Q3|Q4|P1|P2|P3|"
_PERIODS += "1st HALF|2nd HALF|1T|2T|1st Qtr|4TH QTR|HT|1H|2H"
_NOTES = (
    "BONUS|FOULS|SHOTS|SOG|TIMEOUTS|POWER PLAY|LIVE|AGG|GAME|SERIES TIED|FINAL|HD|TV|SPORTS|PP|TO|FLS|"
    "FLAG|EMPTY NET|LEADS|DIRECTO|REPLAY|FIRST QTR|HALF|SETS|OVERS|RUN RATE|TARGET|KM/H|LAP|v|vs"
)
_SUFFIXES = ("FC", "SC", "CITY", "UTD", "UNITED", "ST", "& FC", "& CO", "A&M", "TOWN", "04", "96")


def name(length: int) -> str:
    if chance(0.4):
        return "".join(choices(string.ascii_uppercase, k=length))
    letters, is_vowel = "", chance(0.25)
    while len(letters) < length:
        letters += choice("AAEEIIOOUY" if is_vowel else "BBCCDDFGHHJKLLLMMNNNPQRRRSSSTTTVWXZ")
        is_vowel = chance(0.15 if is_vowel else 0.7)
    return letters


def team(is_short: bool) -> str:
    if chance(0.025):
        return "".join(choices(FOREIGN, k=3 if is_short else randint(4, 9)))
    if is_short:
        return name(choice((2, 3, 3, 3, 3, 3, 3, 3, 4)))
    kind = random()
    if kind < 0.65:
        return name(randint(4, 11))
    if kind < 0.8:
        return f"{name(randint(3, 8))} {choice(_SUFFIXES)}"
    if kind < 0.84:
        return f"{name(randint(1, 2))}{choice(('. ', '.', '-'))}{name(randint(4, 7))}"
    return f"{name(randint(2, 6))} {name(randint(3, 7))}"


def score(highest: int) -> str:
    return "0" if chance(0.15) else str(randint(0, highest))


def clock(highest_minute: int) -> str:
    minute = randint(0, highest_minute)
    if highest_minute < 30 and chance(0.08):
        return choice((f"{randint(0, 59)}.{randint(0, 9)}", f":{randint(0, 59):02}"))
    return f"{minute:0{choice((1, 2))}}:{randint(0, 59):02}"


def period() -> str:
    return choice(_PERIODS.split("|"))


def shot_clock() -> str:
    return choice(("{}", "{}", ":{:02}", "{:02}")).format(randint(0, 40))


def down() -> str:
    text = f"{choice(('1st', '2nd', '3rd', '4th'))} & {choice(('10', 'Goal', str(randint(1, 25))))}"
    return text.upper() if chance(0.6) else text


def beside_the_score() -> str:
    """An aggregate, a half or a minute."""
    aggregate = f"{randint(0, 5)}-{randint(0, 5)}"
    return choice((f"({aggregate})", f"({aggregate})", f"AGG {aggregate}", period(), f"{randint(1, 90)}'"))


def record() -> str:
    return choice(("{}-{}", "({}-{})")).format(randint(0, choice((3, 14, 50))), randint(0, choice((3, 14))))


def note() -> str:
    kind = random()
    if kind < 0.4:
        return choice(_NOTES.split("|"))
    if kind < 0.55:
        return f"{choice(_NOTES.split('|'))} {choice((record(), str(randint(0, 30))))}"
    if kind < 0.62:
        return choice(
            (f"+{randint(1, 9)}", f"{randint(3, 5)} ON {randint(3, 5)}", f"{randint(1, 400)}/{randint(0, 9)}")
        )
    words = " ".join(name(randint(2, 7)) for _ in range(randint(1, 3)))
    return words.title() if chance(0.4) else words

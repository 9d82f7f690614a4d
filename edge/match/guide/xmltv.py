"""Reads one channel's programmes from an XMLTV guide of any size."""

import gzip
import logging
import re
import time
import zlib
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta, timezone
from hashlib import sha256
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError

from edge.errors import InputError, nearest, redact
from edge.files import whole_or_not_at_all

log = logging.getLogger(__name__)

REFRESH_S = 24 * 3600
LIMIT_MB = 1024
# What the last programme is given when the guide does not say when it stops.
_USUAL_LENGTH = timedelta(hours=3)
_TIME = re.compile(r"\s*(\d{8,14})\s*(?:([+-])(\d\d):?(\d\d)|([A-Za-z]*))\s*")
_ZONE_HOURS = {
    "": 0,
    "Z": 0,
    "UTC": 0,
    "UT": 0,
    "GMT": 0,
    "BST": 1,
    "CET": 1,
    "CEST": 2,
    "EET": 2,
    "EEST": 3,
    "EST": -5,
    "EDT": -4,
    "PST": -8,
    "PDT": -7,
}


@dataclass(frozen=True)
class Listing:
    start: datetime
    stop: datetime
    title: str
    subtitle: str = ""
    description: str = ""
    categories: tuple[str, ...] = ()


@dataclass(frozen=True)
class Schedule:
    listings: tuple[Listing, ...] = ()

    def at(self, when: datetime) -> Listing | None:
        index = bisect_right(self.listings, when, key=lambda listing: listing.start) - 1
        return self.listings[index] if index >= 0 and when < self.listings[index].stop else None


def parse_when(text: str) -> datetime:
    """An ISO 8601 time; with no zone, this machine's."""
    try:
        return datetime.fromisoformat(re.sub(r"[zZ]$", "+00:00", text.strip())).astimezone()
    except (ValueError, OverflowError):
        raise InputError(f"'{text}' is not an ISO time. Write it like 2027-05-29T20:00+02:00") from None


def _xmltv_time(text: str) -> datetime | None:
    """XMLTV's YYYYMMDDhhmmss, cut short anywhere, in UTC unless a zone follows."""
    if not (found := _TIME.fullmatch(text)):
        return None
    digits, sign, hours, minutes, zone = found.groups()
    try:
        offset = (
            timedelta(hours=int(sign + hours), minutes=int(sign + minutes))
            if sign
            else timedelta(hours=_ZONE_HOURS[zone.upper()])
        )
        fields = (int(digits.ljust(14, "0")[i : i + 2]) for i in range(4, 14, 2))
        return datetime(int(digits[:4]), *fields).replace(tzinfo=timezone(offset))  # type: ignore[arg-type]
    except (ValueError, KeyError):
        return None


def _elements(path: Path) -> Iterator[Element]:
    from defusedxml import DefusedXmlException, ElementTree

    try:
        with path.open("rb") as raw:
            file = gzip.GzipFile(fileobj=raw) if raw.peek(2)[:2] == b"\x1f\x8b" else raw
            steps = ElementTree.iterparse(file, ("start", "end"))
            _, root = next(steps)
            if root.tag != "tv":
                raise InputError(f"{path} is not an XMLTV guide: it starts with <{root.tag}>, not <tv>")
            for step, element in steps:
                if step == "end" and element.tag in ("channel", "programme"):
                    yield element
                    root.clear()
                    if file.tell() > LIMIT_MB * 2**20:
                        raise InputError(
                            f"the guide {path} is over {LIMIT_MB} MB. Use one with fewer channels"
                        )
    except DefusedXmlException:
        raise InputError(
            f"the guide {path} declares XML entities, which are never expanded. Use a plain XMLTV file"
        ) from None
    except (ParseError, EOFError, OSError, zlib.error, LookupError, ValueError) as error:
        raise InputError(
            f"cannot read the guide {path}: {getattr(error, 'strerror', None) or error}. "
            "Check that it is a whole XMLTV file"
        ) from None


def read_schedule(path: Path, channel: str) -> Schedule:
    """`channel` is an id or a display name. With none, the channels are listed in a warning."""
    wanted, ids, listings = channel.casefold(), set(), []
    names: dict[str, str] = {}
    for element in _elements(path):
        name = element.get("id") or element.get("channel") or ""
        labels = [label.text or "" for label in element.iterfind("display-name")]
        names.setdefault(name, labels[0] if labels else name)
        if wanted and wanted in (label.casefold() for label in (name, *labels)):
            ids.add(name)
        if name in ids and (start := _xmltv_time(element.get("start", ""))):
            texts = (
                " ".join(element.findtext(tag, "").split())[:1000] for tag in ("title", "sub-title", "desc")
            )
            categories = tuple(category.text or "" for category in element.iterfind("category"))
            listings.append(Listing(start, _xmltv_time(element.get("stop", "")) or start, *texts, categories))  # type: ignore[arg-type,call-arg]
    if not channel:
        listed = ", ".join(
            name if name == label else f"{name} ({label})" for name, label in list(names.items())[:60]
        )
        log.warning(
            "the guide is not used until you choose a --channel: %s%s", listed, ", ..." * (len(names) > 60)
        )
    elif not ids:
        raise InputError(
            f"the guide has no channel '{channel}'. "
            f"Did you mean '{nearest(channel, [*names, *names.values(), ''])}'?"
        )
    listings.sort(key=lambda listing: listing.start)
    stops = [listing.start for listing in listings[1:]] + [
        last.start + _USUAL_LENGTH for last in listings[-1:]
    ]
    ended = (
        one if one.stop > one.start else replace(one, stop=stop)
        for one, stop in zip(listings, stops, strict=True)
    )
    return Schedule(tuple(ended))


def local_copy(source: str, data_folder: Path) -> Path:
    """The guide as a file. A URL is fetched daily; the last good copy serves while that fails."""
    if not source.startswith(("http://", "https://")):
        return Path(source)
    from edge.match.fetch import fetch

    copy = data_folder / "guides" / f"{sha256(source.encode()).hexdigest()[:16]}.xml"
    if copy.exists() and 0 <= time.time() - copy.stat().st_mtime < REFRESH_S:
        return copy
    try:
        with whole_or_not_at_all(copy) as partial:
            with partial.open("wb") as file:
                file.writelines(fetch(source, LIMIT_MB))
            if not sum(element.tag == "programme" for element in _elements(partial)):
                raise InputError(f"the guide at {source} lists no programmes")
    except InputError as error:
        if not copy.exists():
            raise
        log.warning("%s; using the last copy of %s", error, redact(source))
    return copy

"""One channel's programmes, from an XMLTV guide of any size."""

import logging
import re
import time
from bisect import bisect_right
from dataclasses import dataclass, replace
from datetime import datetime, timedelta, timezone, tzinfo
from pathlib import Path
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from edge.errors import InputError
from edge.files import short_digest, whole_or_not_at_all
from edge.match.guide.document import LIMIT_MB, elements, text_of
from edge.text import did_you_mean
from edge.urls import shown

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

log = logging.getLogger(__name__)

REFRESH_S = 24 * 3600
# What the last programme is given when the guide does not say when it stops.
_USUAL_LENGTH = timedelta(hours=3)
_MOST_CHANNELS_LISTED = 60
# XMLTV's YYYYMMDDhhmmss, cut short anywhere after the day, or the same with ISO's punctuation.
_TIME = re.compile(r"(\d{4})-?(\d\d)-?(\d\d)[T ]?(\d\d)?:?(\d\d)?:?(\d\d)?(?:\.\d+)? ?(.*)")
_OFFSET = re.compile(r"(?:UTC|GMT)? ?([+-]?)(\d\d?):?(\d\d)?")
# Only the abbreviations that mean one thing: CST and IST each name three zones.
_ZONE_HOURS = {
    "Z": 0, "UTC": 0, "UT": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "EET": 2,
    "EEST": 3, "MSK": 3, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13, "EST": -5,
    "EDT": -4, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
}  # fmt: skip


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

    def missing(self, when: datetime) -> str:
        """Why there is no programme at `when`; empty if there is one, or if no channel was read."""
        if not self.listings or self.at(when):
            return ""
        first, last = self.listings[0].start, max(listing.stop for listing in self.listings)
        asked, start, stop = (
            moment.astimezone(when.tzinfo).isoformat(timespec="minutes") for moment in (when, first, last)
        )
        return f"the guide lists nothing at {asked}, so it chooses no teams. It runs from {start} to {stop}"


def _fixed_zone(text: str) -> tzinfo | None:
    if text.upper() in _ZONE_HOURS:
        return timezone(timedelta(hours=_ZONE_HOURS[text.upper()]))
    if (found := _OFFSET.fullmatch(text.upper())) and int(found[2]) < 15:
        offset = timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
        return timezone(-offset if found[1] == "-" else offset)
    return None


class _Times:
    """Reads a guide's times, and notes those that leave it in doubt."""

    def __init__(self, zone: str) -> None:
        try:
            self._zone = (_fixed_zone(zone) or ZoneInfo(zone)) if zone else None
        except (KeyError, ValueError, OSError):
            raise InputError(
                f"guide.timezone cannot be '{zone}'. Write it like Asia/Shanghai or +08:00"
            ) from None
        self.has_assumed_utc = False

    def read(self, text: str) -> datetime | None:
        if not (found := _TIME.fullmatch(text_of(text))):
            return None
        year, month, day, hour, minute, second = (int(field or 0) for field in found.groups()[:6])
        zone = _fixed_zone(found[7]) or self._zone
        if not zone and not found[7]:
            zone, self.has_assumed_utc = timezone.utc, True
        if not zone or not 1900 < year < 3000 or hour > 24:
            return None
        try:
            # Some guides end the day at 24:00.
            local = datetime(year, month, day, 0, minute, second, tzinfo=zone) + timedelta(hours=hour)
        except ValueError:
            return None
        return local.astimezone(timezone(local.utcoffset() or timedelta()))


def _listing(programme: "Element", times: _Times) -> Listing | None:
    if not (start := times.read(programme.get("start", ""))):
        return None

    def texts(tag: str) -> list[str]:
        return [
            text_of("".join(map(str, found.itertext()))[:2000])[:1000] for found in programme.iterfind(tag)
        ]

    title, subtitle, description = (next(iter(texts(tag)), "") for tag in ("title", "sub-title", "desc"))
    stop = times.read(programme.get("stop", "")) or start
    return Listing(start, stop, title, subtitle, description, tuple(texts("category")))


def read_schedule(path: Path, channel: str, timezone: str = "") -> Schedule:
    """`channel` is an id or a display name; with none, the channels are listed in a warning.

    `timezone` is for times that name none.
    """
    wanted, times = channel.strip().casefold(), _Times(timezone)
    names: dict[str, str] = {}
    ids: set[str] = set()
    listings: list[Listing] = []
    unread: list[str] = []
    for element in elements(path):
        is_programme = element.tag == "programme"
        name = text_of(element.get("channel" if is_programme else "id"))
        labels = [] if is_programme else [text_of(label.text) for label in element.iterfind("display-name")]
        names.setdefault(name, labels[0] if labels else name)
        if wanted and wanted in (label.casefold() for label in (name, *labels)):
            ids.add(name)
        if is_programme and name in ids:
            if listing := _listing(element, times):
                listings.append(listing)
            else:
                unread.append(element.get("start", ""))
    if not wanted:
        log.warning("the guide is not used until you choose a --channel: %s", _listed(names))
    elif not ids:
        hint = did_you_mean(channel, [*names, *names.values()]) or f" It has {_listed(names) or 'none'}"
        raise InputError(f"the guide has no channel '{channel}'.{hint}")
    elif unread:
        log.warning(
            "%d of the guide's programmes are left out, as a start like '%s' is not a time in a known zone. "
            "If only the zone is at fault, set guide.timezone",
            len(unread),
            unread[0][:40],
        )
    elif not listings:
        log.warning("the guide lists no programmes on '%s'", channel)
    if times.has_assumed_utc:
        log.warning(
            "the guide's times name no zone, and are read as UTC. If they are local, set guide.timezone"
        )
    return Schedule(_with_stops(listings))


def _listed(channels: dict[str, str]) -> str:
    shown = [name if name == label else f"{name} ({label})" for name, label in channels.items()]
    return ", ".join(
        shown if len(shown) <= _MOST_CHANNELS_LISTED else [*shown[:_MOST_CHANNELS_LISTED], "..."]
    )


def _with_stops(listings: list[Listing]) -> tuple[Listing, ...]:
    """In order of time. One with no stop runs until the next begins."""
    ordered = sorted(listings, key=lambda listing: listing.start)
    stops = [listing.start for listing in ordered[1:]] + [last.start + _USUAL_LENGTH for last in ordered[-1:]]
    return tuple(
        listing if listing.stop > listing.start else replace(listing, stop=stop)
        for listing, stop in zip(ordered, stops, strict=True)
    )


def local_copy(source: str, data_folder: Path) -> Path:
    """The guide as a file. A URL is fetched daily; the last good copy serves while that fails."""
    if not source.startswith(("http://", "https://")):
        return Path(source)
    from edge.match.fetch import fetch

    copy = data_folder / "guides" / f"{short_digest(source.encode())}.xml"
    if copy.exists() and 0 <= time.time() - copy.stat().st_mtime < REFRESH_S:
        return copy
    try:
        with whole_or_not_at_all(copy) as partial:
            with partial.open("wb") as file:
                file.writelines(fetch(source, LIMIT_MB))
            if not sum(element.tag == "programme" for element in elements(partial)):
                raise InputError(f"the guide at {source} lists no programmes")
    except InputError as error:
        if not copy.exists():
            raise
        log.warning("%s; using the last copy of %s", error, shown(source))
    return copy

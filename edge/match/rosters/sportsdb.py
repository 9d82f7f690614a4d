"""Gets squads, numbers and kit colours from TheSportsDB's v1 API."""

import json
import os
import time
from collections import Counter
from collections.abc import Callable
from typing import Any
from urllib.parse import quote, urlencode

from edge.config import SportsDbSettings
from edge.errors import InputError
from edge.match.fetch import fetch
from edge.match.rosters.colours import colours_in
from edge.match.rosters.teams import Member, Team, find_team, shirt_number

# The free key allows 30 requests a minute.
_INTERVAL_S = 2.1
_FREE_KEYS = ("123", "3")
_FREE_KEY_HINT = ". Its free key may find only Arsenal: put a paid key in TOUCHLINE_SPORTSDB_KEY"


class SportsDb:
    def __init__(self, settings: SportsDbSettings, wait: Callable[[float], None] = time.sleep) -> None:
        key = os.environ.get("TOUCHLINE_SPORTSDB_KEY", settings.key)
        self._base = f"{settings.url.rstrip('/')}/{quote(key, safe='')}"
        self._has_free_key = key in _FREE_KEYS
        self._wait, self._asked_s = wait, float("-inf")

    def _get(self, page: str, key: str, **query: str) -> list[dict[str, Any]]:
        self._wait(max(0, self._asked_s + _INTERVAL_S - time.monotonic()))
        self._asked_s = time.monotonic()
        try:
            found = json.loads(b"".join(fetch(f"{self._base}/{page}?{urlencode(query)}", 20)))[key]
        except (ValueError, KeyError, TypeError):
            raise InputError("TheSportsDB sent a reply that is not its usual JSON") from None
        return [item for item in found if isinstance(item, dict)] if isinstance(found, list) else []

    def team(self, name: str, saved: Team | None) -> Team:
        """The team with what the service knows laid over `saved`; nobody is removed."""
        listed = self._get("searchteams.php", "teams", t=name)
        offered = [
            Team(
                item.get("strTeam") or "",
                (),
                aliases=tuple(filter(None, map(str.strip, (item.get("strTeamAlternate") or "").split(",")))),
            )
            for item in listed
        ]
        if not (team := find_team(name, offered)):
            offers = f" (it offers {', '.join(other.name for other in offered)})" if offered else ""
            hint = _FREE_KEY_HINT if self._has_free_key else ""
            raise InputError(f"TheSportsDB has no single team called '{name}'{offers}{hint}")
        details = listed[offered.index(team)]
        members = [
            Member(number, item["strPlayer"], item.get("strPosition") == "Goalkeeper")
            for item in self._get("lookup_all_players.php", "player", id=str(details.get("idTeam")))
            if item.get("strPlayer") and (number := shirt_number(str(item.get("strNumber"))))
        ]
        # The service keeps players who have left, so a number listed twice cannot be trusted.
        counts = Counter(member.number for member in members)
        members = [member for member in members if counts[member.number] == 1]
        if not members:
            raise InputError(f"TheSportsDB gave no shirt numbers for '{name}'")
        # The free key returns only part of a squad.
        kept = [
            old
            for old in (saved.players if saved else ())
            if not any(old.number == new.number or old.name == new.name for new in members)
        ]
        colours = colours_in(str(details.get("strColour1") or ""))
        kits = {"home": colours} if colours else {}
        players = tuple(sorted(members + kept, key=lambda member: int(member.number)))
        return Team(
            saved.name if saved else team.name,
            players,
            kits | (saved.kits if saved else {}),
            (*team.aliases, team.name) if saved else team.aliases,
        )

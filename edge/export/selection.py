"""Which spans an export shows."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from edge.errors import InputError
from edge.events import Person
from edge.export.match_clock import elapsed
from edge.export.spans import Span
from edge.export.timeline import Timeline
from edge.match.rosters.teams import plain
from edge.text import did_you_mean


@dataclass(frozen=True)
class Selection:
    """What is left empty filters nothing."""

    types: frozenset[str] = frozenset()
    people: frozenset[Person] = frozenset()
    teams: frozenset[str] = frozenset()
    start_s: float = 0
    end_s: float = math.inf
    ids: frozenset[str] = frozenset()

    def spans(self, timeline: Timeline, usual_types: Collection[str]) -> list[Span]:
        types = self.types or usual_types
        return [span for span in timeline.spans if span.type in types and self._keeps(span)]

    def _keeps(self, span: Span) -> bool:
        if span.start >= self.end_s or (span.end <= self.start_s and span.start < self.start_s):
            return False
        if self.ids and self.ids.isdisjoint(span.ids):
            return False
        if self.people and self.people.isdisjoint(span.people):
            return False
        return not self.teams or not self.teams.isdisjoint(span.teams)

    def subject(self, timeline: Timeline) -> str:
        """The players, or else the teams."""
        people = [person for person in timeline.people if person in self.people]
        return timeline.names(people) or ", ".join(sorted(self.teams))

    def describe(self, timeline: Timeline) -> str:
        """Empty if nothing is left out."""
        until = "the end" if self.end_s == math.inf else elapsed(self.end_s)
        parts = [
            self.subject(timeline),
            f"{', '.join(sorted(self.types))} events" if self.types else "",
            f"{elapsed(self.start_s)} to {until}" if self.start_s or self.end_s < math.inf else "",
            "chosen moments" if self.ids else "",
        ]
        return "; ".join(filter(None, parts))


def find_teams(queries: Sequence[str], known: Collection[str]) -> frozenset[str]:
    """Each query is a team's name, or any part of one."""
    found: set[str] = set()
    for query in queries:
        wanted = plain(query).strip()
        exact = [team for team in known if plain(team) == wanted]
        if not (teams := exact or [team for team in known if wanted in plain(team)]):
            there = f"The teams are: {', '.join(sorted(known))}" if known else "These events name no team"
            raise InputError(f"no team matches '{query}'. {there}")
        found.update(teams)
    return frozenset(found)


def find_people(queries: Sequence[str], known: Sequence[Person]) -> frozenset[Person]:
    """Each query is a number, any part of a name, such words with a team's, or a list of those."""
    found: set[Person] = set()
    for query in queries:
        for part in [query] if _matching(query, known) else query.split(","):
            if not (people := _matching(part, known)):
                names = {person.name for person in known if person.name}
                hint = did_you_mean(part, names) if names else " Nobody is named in these events"
                raise InputError(f"no player matches '{part.strip()}'.{hint}")
            found.update(people)
    return frozenset(found)


def _matching(query: str, known: Sequence[Person]) -> list[Person]:
    wanted = plain(query).strip().removeprefix("#")
    if people := [one for one in known if wanted == one.number or wanted in plain(one.name)]:
        return people
    words = [word for word in re.split(r"[\s:#()/]+", wanted) if word]

    def fits(word: str, person: Person) -> bool:
        if word.isdecimal() and word == person.number:
            return True
        described = plain(f"{person.name} {person.team or ''}")
        return word in described.split() if word.isdecimal() else word in described

    return [one for one in known if len(words) > 1 and all(fits(word, one) for word in words)]

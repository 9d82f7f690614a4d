"""Name tags for a reel. Positions are never stored, so each piece is analysed again to find them."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from edge.config import Settings
from edge.events import Event, Player, PlayerLeft, Position, Transition
from edge.export.edits import Edits
from edge.export.event_spans import to_spans
from edge.export.playback import play
from edge.export.spans import Span, SpanIndex
from edge.export.timeline import Timeline
from edge.loop import Pipeline
from edge.match.rosters.teams import Member, Team
from edge.match.today import Rosters
from edge.outputs.drawing.timed_painter import TimedPainter
from edge.wiring import Wiring

# Long enough for a number to be read by the piece's first picture.
_RUN_UP_S = 3.0
_SHOWN = (Player, PlayerLeft, Position, Transition)


class Tagger:
    """The new analysis says only where people are. Who they are comes from the match, with its edits."""

    def __init__(self, timeline: Timeline, settings: Settings) -> None:
        self._timeline, self._settings = timeline, settings
        self._wiring = Wiring(settings, _SHOWN)
        as_sent = [span for span in to_spans(timeline.events, Edits(set(), {})) if span.type == "player"]
        self._as_sent, self._rosters = SpanIndex(as_sent), Rosters(sheet=_teams_of(as_sent))
        self._standing = {span.ids: span for span in timeline.spans if span.type == "player"}

    def painter_for(self, piece: Span, still_wanted: Callable[[], object]) -> TimedPainter:
        """`still_wanted` may raise to stop the analysis."""
        stretches = self._timeline.footage.between(piece.start - _RUN_UP_S, piece.end)

        def media() -> Iterator[object]:
            yield self._rosters
            for frame in play(stretches, self._settings.source, sound=False):
                still_wanted()
                yield frame

        setup = self._wiring.setup(live=False, start_s=stretches[0].start_t, has_sound=False)
        results = Pipeline(self._wiring.analyzers(setup)).run_through(media())
        found: list[Event] = [item for item in results if isinstance(item, _SHOWN)]
        left = {event.target: event.t for event in found if isinstance(event, PlayerLeft)}
        named = (self._named(e, left.get(e.id, piece.end)) if isinstance(e, Player) else e for e in found)
        return TimedPainter(replace(self._settings.display, names="tags", scoreboard="never"), named)

    def _named(self, player: Player, left_t: float) -> Player:
        """With no name unless the match has exactly one person with that number here."""
        seen = [
            span
            for span in self._as_sent.during(player.t - _RUN_UP_S, left_t + _RUN_UP_S)
            if span.people[0].number == player.number and (not player.team or span.team in ("", player.team))
        ]
        now = [self._standing.get(span.ids) for span in seen]
        named = {span.people[0]: span.colour for span in now if span and span.people[0].name}
        if len(named) != 1 or None in now:
            return replace(player, name=None)
        ((person, colour),) = named.items()
        return replace(player, name=person.name, team=person.team, number=person.number, colour=colour)


def _teams_of(sightings: Sequence[Span]) -> tuple[Team, ...]:
    """The teams as far as the match has shown them, to tell two wearers of one number apart."""
    members: dict[str, dict[str, Member]] = defaultdict(dict)
    kits: dict[str, dict[str, tuple[str, ...]]] = defaultdict(dict)
    for span in sightings:
        (person,) = span.people
        if person.team and person.name:
            members[person.team][person.number] = Member(person.number, person.name)
            if span.colour:
                kits[person.team]["home"] = (span.colour,)
    return tuple(Team(name, tuple(squad.values()), kits[name]) for name, squad in members.items())

"""How a journal's matches are put to the user."""

from pathlib import Path

from edge.events import decode
from edge.export.edits import edits_in
from edge.export.match_clock import elapsed
from edge.export.scores import Scores
from edge.export.tables import printable
from edge.export.timeline import Timeline
from edge.journal.matches import StoredMatch, history, list_matches
from edge.text import parse_when

_RESULT_TYPES = ("score", "goal", "retract")
_MOST_EVENTS = 100_000


def _began(match: StoredMatch) -> str:
    return f"{parse_when(match.utc).astimezone():%Y-%m-%d %H:%M}" if match.utc else "date unknown"


def _result(match: StoredMatch, scores: Scores) -> str:
    if not match.is_match:
        return "outside any match"
    return printable(scores.headline) or "no teams"


def match_line(path: Path, match: StoredMatch) -> str:
    """Its id, date, teams, score and length. The score is as later edits leave it."""
    bodies = history(path, [match.record.key], _RESULT_TYPES, _MOST_EVENTS) if match.is_match else []
    events = list(map(decode, bodies))
    result = _result(match, Scores(events, edits_in(events).hidden, match.teams))
    return f"{match.id:>3}  {_began(match)}  {result:<40}  {elapsed(match.length_s)}"


def describe_choice(path: Path, timeline: Timeline, *, is_default: bool) -> str:
    match = timeline.record.match
    assert match
    what = "match" if match.is_match else "footage"
    text = f"this is {what} {match.id}: {_result(match, timeline.scores)}, {_began(match)}"
    if is_default and (later := [other for other in list_matches(path) if other.id > match.id]):
        last = max(later, key=lambda other: other.id)
        text += f". There is later footage outside any match ({_began(last)}): give --match {last.id} for it"
    return text

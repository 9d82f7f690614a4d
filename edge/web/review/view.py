"""A match as the review page is sent it."""

from pathlib import Path

from edge.export.chart import excitement_peaks
from edge.export.match_clock import elapsed
from edge.export.moments import moments
from edge.export.spans import Span
from edge.export.timeline import Timeline, moment_t
from edge.web.review.history import history
from edge.web.review.video import plays_as_it_is, unbroken

_TYPES = ("goal", "highlight", "replay", "player")
_MOST_PEAKS = 4000


def view_of(timeline: Timeline) -> dict[str, object]:
    spans = [span for span in timeline.spans if span.type in _TYPES]
    # A name in a replay is no moment of the player's, but it may still need correcting.
    listed = [*moments(timeline, spans), *(span for span in spans if span.is_replayed)]
    places = {person: place for place, person in enumerate(timeline.people)}
    first_seen = {span.ids[0]: span for span in spans if span.type == "player"}

    def dated_by(span: Span) -> Span:
        """A player's moment goes by its first sighting, not its lead-in."""
        return first_seen.get(span.ids[0], span)

    def moment(span: Span) -> dict[str, object]:
        is_in_replay = span.type == "player" and span.is_replayed
        return {
            "ids": span.ids,
            "type": span.type,
            "kind": span.kind,
            "start": span.start,
            "end": span.end,
            "at": moment_t(dated_by(span)),
            "when": timeline.when(dated_by(span)),
            "score": timeline.score(span),
            "what": timeline.what(span),
            "who": f"{span.team}, in a replay".strip(", ")
            if is_in_replay
            else timeline.who(span) or span.team,
            "label": span.label,
            "teams": span.teams,
            "colour": span.colour,
            "people": [places[person] for person in span.people],
            "scorer": next((places[person] for person in span.scorers), None),
        }

    return {
        "headline": timeline.headline,
        "date": timeline.date_text,
        "extent": timeline.extent,
        "clock": [
            (setting.from_t, setting.clock, timeline.clock.half_name(setting.half))
            for setting in timeline.clock.settings
        ],
        "peaks": excitement_peaks(timeline, _MOST_PEAKS),
        "teams": timeline.teams,
        "sides": timeline.scores.teams if len(timeline.scores.teams) == 2 else ("Home", "Away"),
        "people": timeline.people,
        "moments": [
            moment(span) for span in sorted(listed, key=lambda span: (moment_t(dated_by(span)), span.type))
        ],
        "history": [
            {"key": edit.key, "t": edit.t, "text": edit.text, "undone": edit.is_undone}
            | {"when": timeline.clock.text(edit.t) or elapsed(edit.t)}
            for edit in history(timeline)
        ],
        "video": {
            "direct": plays_as_it_is(timeline.footage),
            "ranges": [(run[0].start_t, run[-1].end_t) for run in unbroken(timeline.footage.playable)],
            "missing": [Path(path).name for path in timeline.footage.missing],
        },
    }

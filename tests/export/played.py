"""A made-up match's events, and exporting them as a user does."""

import contextlib
import csv
import io
from pathlib import Path

from edge import events as ev
from edge.cli import make_parser

SILVA_7, SILVA_9, BLUE_SILVA = (
    ev.Person("Silva", team, number) for team, number in (("Reds", "7"), ("Reds", "9"), ("Blues", "7"))
)
KANE = ev.Person("Kane", "Reds", "10")
COLOURS = {"Reds": "#c8102e", "Blues": "#73b9eb"}


class Played:
    def __init__(self, source="match.mp4", run="run"):
        self.events, self.source, self.run = [], str(source), run

    def add(self, event):
        event.run, event.id, event.source = self.run, f"{self.run}-{len(self.events)}", self.source
        self.events.append(event)
        return event.id

    def add_match(self, *teams):
        self.add(ev.Match(t=0, state="started", teams=teams))

    def replay(self, t, end):
        self.add(ev.Replay(t=t, end=end))

    def see(self, person, t, seconds=1.0):
        who = {"name": person.name or None, "team": person.team, "number": person.number}
        where = {"box": (0, 0, 1, 1), "confidence": 0.9, "frame": round(t * 25)}
        seen = self.add(ev.Player(t=t, colour=COLOURS.get(person.team), **who, **where))
        self.add(ev.PlayerLeft(t=t + seconds, target=seen))
        return seen

    def cut(self, *times):
        for t in times:
            self.add(ev.Transition(t=t, kind="cut", frame=round(t * 25), last_frame=round(t * 25)))

    def score(self, t, home, away):
        return self.add(ev.Score(t=t, home="RED", away="BLU", home_score=home, away_score=away))

    def goal(self, t, side, home, away, people=()):
        self.score(t + 4, home, away)
        team = "Reds" if side == "home" else "Blues"
        score = {"home_score": home, "away_score": away}
        return self.add(ev.Goal(t=t, side=side, team=team, points=1, **score, **_named(people)))

    def highlight(self, t, end, score=0.8, people=(), **fields):
        kind = "goal" if fields.get("goals") else "crowd"
        return self.add(ev.Highlight(t=t, end=end, score=score, kind=kind, **_named(people), **fields))

    def clock(self, t, clock_s, direction="up"):
        self.add(ev.Clock(t=t, clock_s=clock_s, direction=direction))

    def hide(self, target):
        return self.add(ev.Retract(t=0, target=target))

    def correct(self, target, **fields):
        return self.add(ev.Correction(t=0, target=target, **fields))

    def save(self, path):
        Path(path).write_bytes(b"".join(ev.encode(event) + b"\n" for event in self.events))
        return path


def _named(people):
    return {"people": tuple(people), "players": tuple(person.name for person in people)}


def export(*arguments):
    """What the command prints. It runs in this process, so bad input raises InputError."""
    options, out = make_parser().parse_args(["export", *map(str, arguments)]), io.TextIOWrapper(io.BytesIO())
    with contextlib.redirect_stdout(out):
        options.main(options)
    out.flush()
    return out.buffer.getvalue().decode()


def rows(*arguments):
    return list(csv.DictReader(io.StringIO(export(*arguments))))

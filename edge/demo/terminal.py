"""Says what the loop finds, in words, as it happens."""

import os
import sys
import threading
import webbrowser
from collections import Counter

from edge import events as ev

_COLOURS = {
    "player": "1;92",
    "goal": "1;33",
    "highlight": "1;33",
    "sound": "36",
    "audio": "36",
    "transition": "2",
}


def describe(event: ev.Event) -> str:
    match event:
        case ev.Transition():
            return f"{event.kind} at frame {event.frame}"
        case ev.View():
            return event.view
        case ev.Player():
            return f"{event.number}  {event.name or 'no name'}" + f" ({event.team})" * bool(event.team)
        case ev.Sport():
            return event.sport
        case ev.Audio() | ev.Sound():
            return event.label.replace("_", " over ")
        case ev.Score():
            return f"{event.home} {event.home_score}-{event.away_score} {event.away}"
        case ev.Goal():
            return f"for {event.team}"
        case ev.Match():
            return f"{' v '.join(event.teams)} {event.state}"
        case ev.Highlight():
            return f"until {event.end:.0f} s" + f", with {', '.join(event.players)}" * bool(event.players)
    return ""


class Commentary:
    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._curve = ""
        self._in_colour = sys.stdout.isatty() and "NO_COLOR" not in os.environ

    def say(self, event: ev.Event) -> None:
        self._counts[event.type] += 1
        if isinstance(event, ev.Excitement):
            self._curve += "▁▂▃▄▅▆▇█"[round(event.score * 7)]
        if words := describe(event):
            text = f"{event.t:5.1f} s  {event.type:<11} {words}"
            print(
                f"\x1b[{_COLOURS.get(event.type, '0')}m{text}\x1b[0m" if self._in_colour else text, flush=True
            )

    def sum_up(self) -> None:
        counts = self._counts
        print(f"\nExcitement  {self._curve}")
        print(
            f"Shots: {counts['transition'] + 1}. Players: {counts['player']}. Highlights: "
            f"{counts['highlight']}."
        )
        print("Now try your own footage: touchline analyze match.mp4 --roster squad.csv")


def open_browser(url: str) -> None:
    """Only on a desktop: elsewhere a text browser would take over the terminal."""
    if os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()

"""The parts of a live run that the pages and the API work with."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from edge.commands import React
from edge.config import Settings
from edge.match.guide.xmltv import Schedule
from edge.match.roster_editor import RosterEditor
from edge.match.rosters.teams import plain
from edge.match.score import SIDES
from edge.match.today import TeamChooser
from edge.outputs.live_state import LiveState


@dataclass
class Backend:
    settings: Settings
    live: LiveState
    editor: RosterEditor
    schedule: Callable[[], Schedule]
    react: Callable[[React], None]

    @property
    def since_tick_s(self) -> float:
        return time.monotonic() - self.live.ticked_s

    @property
    def stats(self) -> dict[str, object]:
        return {"device": self.settings.device_name, "run": self.live.run, **self.live.figures}

    @property
    def teams(self) -> dict[str, object]:
        """The teams in force, whoever chose them, and those that could be."""
        record, chooser = self.live.record, TeamChooser(self.editor.rosters)
        score = record.score.event
        return {
            "today": self.editor.today(record),
            "sides": [chooser.on_side(side, score, record) if score else None for side in SIDES],
            "library": sorted({team.name for team in self.editor.known_teams()}, key=plain),
            "undo": self.editor.undoable,
        }

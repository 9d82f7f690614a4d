"""Keeps the hub's topics true to the run. It lives on the web's thread."""

import asyncio
import time
from collections.abc import Sequence

from edge.events import Box, Event, Excitement, Player, Position, Transition
from edge.web.backend import Backend
from edge.web.hub import Hub
from edge.web.lately_shown import LatelyShown
from edge.web.moments import CHANGES, MatchEvents, Moment, moments_in, with_clips

VIEWER_TOPICS = ("beat", "state", "positions")
OPERATOR_TOPICS = (*VIEWER_TOPICS, "match", "teams", "moments", "stats", "activity")
_BEAT_S, _POSITIONS_S = 1.0, 0.1
# The loop ticks four times a second. Once it has not for this long, pages must stop believing the state.
_STALLED_S = 2.0


class Publisher:
    def __init__(self, backend: Backend, match_events: MatchEvents) -> None:
        self.hub, self.lately_shown = Hub(), LatelyShown()
        self._backend, self._live, self._match_events = backend, backend.live, match_events
        self._positions: dict[str, tuple[float, Box]] = {}
        self._positions_sent_s = 0.0
        self._teams_from: object = None
        self._record_keys: tuple[str, ...] = ()
        self._moments: list[Moment] | None = None
        self._moments_due = asyncio.Event()

    @property
    def is_stalled(self) -> bool:
        return self._backend.since_tick_s > _STALLED_S

    def beat(self) -> dict[str, float]:
        """`t` is the media clock. `box_s` is the clock of a request's `deadline`."""
        return {"t": self._live.t + self._backend.since_tick_s, "box_s": time.monotonic()}

    def refresh(self) -> None:
        live, editor = self._live, self._backend.editor
        self.hub.retain("state", live.state)
        self.lately_shown.note(live.state)
        self.hub.retain("match", {"undo": live.undoable, "records": live.record_keys})
        teams_from = live.lineup.teams, live.record.score.event, editor.rosters, editor.undoable
        if teams_from != self._teams_from:
            self._teams_from = teams_from
            self.hub.retain("teams", self._backend.teams)
        if live.record_keys != self._record_keys:
            self._record_keys = live.record_keys
            self._moments_due.set()

    def take(self, events: Sequence[Event]) -> None:
        for event in events:
            self.hub.send(f"event/{event.type}", event, key=event.id)
            if isinstance(event, Excitement | Transition):
                self.hub.send("activity", event, key=event.id)
            elif isinstance(event, Position):
                self._move(event.target, event.t, event.body)
            elif isinstance(event, Player) and event.body:
                self._move(event.id, event.t, event.body)
            elif isinstance(event, CHANGES):
                self._moments_due.set()

    def _move(self, player_id: str, t: float, body: Box) -> None:
        if not self._positions:
            wait_s = self._positions_sent_s + _POSITIONS_S - time.monotonic()
            asyncio.get_running_loop().call_later(wait_s, self._send_positions)
        self._positions[player_id] = t, body

    def _send_positions(self) -> None:
        self.hub.send("positions", self._positions)
        self._positions, self._positions_sent_s = {}, time.monotonic()

    def want_moments(self) -> None:
        if self._moments is None:
            self._moments_due.set()

    async def run(self) -> None:
        await asyncio.gather(self._keep_beating(), self._keep_moments())

    async def _keep_beating(self) -> None:
        while True:
            self.refresh()
            if not self.is_stalled:
                self.hub.send("beat", self.beat())
            self.hub.retain("stats", self._backend.stats)
            self._show_moments()
            await asyncio.sleep(_BEAT_S)

    async def _keep_moments(self) -> None:
        """The list is made only while a dashboard is open."""
        while await self._moments_due.wait():
            self._moments_due.clear()
            self._moments = None
            self.hub.forget("moments")
            if self.hub.is_wanted("moments"):
                events = await asyncio.to_thread(self._match_events.read, self._record_keys)
                self._moments = await asyncio.to_thread(moments_in, events)
                self._show_moments()

    def _show_moments(self) -> None:
        if self._moments is not None:
            self.hub.retain("moments", with_clips(self._moments, self._backend.settings.clips.folder))

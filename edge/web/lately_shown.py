"""Whom viewers may react to. They choose among names lately shown, and cannot put their own on a screen."""

import time

from edge.commands import React
from edge.on_screen import Card
from edge.state import State

# Longer than /watch keeps a player chosen who has left the picture.
_REMEMBERED_S = 60


class LatelyShown:
    def __init__(self) -> None:
        self._now: tuple[Card, ...] = ()
        self._lately: dict[tuple[str | None, str], tuple[Card, float]] = {}

    def note(self, state: State) -> None:
        now_s, self._now = time.monotonic(), state.names
        self._lately = {
            person: (card, shown_s)
            for person, (card, shown_s) in self._lately.items()
            if now_s - shown_s < _REMEMBERED_S and card.id not in state.withdrawn
        } | {card.person: (card, now_s) for card in state.names}

    def meant_by(self, reaction: React) -> Card | None:
        """A name alone counts only if it can mean one person."""
        lately = [card for card, _ in self._lately.values()]
        if reaction.number is not None:
            return next((card for card in lately if card.person == (reaction.team, reaction.number)), None)
        for cards in (self._now, lately):
            if namesakes := [card for card in cards if card.name == reaction.player]:
                return namesakes[0] if len(namesakes) == 1 else None
        return None

"""Gives every whole second a score, from sound, chat and viewers' reactions."""

import math
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from edge.events import Excitement, Reaction
from edge.highlights.features import SOUND_SIZE, ChatFeatures, ChatSecond, SoundFeatures
from edge.highlights.model import Scorer
from edge.highlights.rule import SoundRule, load_weights
from edge.media import Analyzer, Chat, Setup, SoundSummary, Tick

# How long to wait for a second's sound before going on without it.
_SOUND_WAIT_S = 3
_USUAL_REACTIONS_S = 120
# Reactions alone can lift a second no higher than this, so a few busy thumbs make no highlight.
_MOST_FROM_REACTIONS = 0.5
_NO_CHAT = np.zeros(0, np.float32), np.zeros(0, np.int32)


@dataclass(frozen=True)
class SourceScore:
    """One source's score for a second, as soon as that source knows it."""

    t: int
    kind: Literal["crowd", "chat"]
    score: float


class ExcitementAnalyzer(Analyzer):
    """Each source is enough by itself, so they are fused as independent chances: 1 - (1 - a)(1 - b)."""

    takes = (SoundSummary, Chat, Reaction, Tick)
    gives = (Excitement, SourceScore)

    @classmethod
    def create(cls, setup: Setup) -> "ExcitementAnalyzer":
        """With the user's own model, and the shipped one for any input that it does not take."""
        settings, live = setup.settings, setup.is_live
        own = settings.highlights.model
        scorers: list[Scorer | SoundRule] = [Scorer(Path(own), live)] if own else []
        if setup.has_sound and not any(scorer.hears_sound for scorer in scorers):
            scorers.append(SoundRule(setup.model(load_weights)))
        if settings.chat.source and not any(scorer.reads_chat for scorer in scorers):
            scorers.append(Scorer(settings.model_folder / "highlights-chat.npz", live))
        return cls(scorers, setup.start_s)

    def __init__(self, scorers: Sequence[Scorer | SoundRule], start_s: float = 0) -> None:
        self._scorers = scorers
        self._reads_chat = any(scorer.reads_chat for scorer in scorers)
        self._chat_features, self._sound_features = ChatFeatures(), SoundFeatures()
        self._heard: dict[int, SoundSummary] = {}
        self._chat: defaultdict[int, ChatSecond] = defaultdict(ChatSecond)
        self._reactions: defaultdict[int, int] = defaultdict(int)
        self._usual_reactions = self._music = self._end_t = 0.0
        self._closed = self._sent = math.ceil(start_s)
        self._scores: list[deque[float]] = [deque() for _ in scorers]
        self._worth: list[deque[float]] = [deque() for _ in scorers]
        self._surges: deque[float] = deque()

    def push(self, item: SoundSummary | Chat | Reaction | Tick) -> Iterator[Excitement | SourceScore]:
        second = max(int(item.t), self._closed)
        if isinstance(item, Chat):
            self._chat[second].add(item.text)
        elif isinstance(item, Reaction):
            self._reactions[second] += item.count
        elif isinstance(item, SoundSummary):
            self._heard[second] = item
        else:
            self._end_t = max(self._end_t, item.t)
            while self._closed + (1 if self._closed in self._heard else _SOUND_WAIT_S) <= item.t:
                yield from self._close_second()
            yield from self._ready()

    def flush(self) -> Iterator[Excitement | SourceScore]:
        while self._closed + 0.95 <= self._end_t:
            yield from self._close_second()
        for index, scorer in enumerate(self._scorers):
            yield from self._take(index, scorer.flush())
        yield from self._ready()

    def _close_second(self) -> Iterator[SourceScore]:
        heard, said = self._heard.pop(self._closed, None), self._chat.pop(self._closed, None)
        shape, tokens = self._chat_features.push(said or ChatSecond()) if self._reads_chat else _NO_CHAT
        sound = self._sound_features.push(heard.features) if heard else np.zeros(SOUND_SIZE, np.float32)
        if heard:
            self._music = max(heard.music, 0.8 * self._music + 0.2 * heard.music)
        reactions = self._reactions.pop(self._closed, 0)
        self._usual_reactions += (reactions - self._usual_reactions) / _USUAL_REACTIONS_S
        self._surges.append(_MOST_FROM_REACTIONS * -math.expm1(-reactions / (3 * self._usual_reactions + 10)))
        self._closed += 1
        sound_worth = _sport_share(self._music) if sound.any() else 0.0
        for index, scorer in enumerate(self._scorers):
            self._worth[index].append(1.0 if scorer.reads_chat else sound_worth)
            yield from self._take(index, scorer.push(shape, tokens, sound))

    def _take(self, index: int, scores: Iterable[float]) -> Iterator[SourceScore]:
        waiting = self._scores[index]
        for score in scores:
            waiting.append(score * self._worth[index].popleft())
            kind: Literal["crowd", "chat"] = "chat" if self._scorers[index].reads_chat else "crowd"
            yield SourceScore(self._sent + len(waiting) - 1, kind, waiting[-1])

    def _ready(self) -> Iterator[Excitement]:
        while self._surges and all(self._scores):
            calm = (1 - self._surges.popleft()) * math.prod(1 - scores.popleft() for scores in self._scores)
            self._sent += 1
            yield Excitement(t=self._sent - 1, score=round(1 - calm, 4))


def _sport_share(music: float) -> float:
    """Music and adverts are not highlights, though a chant may sound a little like one."""
    return min(1.0, 0.1 + 2 * (1 - music))

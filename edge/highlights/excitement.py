"""Gives every whole second a score, from sound, chat and viewers' reactions."""

import math
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from edge.events import Excitement, Reaction
from edge.highlights.features import SOUND_SIZE, ChatFeatures, ChatSecond, SoundFeatures
from edge.highlights.model import Scorer
from edge.media import Analyzer, Chat, Setup, SoundSummary, Tick

# How long to wait for a second's sound before going on without it.
_SOUND_WAIT_S = 3
_USUAL_REACTIONS_S = 120
# Reactions alone can lift a second no higher than this, so a few busy thumbs make no highlight.
_MOST_FROM_REACTIONS = 0.5
_NO_CHAT = np.zeros(0, np.float32), np.zeros(0, np.int32)


class ExcitementAnalyzer(Analyzer):
    """Each source is enough by itself, so they are fused as independent chances: 1 - (1 - a)(1 - b)."""

    takes = (SoundSummary, Chat, Reaction, Tick)
    gives = (Excitement,)

    @classmethod
    def create(cls, setup: Setup) -> "ExcitementAnalyzer":
        """With the user's own model, and the shipped one for any input that it does not take."""
        settings, live = setup.settings, setup.is_live
        scorers = [Scorer(Path(settings.highlights.model), live)] if settings.highlights.model else []
        if setup.has_sound and not any(scorer.hears_sound for scorer in scorers):
            scorers.append(Scorer(settings.model_folder / "highlights-sound.npz", live))
        if settings.chat.source and not any(scorer.reads_chat for scorer in scorers):
            scorers.append(Scorer(settings.model_folder / "highlights-chat.npz", live))
        return cls(scorers, setup.start_s)

    def __init__(self, scorers: Sequence[Scorer], start_s: float = 0) -> None:
        self._scorers = scorers
        self._reads_chat = any(scorer.reads_chat for scorer in scorers)
        self._chat_features, self._sound_features = ChatFeatures(), SoundFeatures()
        self._heard: dict[int, SoundSummary] = {}
        self._chat: defaultdict[int, ChatSecond] = defaultdict(ChatSecond)
        self._reactions: defaultdict[int, int] = defaultdict(int)
        self._usual_reactions = self._music = self._end_t = 0.0
        self._closed = self._sent = math.ceil(start_s)
        self._scores: list[deque[float]] = [deque() for _ in scorers]
        self._context: deque[tuple[float, float]] = deque()

    def push(self, item: SoundSummary | Chat | Reaction | Tick) -> Iterator[Excitement]:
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
                self._close_second()
            yield from self._ready()

    def flush(self) -> Iterator[Excitement]:
        while self._closed + 0.95 <= self._end_t:
            self._close_second()
        for scorer, scores in zip(self._scorers, self._scores, strict=True):
            scores.extend(scorer.flush())
        yield from self._ready()

    def _close_second(self) -> None:
        heard, said = self._heard.pop(self._closed, None), self._chat.pop(self._closed, None)
        shape, tokens = self._chat_features.push(said or ChatSecond()) if self._reads_chat else _NO_CHAT
        sound = self._sound_features.push(heard.features) if heard else np.zeros(SOUND_SIZE, np.float32)
        for scorer, scores in zip(self._scorers, self._scores, strict=True):
            scores.extend(scorer.push(shape, tokens, sound))
        if heard:
            self._music = max(heard.music, 0.8 * self._music + 0.2 * heard.music)
        reactions = self._reactions.pop(self._closed, 0)
        self._usual_reactions += (reactions - self._usual_reactions) / _USUAL_REACTIONS_S
        surge = -math.expm1(-reactions / (3 * self._usual_reactions + 10))
        self._context.append((_sport_share(self._music) * bool(sound.any()), _MOST_FROM_REACTIONS * surge))
        self._closed += 1

    def _ready(self) -> Iterator[Excitement]:
        while self._context and all(self._scores):
            sound_worth, reactions = self._context.popleft()
            calm = 1 - reactions
            for scorer, scores in zip(self._scorers, self._scores, strict=True):
                calm *= 1 - scores.popleft() * (1 if scorer.reads_chat else sound_worth)
            self._sent += 1
            yield Excitement(t=self._sent - 1, score=round(1 - calm, 4))


def _sport_share(music: float) -> float:
    """Music and adverts are not highlights, though a chant may sound a little like one."""
    return min(1.0, 0.1 + 2 * (1 - music))

"""Runs one highlight model of the STIM/MTIM family, a second at a time."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from edge.inference import Network, load_arrays

FEATURES = "highlights-1"
LONG_S = 30
# With fewer of its subwords known than this, chat is in another language and only its shape counts.
_KNOWN_LANGUAGE = 0.72


class _Tower:
    """An LSTM step: features, a tick for the long interval and the state in; a logit and the state out."""

    def __init__(self, graph: np.ndarray, state_size: int) -> None:
        self._network = Network(graph.tobytes())
        self._state = np.zeros(state_size, np.float32)
        self._steps = 0

    def step(self, row: np.ndarray) -> float:
        self._steps += 1
        out = self._network(
            np.concatenate([row, [self._steps % LONG_S == 0], self._state], dtype=np.float32)
        )[0]
        self._state = out[1:]
        return float(out[0])


class Scorer:
    def __init__(self, path: Path, live: bool) -> None:
        arrays = load_arrays(path, FEATURES)
        self.reads_chat, self.hears_sound = (kind in arrays["inputs"] for kind in ("chat", "sound"))
        self._whole = not live and "backward" in arrays
        self._delay_s = 0 if self._whole else int(arrays["delay_s"])
        names = ("forward", "backward") if self._whole else ("live",)
        self._towers = [_Tower(arrays[name], int(arrays["state_size"])) for name in names]
        if self.reads_chat:
            self._table, self._table_scale = arrays["table"], arrays["table_scale"]
            self._known = np.count_nonzero(self._table, axis=1) > 0
        self._known_count, self._token_count = 20.0, 20.0
        self._rows: list[np.ndarray] = []
        self._steps = 0

    def push(self, shape: np.ndarray, tokens: np.ndarray, sound: np.ndarray) -> Iterator[float]:
        """Takes the next second. Yields the score of the next that can be decided, if any."""
        parts = [shape, self._embed(tokens)] if self.reads_chat else []
        row = np.concatenate([*parts, sound] if self.hears_sound else parts)
        if self._whole:
            self._rows.append(row)
        else:
            self._rows = [row]
            yield from self._live([row])

    def flush(self) -> Iterator[float]:
        if not self._whole:
            yield from self._live([0 * row for row in self._rows] * self._delay_s)
            return
        forward, backward = self._towers
        later = [backward.step(row) for row in reversed(self._rows)]
        yield from (_sigmoid(forward.step(row) + later.pop()) for row in self._rows)

    def _live(self, rows: Iterable[np.ndarray]) -> Iterator[float]:
        for row in rows:
            logit = self._towers[0].step(row)
            self._steps += 1
            if self._steps > self._delay_s:
                yield _sigmoid(logit)

    def _embed(self, tokens: np.ndarray) -> np.ndarray:
        self._known_count = 0.99 * self._known_count + np.count_nonzero(self._known[tokens])
        self._token_count = 0.99 * self._token_count + len(tokens)
        understood = self._known_count > _KNOWN_LANGUAGE * self._token_count
        return self._table[tokens].sum(0) * (self._table_scale * bag_weight(len(tokens)) * understood)


def bag_weight(tokens: int) -> float:
    """Nearly a mean, but a second with one word in it counts for less than a busy one."""
    return 1 / (tokens + 20)


def _sigmoid(logit: float) -> float:
    return float(1 / (1 + np.exp(-logit)))

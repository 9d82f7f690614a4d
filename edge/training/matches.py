"""Turns a folder for each match, with its chat, sound and marked times, into training examples."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from edge.audio.listener import Listener
from edge.audio.model import SoundModel, load_cue_model
from edge.errors import InputError
from edge.files import MODELS, read_limited
from edge.highlights.features import SOUND_SIZE, ChatFeatures, ChatSecond, SoundFeatures
from edge.loop import Pipeline
from edge.media import SoundSummary
from edge.sources.chat_log import read_chat
from edge.sources.container import Wants
from edge.sources.files import read_recording
from edge.text import as_text, find_table, parse_seconds, split_lines


@dataclass
class Example:
    """One match, a row for each second."""

    shape: np.ndarray
    tokens: list[np.ndarray]
    sound: np.ndarray
    labels: np.ndarray


def read_marks(path: Path) -> list[tuple[float, float]]:
    text = as_text(read_limited(path, "list of highlights", 5), str(path))
    table = find_table(split_lines([text]), starts := ("starts", "start", "from"))
    start, end = (table.column(starts), table.column(("ends", "end", "to"))) if table else (None, None)
    if not table or start is None or end is None:
        raise InputError(f"{path} needs `start` and `end` columns, in seconds or h:mm:ss")
    marks = []
    for line, row in table.rows:
        try:
            marks.append((parse_seconds(row[start]), parse_seconds(row[end])))
        except (ValueError, IndexError):
            raise InputError(f"{path}, row {line}: a time is not in seconds or h:mm:ss. Correct it") from None
    return marks


def marked_seconds(marks: Sequence[tuple[float, float]], length: int) -> np.ndarray:
    labels = np.zeros(length, np.float32)
    for start, end in marks:
        labels[max(0, int(start)) : max(0, math.ceil(end))] = 1
    return labels


def hear(path: Path, model: SoundModel) -> list[SoundSummary]:
    pipeline = Pipeline([Listener(model)])
    media = read_recording([str(path)], Wants(pictures=False))
    return [out for out in pipeline.run_through(media) if isinstance(out, SoundSummary)]


def read_match(folder: Path, inputs: Sequence[str]) -> Example:
    files = [path for path in sorted(folder.iterdir()) if not path.name.startswith(".")]
    chats = [path for path in files if path.name.lower().startswith("chat")]
    recordings = [
        path
        for path in files
        if path not in chats and path.suffix.lower() not in (".csv", ".txt", ".json", ".jsonl")
    ]
    if ("chat" in inputs and not chats) or ("sound" in inputs and not recordings):
        raise InputError(
            f"{folder} needs "
            f"{'a chat.* log' if 'chat' in inputs and not chats else 'a recording with sound'} beside "
            "highlights.csv"
        )
    said: defaultdict[int, ChatSecond] = defaultdict(ChatSecond)
    for message in read_chat(str(chats[0])) if "chat" in inputs else ():
        said[int(message.t)].add(message.text)
    heard = hear(recordings[0], load_cue_model(MODELS)) if "sound" in inputs else []
    length = 1 + (heard[-1].t if heard else max(said, default=0))
    if length < 60:
        raise InputError(f"{folder} holds under a minute of {' and '.join(inputs)}. Give whole matches")
    chat_features, sound_features, sound = (
        ChatFeatures(),
        SoundFeatures(),
        np.zeros((length, SOUND_SIZE), np.float32),
    )
    for second in heard:
        sound[second.t] = sound_features.push(second.features)
    shapes, tokens = zip(*(chat_features.push(said[second]) for second in range(length)), strict=True)
    return Example(
        np.array(shapes), list(tokens), sound, marked_seconds(read_marks(folder / "highlights.csv"), length)
    )


def f_score(scores: np.ndarray, labels: np.ndarray) -> float:
    """Of the top seconds, as many as are marked, the share that are marked."""
    top = np.argsort(-scores, kind="stable")[: int(labels.sum())]
    return float(labels[top].mean()) if len(top) else 0.0

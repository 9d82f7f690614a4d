"""Mixes sound with known segments, whistles and cheers from the recordings that may be trained on."""

import random
from collections import defaultdict
from functools import cache
from pathlib import Path

import av
import numpy as np
from scipy import signal

from edge.audio.model import STEP_S
from edge.events import AUDIO_LABELS
from edge.media import SAMPLE_RATE as RATE
from tools.corpus import CORPUS, DATA, is_held_out_sound, rows
from tools.train.lettering import chance, uniform

STEP = round(RATE * STEP_S)
_CODECS = (
    ("libopus", RATE, 32_000),
    ("libopus", RATE, 20_000),
    ("pcm_mulaw", 8000, 0),
    ("pcm_alaw", 8000, 0),
)
Segment = tuple[np.ndarray, tuple[str, ...]]


def load(path: Path, skip_s: float = 0, most_s: float = 60) -> np.ndarray:
    resampler, parts, length = av.AudioResampler("flt", "mono", RATE), [], 0
    with av.open(str(path)) as file:
        if skip_s:
            file.seek(int(skip_s * av.time_base))
        for frame in file.decode(audio=0):
            frame.pts = None
            parts += [out.to_ndarray()[0] for out in resampler.resample(frame)]
            if (length := length + frame.samples) > most_s * frame.sample_rate:
                break
    return np.concatenate(parts)


def _unit(x: np.ndarray) -> np.ndarray:
    return (x / (np.sqrt(np.mean(x**2)) + 1e-9)).astype(np.float32)


def _db(low: float, high: float) -> float:
    return 10 ** (uniform(low, high) / 20)


@cache
def recordings() -> dict[str, list[np.ndarray]]:
    found = defaultdict(list)
    for row in rows("sounds/sources.csv"):
        if not is_held_out_sound(row):
            found[row["label"]].append(load(CORPUS / "sounds" / row["file"]))
    readers = DATA / "resemble-ai+Resemblyzer" / "audio_data" / "librispeech_train-clean-100"
    found["reading"] = [load(path) for path in sorted(readers.rglob("*.flac"))]
    found["acting"] = [
        load(path, most_s=15)
        for path in sorted((DATA / "voices").rglob("*"))
        if path.suffix in (".ogg", ".g722") and 35_000 < path.stat().st_size < 300_000
    ]
    found["noise"] += [load(path) for path in sorted((DATA / "karolpiczak+ESC-10").glob("*/[123]-*.ogg"))]
    tunes = [
        path
        for path in sorted((DATA / "music").rglob("*"))
        if path.suffix in (".ogg", ".opus", ".mp3") and path.stat().st_size > 900_000
    ]
    found["tunes"] = [load(path, 20, 30) for path in tunes]
    found["commentary"] += found["commentary_ordinary"] + found["commentary_highlight"]
    return {kind: [x for x in sounds if np.sqrt(np.mean(x**2)) > 1e-3] for kind, sounds in found.items()}


def _colour(x: np.ndarray, depth_db: float) -> np.ndarray:
    """Through a random equaliser, and sometimes a narrow channel."""
    bands = np.array([0, 0.01, 0.03, 0.07, 0.15, 0.3, 0.45, 0.55, 0.75, 1])
    gains = 10 ** (np.random.normal(0, depth_db, len(bands)) / 20)
    if chance(0.15):
        gains[random.randint(7, 9) :] = 0.003
    return signal.oaconvolve(x, signal.firwin2(129, bands, gains).astype(np.float32), "same")


def _excerpt(kind: str, length: int, stretch: float = 0.15) -> np.ndarray:
    for _ in range(20):
        source, speed = random.choice(recordings()[kind]), np.exp(uniform(-stretch, stretch))
        needed = int(length * speed) + 2
        if len(source) < needed and kind in ("speech", "reading", "acting", "commentary"):
            source = np.concatenate([source, source[len(source) // 7 :]] * (needed // len(source) + 1))
        elif len(source) < needed:
            source = np.concatenate([source, source[::-1]] * (needed // len(source) // 2 + 1))
        start = random.randint(0, len(source) - needed)
        x = np.interp(np.arange(length) * speed, np.arange(needed), source[start : start + needed])
        x = _unit(x)
        if min(np.std(x[:STEP]), np.std(x[-STEP:])) > 0.35:
            break
    return _unit(_colour(x, 3.5))


def _echo(x: np.ndarray, seconds: float, wet: float) -> np.ndarray:
    """A diffuse tail, or the few distinct reflections of bare walls."""
    tail = np.random.randn(int(seconds * RATE)) * np.logspace(0, -3, int(seconds * RATE))
    if chance(0.3):
        tail[np.random.permutation(len(tail))[random.randint(8, 40) :]] = 0
    tail *= wet / np.linalg.norm(tail)
    tail[0] = 1
    return signal.oaconvolve(x, tail.astype(np.float32))[: len(x)]


def _hum(length: int) -> np.ndarray:
    """From a pure mains tone to a dimmer's buzz."""
    mains = 2 * np.pi * (random.choice((50, 60)) + uniform(-0.1, 0.1) * chance(0.5)) / RATE
    phase, slope = (mains * np.arange(length) % (2 * np.pi)).astype(np.float32), uniform(0.5, 2)
    orders = range(random.choice((1, 1, 2)), random.choice((3, 3, 6, 12, 40)), random.choice((1, 2)))
    return _unit(np.asarray(sum(np.sin(phase * k + uniform(0, 7)) * _db(-9, 0) / k**slope for k in orders)))


def _room_tone(length: int) -> np.ndarray:
    hiss = np.random.randn(length).astype(np.float32)
    hiss = (_unit(_colour(hiss, 6)) if chance(0.4) else hiss) * _db(-85, -56) * (not chance(0.2))
    return hiss + _hum(length) * _db(-80, -46) if chance(0.25) else hiss


def _crowd(length: int) -> np.ndarray:
    if chance(0.65):
        return _excerpt("crowd", length, 0.3)
    if chance(0.5):
        voices = sum(_excerpt("reading", length, 0.4) for _ in range(random.randint(6, 10)))
        return _unit(_echo(np.asarray(voices), uniform(0.4, 1.5), 2))
    roar = signal.sosfilt(
        signal.butter(1, (uniform(200, 600), uniform(800, 2500)), "band", fs=RATE, output="sos"),
        np.random.randn(length),
    )
    return _unit(
        _colour(roar * np.interp(np.linspace(0, 9, length), range(10), np.random.uniform(0.7, 1.3, 10)), 4)
    )


def _machine(length: int) -> np.ndarray:
    """Fans, engines, wind and trains: coloured noise that throbs or gusts, perhaps with a drone."""
    t = np.arange(length, dtype=np.float32) / RATE
    rush = signal.lfilter([1], [1, -uniform(0, 0.995)], np.random.randn(length))
    throb = 1 + uniform(0, 0.8) * np.sin(2 * np.pi * np.exp(uniform(-2, 3.5)) * t)
    base = np.exp(uniform(3.7, 6.5)) * (t + uniform(0, 0.02) * np.sin(t * uniform(0.3, 2)))
    drone = sum(np.sin(2 * np.pi * k * base) * _db(-20, 0) / k for k in range(1, random.randint(2, 9)))
    return _unit(_unit(_colour(rush * throb, 6)) + drone * _db(-20, 0) * chance(0.5))


def _voice(kind: str, length: int) -> np.ndarray:
    if kind == "speech":
        return _excerpt(random.choices(("speech", "reading", "acting"), (4, 3, 3))[0], length, 0.22)
    if kind == "music":
        return _excerpt("music" if chance(0.5) else "tunes", length, 0.3)
    if chance(0.1):
        return _machine(length)
    return _crowd(length) if chance(0.45) else _excerpt("noise" if chance(0.8) else "babble", length, 0.3)


def _segment(label: str, length: int) -> Segment:
    """Sound of a class, and the labels that would be right for it."""
    if label == "silence":
        return _room_tone(length), (label,)
    front, _, back = label.partition("_")
    if back == "noise" and chance(0.3):
        return _excerpt("commentary", length), ("speech", "speech_noise")
    x = _voice(front, length)
    if back:
        x = _unit(x + _voice(back, length) * _db(-13, -2))
    elif label != "noise" and chance(0.35):
        # No real recording is clean, and a faint room is not a second layer.
        x = _unit(x + _voice("noise", length) * _db(-40, -22))
    elif label == "noise" and chance(0.25):
        x = _unit(x + _voice("noise", length) * _db(-12, 0))
    elif label == "speech" and chance(0.2):
        # A pause between sentences, with the recording's own hiss running through it.
        pause = random.randrange(length // 4, length // 2)
        x[pause : pause + int(RATE * uniform(0.3, 1.1))] *= 0.01
        x += np.random.randn(length).astype(np.float32) * _db(-50, -32)
    return x, (label,)


def _whistle() -> np.ndarray:
    if chance(0.2):
        x = random.choice(recordings()["whistle"])
        loud = np.flatnonzero(np.abs(x) > 0.4 * np.abs(x).max())
        x = x[loud[0] : loud[0] + RATE // 3]
        return _unit(np.interp(np.arange(0, len(x) - 1, uniform(0.8, 1.2)), np.arange(len(x)), x))
    t = np.arange(int(RATE * random.choice((uniform(0.15, 0.5), uniform(0.3, 1.6))))) / RATE
    pea = np.sin(2 * np.pi * np.cumsum(uniform(22, 70) * (1 + 0.2 * np.sin(t * 9))) / RATE) * chance(0.6)
    breath = np.minimum(1, np.minimum(t / uniform(0.01, 0.05), (t[-1] - t) / uniform(0.02, 0.1)))
    hertz = uniform(1900, 4200) * (
        1 + uniform(0.005, 0.05) * pea + uniform(0, 0.06) * (breath - 1) + uniform(-0.01, 0.01) * t
    )
    x = np.zeros(len(t))
    for chamber in range(random.choice((1, 1, 2, 3))):
        jitter = np.random.randn(len(t)) * uniform(0, 250)
        phase = 2 * np.pi * np.cumsum(hertz * (1 + chamber * uniform(0.04, 0.09)) + jitter) / RATE
        x += (np.sin(phase) + np.sin(2 * phase) * _db(-40, -14) * (hertz[0] < 3600)) * _db(-8, 0)
    return _unit((x + np.random.randn(len(t)) * _db(-40, -16)) * breath * (1 + uniform(0, 0.6) * pea))


def _coded(x: np.ndarray) -> np.ndarray:
    """Through a codec that cameras and streams use, and back."""
    name, rate, bits_per_s = random.choice(_CODECS)
    encoder, decoder = av.CodecContext.create(name, "w"), av.CodecContext.create(name, "r")
    assert isinstance(encoder, av.AudioCodecContext) and isinstance(decoder, av.AudioCodecContext)
    for codec in (encoder, decoder):
        codec.sample_rate, codec.layout = rate, "mono"
    encoder.format, encoder.bit_rate = "s16", bits_per_s
    encoder.options = {"compression_level": "0"} if name == "libopus" else {}
    frame = av.AudioFrame.from_ndarray(x[None], "flt", "mono")
    frame.sample_rate, frame.pts, resampler = RATE, 0, av.AudioResampler("flt", "mono", RATE)
    heard = [
        each for packet in [*encoder.encode(frame), *encoder.encode(None)] for each in decoder.decode(packet)
    ]
    parts = [out.to_ndarray()[0] for each in heard for out in resampler.resample(each)]
    return np.concatenate([*parts, np.zeros(RATE, np.float32)])[: len(x)]


def programme(seconds: int = 60) -> tuple[np.ndarray, np.ndarray]:
    """Sound, and per step: which classes are right, then boundary, whistle and cheer (-1: unknown)."""
    steps = round(seconds / STEP_S)
    x, truth = np.zeros(steps * STEP, np.float32), np.zeros((steps, len(AUDIO_LABELS) + 3), np.float32)
    at, label, level = 0, "", _db(-38, -8)
    while at < steps:
        label = random.choice([other for other in (*AUDIO_LABELS, *AUDIO_LABELS[1:]) if other != label])
        count = min(steps - at, random.randint(25, 90))
        sound, right = _segment(label, max(count, 20) * STEP)
        span = truth[at : at + count]
        span[:, [AUDIO_LABELS.index(name) for name in right]] = 1
        span[:, -2:] = -1 if len(right) > 1 else 0
        if label.endswith("noise") and len(right) == 1 and count > 50 and chance(0.25):
            onset, rise, hold = random.randint(10, count - 30), uniform(2, 10), uniform(15, 40)
            swell = np.interp(
                np.arange(len(sound)) / STEP - onset, (0, rise, rise + hold, rise + hold + 20), (0, 1, 0.8, 0)
            )
            sound = (sound + _crowd(len(sound)) * swell * _db(4, 16) / (1 + (label != "noise"))) * 0.6
            span[onset:, -1] = -1
            span[onset + int(rise) // 2 : onset + 22, -1] = 1
        x[at * STEP : (at + count) * STEP] = sound[: count * STEP] * (
            1 if label == "silence" else level * _db(-5, 5)
        )
        truth[max(0, at - 1) : at + 1, -3] = at > 0
        at += count
    for _ in range(random.randint(0, 5)):
        blast, start = _whistle(), random.randrange(len(x) - 2 * RATE)
        span = truth[round(start / STEP) : round((start + len(blast)) / STEP)]
        if not span[:, 0].any() or chance(0.5):
            x[start : start + len(blast)] += blast * level * _db(-9, 12)
            truth[max(0, start // STEP - 1) : (start + len(blast)) // STEP + 3, -2] = -1
            span[:, -2], span[:, AUDIO_LABELS.index("noise")] = (
                1,
                np.maximum(span[:, 0], span[:, AUDIO_LABELS.index("noise")]),
            )
    if chance(0.3):
        x = _echo(x, uniform(0.15, 0.8), uniform(0.2, 1)) * 0.8
    if chance(0.25):
        x = x + _hum(len(x)) * min(level * _db(-35, -14), 0.008)
    if chance(0.3):
        x[:] = np.round(x * 2**15) / 2**15
    if chance(0.1):
        x[: (quiet := random.randint(5, 40)) * STEP] = 0
        truth[:quiet] = np.eye(truth.shape[1])[0]
    x = np.clip(x, -1, 1).astype(np.float32)
    return _coded(x) if chance(0.45) else x, truth

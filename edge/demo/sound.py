"""A crowd, a commentator and a whistle, made from noise and harmonics. Each has an RMS of about 1."""

import numpy as np

from edge.media import SAMPLE_RATE

_SYLLABLE_S = 0.19
# The first three formants of five vowels, in Hz.
_VOWELS = np.array(
    [(730, 1090, 2440), (530, 1840, 2480), (300, 2250, 3000), (570, 840, 2410), (330, 900, 2240)]
)


def _band(rng: np.random.Generator, length: int, centre_hz: float, octaves: float) -> np.ndarray:
    hertz = np.fft.rfftfreq(length, 1 / SAMPLE_RATE) + 1
    shape = 1 / (1 + (np.log2(hertz / centre_hz) / octaves) ** 4)
    noise = np.fft.irfft(np.fft.rfft(rng.standard_normal(length)) * shape, length)
    return noise / noise.std()


def crowd(rng: np.random.Generator, thrill: np.ndarray) -> np.ndarray:
    """`thrill`, from 0 to 1 at each sample, lifts a murmur to a roar."""
    return (1 - thrill) * _band(rng, len(thrill), 450, 1.2) + thrill * _band(rng, len(thrill), 950, 0.9)


def voice(rng: np.random.Generator, thrill: np.ndarray) -> np.ndarray:
    """Syllables that mean nothing, higher and with fewer pauses as `thrill` rises."""
    count = round(len(thrill) / SAMPLE_RATE / _SYLLABLE_S)
    starts = np.cumsum(rng.uniform(0.55, 1.45, count))
    place = np.interp(np.linspace(0, starts[-1], len(thrill)), np.r_[0, starts[:-1]], np.arange(count))
    syllable, within = place.astype(int), place % 1

    def glide(values: np.ndarray) -> np.ndarray:
        return np.interp(place, np.arange(count) + 0.5, values)

    pitch_hz = 125 * glide(rng.uniform(0.8, 1.3, count)) * (1 + 1.2 * thrill)
    phase = 2 * np.pi * np.cumsum(pitch_hz) / SAMPLE_RATE
    formants = [glide(column)[::40, None] for column in _VOWELS[rng.integers(5, size=count)].T]
    hertz = pitch_hz[::40, None] * np.arange(1, 25)
    gains = sum(1 / (1 + ((hertz - formant) / (60 + formant / 20)) ** 2) for formant in formants) + 40 / hertz
    gains *= (hertz < 5000) * (300 / hertz) ** (0.7 - 0.4 * thrill[::40, None])
    vowels = sum(gain.repeat(40)[: len(phase)] * np.sin(phase * k) for k, gain in enumerate(gains.T, 1))
    hiss = _band(rng, len(thrill), 5000, 0.7) * (within < 0.2) * (rng.random(count) < 0.4)[syllable]
    spoken = rng.random(count)[syllable] > 0.2 * (1 - thrill)
    return (vowels / np.std(vowels) * np.sin(np.pi * within) ** 1.2 * 1.5 + 0.25 * hiss) * spoken


def whistle(seconds: float) -> np.ndarray:
    t = np.arange(round(seconds * SAMPLE_RATE)) / SAMPLE_RATE
    pea = np.sin(2 * np.pi * 38 * t)
    tone = np.sin(2 * np.pi * np.cumsum(3050 + 70 * pea) / SAMPLE_RATE)
    return tone * (1.3 + 0.4 * pea) * np.minimum(1, np.minimum(t, seconds - t) / 0.03)

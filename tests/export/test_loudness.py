import re
import subprocess

import numpy as np
import pytest

from edge.export.loudness import RATE, SILENT_LUFS, loudness_lufs
from tests.footage import need


@pytest.mark.parametrize("seed", range(4))
def test_loudness_agrees_with_ffmpegs_meter(seed):
    need("ffmpeg")
    rng = np.random.default_rng(seed)
    noise = np.array(
        [np.convolve(row, np.hanning(3 + 9 * seed), "same") for row in rng.normal(size=(2, 8 * RATE))]
    )
    sound = (noise / noise.std() * np.repeat(10 ** rng.uniform(-3, -1, 8), RATE)).astype(np.float32)
    meter = f"ffmpeg -f f32le -ar {RATE} -ac 2 -i - -af ebur128 -f null -".split()
    log = subprocess.run(meter, input=sound.T.tobytes(), capture_output=True, check=True).stderr.decode()
    blocks = np.hsplit(sound, np.sort(rng.integers(sound.shape[1], size=50)))
    assert loudness_lufs(blocks) == pytest.approx(float(re.findall(r"I: +(\S+) LUFS", log)[-1]), abs=0.2)


def test_silence_and_a_moment_too_short_to_judge_are_silent():
    assert loudness_lufs([np.zeros((2, RATE))]) == loudness_lufs([np.ones((2, 100))]) == SILENT_LUFS

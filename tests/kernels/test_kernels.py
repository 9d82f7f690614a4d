import re
import subprocess
import sysconfig
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import setup
from edge.kernels import compare, pixels, sound, text
from tests.footage import need

seeds, sides = st.integers(0, 999), st.integers(1, 40)


def noise(seed, *shape):
    return np.random.default_rng(seed).integers(0, 256, shape, np.uint8)


@given(seeds, sides, sides, st.sampled_from([1, 2, 3, 4, 6, 8, 12, 32]), st.integers(1, 3), st.integers(0, 7))
def test_resampling_by_a_whole_ratio_is_the_mean_of_each_block(seed, height, width, across, down, padding):
    plane = noise(seed, height * down, width * across + padding)[:, : width * across]
    means = plane.reshape(height, down, width, across).mean((1, 3))
    assert np.abs(pixels.resample(plane, (0, 0, 1, 1), width, height) - means).max() <= 3


@given(seeds, sides, sides, sides, st.tuples(*[st.floats(-2, 2)] * 2, *[st.floats(0.001, 3)] * 2))
def test_any_area_of_a_flat_plane_is_flat(seed, rows, columns, size, area):
    plane = np.full((rows + 2, columns + 2), 255 - seed % 256, np.uint8)
    plane[1:-1, 1:-1] = seed % 256
    assert (pixels.resample(plane[1:-1, 1:-1], area, size, size) == seed % 256).all()


@given(seeds, sides, sides)
def test_sampled_planes_are_interleaved_as_ycrcb(seed, height, width):
    y, u, v = (
        noise(seed, 2 * height, 2 * width),
        noise(seed + 1, height, width),
        noise(seed + 2, height, width),
    )
    expected = np.dstack([y, *(plane.repeat(2, 0).repeat(2, 1) for plane in (v, u))])
    assert (pixels.sample_yuv([y, u, v], (0, 0, 1, 1), 2 * width, 2 * height, True) == expected).all()


def test_a_plane_that_would_be_misread_is_refused():
    for plane, area in ((noise(0, 8, 8)[:, ::3], (0, 0, 1, 1)), (noise(0, 8, 8), (0, 0, float("nan"), 1))):
        with pytest.raises(ValueError, match=r"plane|area"):
            pixels.resample(plane, area, 2, 2)


def test_too_few_levels_are_refused():
    with pytest.raises(ValueError, match="levels"):
        pixels.resample(noise(0, 8, 8), (0, 0, 1, 1), 2, 2, np.zeros(255, np.uint8))


@given(seeds, sides, st.integers(16, 63))
def test_resampling_by_any_ratio_is_the_mean_of_each_footprint(seed, width, sixteenths):
    row = noise(seed, 1, 4 * width + 2)
    means = row.repeat(16)[16 : 16 + width * sixteenths].reshape(width, sixteenths).mean(1)
    area = (1 / row.size, 0, width * sixteenths / 16 / row.size, 1)
    assert np.abs(pixels.resample(row, area, width, 1) - means).max() <= 1


@given(seeds, sides, sides)
def test_histograms_split_each_pixel_between_two_bins(seed, height, width):
    image = noise(seed, height, width, 3)
    expected = (1 - np.abs(image.reshape(-1, 3, 1) / 8 - np.arange(33))).clip(0).mean(0)
    np.testing.assert_allclose(compare.histograms(image), expected, atol=1e-5)


@given(seeds, sides, sides, st.integers(1, 6))
def test_coherence_agrees_with_connected_components(seed, height, width, least):
    image = noise(seed, height, width, 3) // 128 * 40 + 100
    y, cr, cb = image.astype(int).transpose(2, 0, 1)
    bins, expected = (y >> 6) * 49 + ((cr - 72) >> 4) * 7 + ((cb - 72) >> 4), np.zeros((2, 196))
    for colour in np.unique(bins):
        _, areas = cv2.connectedComponents((bins == colour).astype(np.uint8), connectivity=4)
        for size in np.bincount(areas.ravel())[1:]:
            expected[int(size < least), colour] += size / bins.size
    np.testing.assert_allclose(compare.coherence(image, least), expected, atol=1e-4)


@given(seeds, st.integers(-8, 8), st.integers(-4, 4))
def test_a_pan_is_found_and_explains_the_blocks(seed, dx, dy):
    scene = noise(seed, 60, 100)
    before, after = scene[10:46, 10:74].copy(), scene[10 + dy : 46 + dy, 10 + dx : 74 + dx].copy()
    assert compare.best_shift(before, after)[:2] == (dx, dy)
    blocks = compare.match_blocks(before, after, (dx, dy))
    in_place = np.abs(before.astype(int) - after).reshape(6, 6, 8, 8).mean((1, 3))
    np.testing.assert_allclose(blocks[0], in_place, atol=1e-3)
    assert not blocks[1, 1:-1, 1:-1].any()
    np.testing.assert_allclose(compare.summarise_blocks(blocks)[:2], blocks[:2].mean((1, 2)), rtol=1e-3)


@given(seeds, sides, sides)
def test_row_distances_are_half_of_l1(seed, rows, columns):
    a, b = noise(seed, 2, rows, columns).astype(np.float32)
    np.testing.assert_allclose(compare.row_distances(a, b), np.abs(a - b).sum(1) / 2)


@given(seeds, st.integers(0, 300), sides, st.integers(2, 40))
def test_frames_are_windowed_without_their_mean(seed, length, hop, size):
    samples, window = noise(seed, length).astype(np.float32), np.hanning(size).astype(np.float32)
    raw = np.array([samples[at : at + size] for at in range(0, length - size + 1, hop)]).reshape(-1, size)
    frames, measures = sound.frame(samples, hop, window)
    np.testing.assert_allclose(frames, (raw - raw.mean(1, keepdims=True)) * window, atol=1e-2)
    np.testing.assert_allclose(measures[:, 0], raw.std(1), atol=1e-2)


@given(st.text(max_size=60))
def test_subwords_are_fnv_hashes_of_words_and_their_runs(line):
    def fnv(data, value=2166136261):
        for byte in data:
            value = (value ^ byte) * 16777619 % 2**32
        return value % 1000

    words = [b" " + word + b" " for word in line.encode(errors="replace").split(b" ") if word]
    parts = [part for word in words for part in (word, *(word[i : i + 4] for i in range(len(word) - 3)))]
    assert text.subwords(line, 1000).tolist() == list(map(fnv, parts))


@pytest.mark.parametrize("compiler", ["x86_64-linux-gnu-gcc", "aarch64-linux-gnu-gcc"])
@pytest.mark.parametrize(
    ("kernel", "loop"), [("pixels", "add_row"), ("pixels", "halve"), ("compare", "add_differences")]
)
def test_the_compiler_vectorises_the_hot_loops(compiler, kernel, loop, tmp_path):
    need(compiler)
    source = tmp_path / f"{kernel}.c"
    subprocess.run(
        [Path(sysconfig.get_path("scripts"), "cython"), f"kernels/{kernel}.pyx", "-o", source], check=True
    )
    # Only the hot loop is compiled: its C is plain, and needs none of Python's headers.
    body = re.search(rf"^static vectorised \w+{loop}\([^;]*?\{{.*?^\}}", source.read_text(), re.S | re.M)[0]
    head = '#include <stdint.h>\n#include <stdlib.h>\n#include "vectorised.h"\ntypedef long Py_ssize_t;\n'
    source.write_text(head + body.removeprefix("static "))
    command = [compiler, *setup.FLAGS, "-Ikernels", "-fopt-info-vec-optimized", "-S", source, "-o-"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "loop vectorized" in result.stderr
    assert ("%ymm" if compiler.startswith("x86") else ".8h" if loop == "halve" else ".16b") in result.stdout


@given(seeds, sides, sides, st.integers(20, 230))
def test_connected_areas_are_those_that_opencv_finds(seed, height, width, level):
    mask = noise(seed, height, width) > level
    ours, (count, theirs) = (
        compare.connected_areas(mask),
        cv2.connectedComponents(mask.view(np.uint8), None, 4),
    )
    assert set(np.unique(ours[mask])) == set(range(1, count))
    assert len(set(zip(ours[mask], theirs[mask], strict=True))) == count - 1
    assert not ours[~mask].any()

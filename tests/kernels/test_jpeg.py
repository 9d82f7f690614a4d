import re

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge.kernels import _jpeg
from edge.kernels.jpeg import Jpeg, size_of
from edge.kernels.pixels import resample

SAMPLINGS = (0x111111, 0x211111, 0x221111, 0x411111)


def scene(seed, width, height):
    coarse = np.random.default_rng(seed).integers(60, 200, (height // 20 + 2, width // 20 + 2, 3), np.uint8)
    return cv2.resize(coarse, (width, height))


def encode(image, **options):
    flags = [
        part for name, value in options.items() for part in (getattr(cv2, f"IMWRITE_JPEG_{name}"), value)
    ]
    return cv2.imencode(".jpg", image, flags)[1].tobytes()


@given(
    st.integers(0, 99),
    st.integers(8, 40),
    st.integers(8, 40),
    st.sampled_from(SAMPLINGS),
    st.integers(0, 5),
    st.integers(0, 1),
)
def test_it_is_the_picture_at_a_quarter(seed, width, height, sampling, restarts, optimise):
    image = scene(seed, 4 * width, 4 * height)
    noisy = cv2.add(image, np.random.default_rng(seed).integers(0, 6, image.shape, np.uint8))
    data = encode(
        noisy, QUALITY=60 + seed % 41, SAMPLING_FACTOR=sampling, RST_INTERVAL=restarts, OPTIMIZE=optimise
    )
    y, cr, cb = cv2.split(cv2.cvtColor(noisy, cv2.COLOR_BGR2YCrCb))
    planes = Jpeg(data).quarter
    assert (size_of(data), planes[0].shape) == ((4 * width, 4 * height), (height, width))
    for ours, whole, slack in zip(planes, (y, cb, cr), (1.5, 8, 8), strict=True):
        assert (
            np.abs(
                ours - cv2.resize(whole, ours.shape[::-1], interpolation=cv2.INTER_AREA).astype(int)
            ).mean()
            < slack
        )


def test_a_usb_cameras_jpeg_has_no_huffman_tables():
    data = encode(scene(0, 64, 48))
    bare = re.sub(rb"\xff\xc4.*?(?=\xff\xda)", b"", data, count=1, flags=re.S)
    assert len(bare) < len(data) - 400
    assert (Jpeg(bare).quarter[0] == Jpeg(data).quarter[0]).all()


@given(
    st.integers(0, 99),
    st.tuples(st.integers(1, 90), st.integers(1, 90)),
    st.sampled_from(SAMPLINGS),
    st.integers(0, 5),
    st.tuples(*[st.integers(-20, 100)] * 2, *[st.integers(1, 60)] * 2),
)
def test_any_area_has_the_pixels_of_a_whole_decode(seed, size, sampling, restarts, rect):
    noise = np.random.default_rng(seed).integers(0, 256, (size[1], size[0], 3), np.uint8)
    data = encode(noise, QUALITY=50 + seed % 51, SAMPLING_FACTOR=sampling, RST_INTERVAL=restarts)
    luma = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_GRAYSCALE)
    x, y, w, h = rect
    expected = luma[np.arange(y, y + h).clip(0, size[1] - 1)][:, np.arange(x, x + w).clip(0, size[0] - 1)]
    planes, area = Jpeg(data).around(np.divide(rect, size * 2), 1)
    assert np.abs(resample(planes[0], area, w, h) - expected.astype(int)).max() <= 1


@given(st.integers(0, 99), st.sampled_from(SAMPLINGS))
def test_half_size_is_the_mean_of_four_pixels_of_each_plane(seed, sampling):
    noise = np.random.default_rng(seed).integers(70, 180, (48, 64, 3), np.uint8)
    jpeg = Jpeg(encode(noise, SAMPLING_FACTOR=sampling))
    for full, half in zip(*(jpeg.around((0, 0, 1, 1), shrink)[0] for shrink in (1, 2)), strict=True):
        assert np.abs(full.reshape(len(half), 2, -1, 2).mean((1, 3)) - half).max() <= 1


def test_other_kinds_and_short_ones_are_left_to_ffmpeg():
    image = scene(0, 64, 48)
    for data in (encode(image, PROGRESSIVE=1), encode(image[..., 0]), encode(image)[:-90], b""):
        with pytest.raises(ValueError, match=r"JPEG|scan"):
            Jpeg(data)


def one_grey_unit(**changes):
    """A scan in which a zero bit means no change, or the end of a block."""
    tables = np.zeros((6, 272), np.uint8)
    tables[:, 0] = 1
    ones, out = np.ones((3, 64), np.uint8), np.zeros((3, 2, 2), np.uint8)
    usual = {"tables": tables, "steps": ones, "layout": ones[:, :2].copy(), "quarter": out}
    return _jpeg.Scan(b"\0", **{"across": 1, "down": 1, "interval": 0, **usual, **changes})


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"layout": np.full((3, 2), 5, np.uint8)}, "1 to 4 blocks"),
        ({"tables": np.zeros((6, 271), np.uint8)}, "three components"),
        ({"tables": np.full((6, 272), 3, np.uint8)}, "Huffman"),
        ({"across": 2}, "output"),
        ({"down": -1}, "empty or too large"),
    ],
)
def test_the_kernel_checks_its_own_arguments(changes, complaint):
    with pytest.raises(ValueError, match=complaint):
        one_grey_unit(**changes)


def test_the_kernel_gives_detail_only_of_units_that_it_has():
    scan, out = one_grey_unit(), np.zeros((3, 8, 8), np.uint8)
    scan.detail(0, 0, 1, 1, 8, out)
    assert (out == 128).all()
    for left, side in ((1, 8), (-1, 8), (0, 4), (0, 16)):
        with pytest.raises(ValueError, match="units"):
            scan.detail(left, 0, 1, 1, side, out)

import re

import cv2
import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from edge.kernels.jpeg import quarter_planes, size_of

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
    planes = quarter_planes(data)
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
    assert (quarter_planes(bare)[0] == quarter_planes(data)[0]).all()


def test_other_kinds_and_short_ones_are_left_to_ffmpeg():
    image = scene(0, 64, 48)
    assert [
        quarter_planes(d)
        for d in (encode(image, PROGRESSIVE=1), encode(image[..., 0]), encode(image)[:-90], b"")
    ] == [None] * 4


@settings(max_examples=500)
@given(st.lists(st.tuples(st.integers(0, 900), st.integers(0, 255)), max_size=6))
def test_a_spoilt_one_gives_planes_of_its_stated_size_or_none(changes):
    data = bytearray(encode(scene(0, 64, 48)))
    for at, value in changes:
        data[at] = value
    planes = quarter_planes(bytes(data))
    assert planes is None or max(plane.shape[1] for plane in planes) == -(-size_of(bytes(data))[0] // 4)

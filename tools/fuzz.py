"""Feeds the picture kernels spoilt JPEGs and odd areas. `.ci/fuzz` runs it under AddressSanitizer."""

import random
import sys
from contextlib import suppress

import cv2
import numpy as np

from edge.kernels.jpeg import Area, Jpeg
from edge.kernels.pixels import sample_yuv

_SAMPLINGS = (0x111111, 0x211111, 0x221111, 0x121111, 0x411111)
_FRAME, _HUFFMAN, _SCAN = b"\xff\xc0", b"\xff\xc4", b"\xff\xda"


def _jpeg() -> bytes:
    size = random.randint(1, 90), random.randint(1, 60)
    coarse = np.frombuffer(random.randbytes(60 * 90 * 3), np.uint8).reshape(60, 90, 3)
    options = {
        cv2.IMWRITE_JPEG_QUALITY: random.choice((5, 60, 100)),
        cv2.IMWRITE_JPEG_SAMPLING_FACTOR: random.choice(_SAMPLINGS),
        cv2.IMWRITE_JPEG_RST_INTERVAL: random.choice((0, 0, 1, 3)),
        cv2.IMWRITE_JPEG_OPTIMIZE: random.randint(0, 1),
    }
    image = cv2.resize(coarse[: random.choice((2, 60))], size)
    return cv2.imencode(".jpg", image, [part for pair in options.items() for part in pair])[1].tobytes()


def _with_longest_codes(data: bytearray) -> None:
    """Make zeros read as 16-bit codes with 15-bit values, so that a block takes all that it can."""
    table = bytes(15) + b"\x01\x0f"
    tables = b"".join(bytes([choice]) + table for choice in (0, 1, 16, 17))
    scan_at = data.rfind(_SCAN)
    data[scan_at + 14 :] = bytes(random.randint(1, 600))
    data[scan_at:scan_at] = _HUFFMAN + (len(tables) + 2).to_bytes(2, "big") + tables


def _spoil(data: bytearray) -> None:
    at, frame_at, scan_at = random.randrange(len(data)), data.find(_FRAME), max(data.rfind(_SCAN), 1)
    match random.randrange(8):
        case 0:
            data[at] ^= 1 << random.randrange(8)
        case 1:
            data[random.randrange(scan_at)] = random.choice((0, 1, 16, 255, random.randrange(256)))
        case 2:
            del data[at + 1 : at + random.choice((2, 20, len(data)))]
        case 3:
            data[at:at] = random.choice(
                (b"\xff", b"\xff\x00" * 40, b"\xff\xd3", bytes(300), random.randbytes(30))
            )
        case 4:
            side = random.choice((0, 1, 8, 9, 200, 8192, 65535))
            at = frame_at + random.choice((5, 7))
            data[at : at + 2] = side.to_bytes(2, "big")
        case 5:
            at = frame_at + random.choice((11, 14, 17))
            data[at : at + 1] = bytes([16 * random.randint(0, 5) + random.randint(0, 5)])
        case 6:
            data[scan_at + 14 :] = random.randbytes(random.randint(0, 900)).replace(b"\xff", b"\xff\x00")
        case 7:
            _with_longest_codes(data)


def _area() -> Area:
    x, y = (random.choice((0, 1, random.random(), random.uniform(-3, 3))) for _ in "xy")
    w, h = (random.choice((1, 1e-9, random.random(), random.uniform(1, 50))) for _ in "wh")
    return x, y, w, h


def _look_at(jpeg: Jpeg) -> None:
    views = [(jpeg.quarter, _area()), jpeg.around(_area(), 1), jpeg.around(_area(), 2)]
    for planes, area in views:
        # A copy ends where its pixels do, so that a read past them is caught.
        step = random.choice((1, 2, 4))
        exact = [plane.repeat(step, 1)[:, step - 1 :: step] for plane in planes]
        sample_yuv(exact, area, random.randint(1, 40), random.randint(1, 40), full_range=False)


def main(cases: int = 20_000, seed: int = 0) -> None:
    random.seed(seed)
    originals, decoded = [_jpeg() for _ in range(200)], 0
    for _ in range(cases):
        data, jpeg = bytearray(random.choice(originals)), None
        for _ in range(random.randint(1, 3)):
            _spoil(data)
        with suppress(ValueError):
            jpeg = Jpeg(bytes(data))
        if jpeg:
            _look_at(jpeg)
            decoded += 1
    print(f"{cases} spoilt JPEGs, of which {decoded} still decoded")
    if decoded < cases // 20:
        sys.exit("too few decoded for the second pass to have been tried")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

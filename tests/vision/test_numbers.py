from pathlib import Path

import numpy as np
import pytest

from edge.demo.scene import Figure, draw_figure
from edge.media import Picture
from edge.vision.finder import overlap
from edge.vision.players.numbers import NumberReader

WIDTH, HEIGHT = 640, 360


@pytest.fixture(scope="module")
def reader():
    return NumberReader(Path("models"))


def pitch():
    return np.full((HEIGHT, WIDTH, 3), (60, 130, 70), np.uint8)


def player(image, number, x, y, height_px, shirt=(40, 40, 200)):
    """Draws a player whose chest is at x, y. Returns their body and their number's box."""
    before = image.copy()
    box = draw_figure(image, (x, y), height_px, Figure(0, 0, 0, shirt, number), 1, 0)
    rows, columns = np.nonzero((image != before).any(2))
    body = columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1
    return [tuple(np.divide(each, (WIDTH, HEIGHT) * 2).tolist()) for each in (body, box)]


@pytest.mark.parametrize(
    ("number", "y", "height_px"),
    [("27", 150, 90), ("8", 120, 260), ("14", 270, 800)],
    ids=["wide shot", "whole body", "cut off by the picture"],
)
def test_a_number_is_read_and_boxed(reader, number, y, height_px):
    image = pitch()
    body, box = player(image, number, 300, y, height_px)
    reading = reader.read(Picture.of_bgr(image), body)
    assert reading.number == number
    assert reading.confidence == reading.chance_of(number) > 0.7 > 10 * reading.chance_of("3")
    assert overlap(reading.box, box) > 0.7


def test_a_bare_shirt_and_bare_grass_have_no_number(reader):
    image = pitch()
    body, _ = player(image, "", 300, 120, 260)
    assert [reader.read(Picture.of_bgr(image), each) for each in (body, (0.8, 0.1, 0.1, 0.5))] == [None, None]


def test_a_still_gives_each_number_once_with_its_body(reader):
    image = pitch()
    left, right = player(image, "23", 150, 120, 240)[0], player(image, "5", 450, 140, 150, (200, 60, 30))[0]
    both = (left[0], left[1], right[0] + right[2] - left[0], left[3])
    found = reader.numbers_in_still(Picture.of_bgr(image), [both, left, right])
    assert {reading.number: body for reading, body in found} == {"23": left, "5": right}
    assert len(found) == 2

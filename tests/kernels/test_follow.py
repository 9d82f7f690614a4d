from itertools import product

import numpy as np
import pytest

from edge.kernels.follow import GOOD_COST, STEP_COST, follow


def reference(before, after, box, guess):
    xs = (box[0] + box[2] * (2 * np.arange(6) + 1) // 12).clip(0, before.shape[1] - 1)
    ys = (box[1] + box[3] * (2 * np.arange(10) + 1) // 20).clip(0, before.shape[0] - 1)
    first_step = max(2, box[3] // 12)

    def cost(shift):
        moved = after[
            np.ix_((ys + shift[1]).clip(0, len(after) - 1), (xs + shift[0]).clip(0, after.shape[1] - 1))
        ]
        away = STEP_COST * np.abs(np.subtract(shift, guess)).sum() // first_step
        return np.abs(moved.astype(int) - before[np.ix_(ys, xs)]).sum() + away

    best = tuple(guess)
    for reach in (2, 8):
        centre, step, across, down = guess, first_step, reach, reach // 2
        while step:
            around = product(range(-down, down + 1), range(-across, across + 1))
            best = min([best, *((centre[0] + i * step, centre[1] + j * step) for j, i in around)], key=cost)
            centre, step, across, down = best, step // 2, 1, 1
        if cost(best) <= GOOD_COST:
            break
    return list(best)


@pytest.mark.parametrize("seed", range(12))
def test_it_equals_numpy_on_any_shape_and_boxes_past_the_edge(seed):
    rng = np.random.default_rng(seed)
    before, after = rng.integers(0, rng.choice([16, 256]), (2, *rng.integers(1, 70, 2), 3), np.uint8)
    boxes = np.hstack([rng.integers(-30, 80, (3, 2)), rng.integers(0, 90, (3, 2))])
    guesses = rng.integers(-40, 40, (3, 2))
    wanted = [reference(before, after, box, guess) for box, guess in zip(boxes, guesses, strict=True)]
    assert follow(before, after, boxes, guesses).tolist() == wanted


def test_pictures_of_different_sizes_are_refused():
    with pytest.raises(ValueError, match="same"):
        follow(
            np.zeros((4, 4, 3), np.uint8), np.zeros((4, 5, 3), np.uint8), np.zeros((0, 4)), np.zeros((0, 2))
        )

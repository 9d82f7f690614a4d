# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""Block matching of boxes from one picture to the next."""

from libc.stdint cimport int32_t, uint8_t
from libc.stdlib cimport abs

cdef enum:
    COLUMNS = 6
    ROWS = 10
    STEPS_PER_HEIGHT = 12
    NEAR_STEPS = 2
    FAR_STEPS = 8


cdef struct Search:
    int xs[COLUMNS]
    int ys[ROWS]
    int values[ROWS * COLUMNS * 3]
    int guess_x, guess_y, first_step, step_cost
    int best_x, best_y, best


cdef inline int within(int value, int count) noexcept nogil:
    return min(max(value, 0), count - 1)


cdef inline void attempt(Search* search, const uint8_t[:, :, ::1] image, int dx, int dy) noexcept nogil:
    """Keeps this shift if it costs less than the best so far."""
    cdef int row, column
    cdef int total = search.step_cost * (abs(dx - search.guess_x) + abs(dy - search.guess_y)) // search.first_step
    cdef int offsets[COLUMNS]
    cdef int* value = search.values
    cdef const uint8_t* line
    cdef const uint8_t* pixel
    for column in range(COLUMNS):
        offsets[column] = 3 * within(search.xs[column] + dx, image.shape[1])
    for row in range(ROWS):
        if total >= search.best:
            return
        line = &image[within(search.ys[row] + dy, image.shape[0]), 0, 0]
        for column in range(COLUMNS):
            pixel = line + offsets[column]
            total += abs(pixel[0] - value[0]) + abs(pixel[1] - value[1]) + abs(pixel[2] - value[2])
            value += 3
    if total < search.best:
        search.best, search.best_x, search.best_y = total, dx, dy


cdef void descend(Search* search, const uint8_t[:, :, ::1] image, int across, int down) noexcept nogil:
    """So many steps each way from the guess, then ever shorter steps around the best."""
    cdef int row, column, x = search.guess_x, y = search.guess_y, step = search.first_step
    while step:
        for row in range(-down, down + 1):
            for column in range(-across, across + 1):
                attempt(search, image, x + column * step, y + row * step)
        x, y, step, across, down = search.best_x, search.best_y, step // 2, 1, 1


def follow(const uint8_t[:, :, ::1] before, const uint8_t[:, :, ::1] after, const int32_t[:, ::1] boxes,
           int32_t[:, ::1] shifts, int step_cost, int good_cost):
    """Each shift is a guess on the way in, and the best match near it on the way out."""
    cdef Search search
    cdef int index, row, column, channel
    with nogil:
        for index in range(boxes.shape[0]):
            for column in range(COLUMNS):
                search.xs[column] = within(
                    boxes[index, 0] + boxes[index, 2] * (2 * column + 1) // (2 * COLUMNS), before.shape[1])
            for row in range(ROWS):
                search.ys[row] = within(
                    boxes[index, 1] + boxes[index, 3] * (2 * row + 1) // (2 * ROWS), before.shape[0])
                for column in range(COLUMNS):
                    for channel in range(3):
                        search.values[(row * COLUMNS + column) * 3 + channel] = (
                            before[search.ys[row], search.xs[column], channel])
            search.first_step, search.step_cost = max(2, boxes[index, 3] // STEPS_PER_HEIGHT), step_cost
            search.guess_x, search.guess_y, search.best = shifts[index, 0], shifts[index, 1], 1 << 30
            attempt(&search, after, search.guess_x, search.guess_y)
            descend(&search, after, NEAR_STEPS, NEAR_STEPS // 2)
            if search.best > good_cost:
                descend(&search, after, FAR_STEPS, FAR_STEPS // 2)
            shifts[index, 0], shifts[index, 1] = search.best_x, search.best_y

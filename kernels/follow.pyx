# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""Block matching of boxes from one picture to the next."""

from libc.stdint cimport int32_t, uint8_t
from libc.stdlib cimport abs

cdef enum:
    COLUMNS = 6
    ROWS = 10
    REACH = 4


cdef struct Patch:
    int xs[COLUMNS]
    int ys[ROWS]
    int values[ROWS * COLUMNS * 3]


cdef inline int within(int value, int count) noexcept nogil:
    return min(max(value, 0), count - 1)


cdef int difference(Patch* patch, const uint8_t[:, :, ::1] image, int dx, int dy, int total,
                    int limit) noexcept nogil:
    """`total` plus the patch's difference from the image, or anything from `limit` up once it is past that."""
    cdef int row, column
    cdef int offsets[COLUMNS]
    cdef const int* value = patch.values
    cdef const uint8_t* line
    cdef const uint8_t* pixel
    for column in range(COLUMNS):
        offsets[column] = 3 * within(patch.xs[column] + dx, image.shape[1])
    for row in range(ROWS):
        if total >= limit:
            break
        line = &image[within(patch.ys[row] + dy, image.shape[0]), 0, 0]
        for column in range(COLUMNS):
            pixel = line + offsets[column]
            total += abs(pixel[0] - value[0]) + abs(pixel[1] - value[1]) + abs(pixel[2] - value[2])
            value += 3
    return total


def follow(const uint8_t[:, :, ::1] before, const uint8_t[:, :, ::1] after, const int32_t[:, ::1] boxes,
           int32_t[:, ::1] shifts, int step_cost):
    """Each shift is a guess on the way in, and the best match near it on the way out."""
    cdef Patch patch
    cdef int index, row, column, channel, step, first_step, reach, i, j, x, y, best_x, best_y, best, cost
    with nogil:
        for index in range(boxes.shape[0]):
            for column in range(COLUMNS):
                x = boxes[index, 0] + boxes[index, 2] * (2 * column + 1) // (2 * COLUMNS)
                patch.xs[column] = within(x, before.shape[1])
            for row in range(ROWS):
                y = boxes[index, 1] + boxes[index, 3] * (2 * row + 1) // (2 * ROWS)
                patch.ys[row] = within(y, before.shape[0])
                for column in range(COLUMNS):
                    for channel in range(3):
                        patch.values[(row * COLUMNS + column) * 3 + channel] = (
                            before[patch.ys[row], patch.xs[column], channel])
            step = first_step = max(2, boxes[index, 3] // 12)
            best_x, best_y, reach = shifts[index, 0], shifts[index, 1], REACH
            best = difference(&patch, after, best_x, best_y, 0, 1 << 30)
            while step:
                x, y = best_x, best_y
                for row in range(-reach, reach + 1):
                    for column in range(-reach, reach + 1):
                        i, j = x + column * step, y + row * step
                        cost = step_cost * (abs(i - shifts[index, 0]) + abs(j - shifts[index, 1])) // first_step
                        cost = difference(&patch, after, i, j, cost, best)
                        if cost < best:
                            best, best_x, best_y = cost, i, j
                step, reach = step // 2, 1
            shifts[index, 0], shifts[index, 1] = best_x, best_y

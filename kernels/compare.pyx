# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""Colour statistics of a thumbnail, and how two thumbnails differ."""

from libc.math cimport fabsf, sqrt
from libc.stdint cimport int32_t, uint8_t
from libc.stdlib cimport abs

cdef extern from "vectorised.h":
    ctypedef void vectorised

cdef enum:
    BLOCK_W = 8
    BLOCK_H = 6
    REACH = 2


cdef inline int chroma_bin(int value) noexcept nogil:
    # Chroma seldom strays far from 128, and grey must not sit on the edge of a bin.
    return min(max((value - 72) >> 4, 0), 6)


def coherence(const uint8_t[:, :, ::1] image, int least, float[:, ::1] out, int32_t[:, ::1] work):
    """Per colour bin, the shares of pixels in connected areas of at least `least`, and the rest."""
    cdef int height = image.shape[0], width = image.shape[1], count = height * width
    cdef int i, at, colour, size, head, side, other
    cdef const uint8_t* pixel = &image[0, 0, 0]
    cdef int32_t* bins = &work[0, 0]
    cdef int32_t* queue = &work[1, 0]
    with nogil:
        for i in range(count):
            bins[i] = (pixel[3 * i] >> 6) * 49 + chroma_bin(pixel[3 * i + 1]) * 7 + chroma_bin(pixel[3 * i + 2])
        for i in range(count):
            colour = bins[i]
            if colour < 0:
                continue
            queue[0], bins[i], head, size = i, -1, 0, 1
            while head < size:
                at = queue[head]
                head += 1
                for side in range(4):
                    if side == 0:
                        other = at - width
                    elif side == 1:
                        other = at + width
                    elif side == 2:
                        other = at - 1 if at % width else -1
                    else:
                        other = at + 1 if (at + 1) % width else -1
                    if 0 <= other < count and bins[other] == colour:
                        bins[other] = -1
                        queue[size] = other
                        size += 1
            out[<int>(size < least), colour] += <float>size / count


def histograms(const uint8_t[:, :, ::1] image, float[:, ::1] out):
    """Per channel, shares in bins eight levels wide; a pixel is split between its two nearest."""
    cdef Py_ssize_t i, channel, count = image.shape[0] * image.shape[1]
    cdef const uint8_t* pixel = &image[0, 0, 0]
    cdef int value
    cdef int[3][33] counts
    with nogil:
        for channel in range(3):
            for i in range(33):
                counts[channel][i] = 0
        for i in range(count):
            for channel in range(3):
                value = pixel[3 * i + channel]
                counts[channel][value >> 3] += 8 - (value & 7)
                counts[channel][(value >> 3) + 1] += value & 7
        for channel in range(3):
            for i in range(33):
                out[channel, i] = counts[channel][i] / (8.0 * count)


cdef vectorised add_differences(const uint8_t* a, const uint8_t* b, int width, int rows, int stride, int* out) noexcept nogil:
    cdef int x, y, total = 0
    for y in range(rows):
        for x in range(width):
            total += abs(<int>a[y * stride + x] - <int>b[y * stride + x])
    out[0] = total


cdef inline int block_difference(const uint8_t* a, const uint8_t* b, int stride) noexcept nogil:
    cdef int x, y, total = 0
    for y in range(BLOCK_H):
        for x in range(BLOCK_W):
            total += abs(<int>a[y * stride + x] - <int>b[y * stride + x])
    return total


def best_shift(const uint8_t[:, ::1] before, const uint8_t[:, ::1] after, int reach_x, int reach_y):
    """The shift into `before` under which the overlap differs least, and that mean difference."""
    cdef int height = after.shape[0], width = after.shape[1], dx, dy, total, best_x = 0, best_y = 0
    cdef float cost, best = 1e9
    with nogil:
        for dy in range(-reach_y, reach_y + 1):
            for dx in range(-reach_x, reach_x + 1):
                add_differences(&before[max(dy, 0), max(dx, 0)], &after[max(-dy, 0), max(-dx, 0)],
                                width - abs(dx), height - abs(dy), width, &total)
                # A small overlap matches by luck, so distance costs a little.
                cost = (<float>total / ((width - abs(dx)) * (height - abs(dy))) + 1) * (1 + 0.02 * (abs(dx) + abs(dy))) - 1
                if cost < best:
                    best, best_x, best_y = cost, dx, dy
    return best_x, best_y, best


def match_blocks(const uint8_t[:, ::1] before, const uint8_t[:, ::1] after, int shift_x, int shift_y, float[:, :, ::1] out):
    """Per block of `after`: difference in place, least difference nearby, texture, and motion."""
    cdef int height = after.shape[0], width = after.shape[1]
    cdef int row, column, x, y, i, j, around, best, cost, best_x, best_y, mean, texture, x0, y0
    cdef const uint8_t* block
    with nogil:
        for row in range(out.shape[1]):
            for column in range(out.shape[2]):
                x, y = column * BLOCK_W, row * BLOCK_H
                block = &after[y, x]
                best, best_x, best_y = block_difference(block, &before[y, x], width), x, y
                out[0, row, column] = best / <float>(BLOCK_W * BLOCK_H)
                for around in range(2 if shift_x or shift_y else 1):
                    x0 = min(max(x + around * shift_x, 0), width - BLOCK_W)
                    y0 = min(max(y + around * shift_y, 0), height - BLOCK_H)
                    for j in range(max(y0 - REACH, 0), min(y0 + REACH, height - BLOCK_H) + 1):
                        for i in range(max(x0 - REACH - 1, 0), min(x0 + REACH + 1, width - BLOCK_W) + 1):
                            cost = block_difference(block, &before[j, i], width)
                            if cost < best:
                                best, best_x, best_y = cost, i, j
                mean = texture = 0
                for j in range(BLOCK_H):
                    for i in range(BLOCK_W):
                        mean += block[j * width + i]
                for j in range(BLOCK_H):
                    for i in range(BLOCK_W):
                        texture += abs(block[j * width + i] * BLOCK_W * BLOCK_H - mean)
                out[1, row, column] = best / <float>(BLOCK_W * BLOCK_H)
                out[2, row, column] = texture / <float>((BLOCK_W * BLOCK_H) ** 2)
                out[3, row, column] = x - best_x
                out[4, row, column] = y - best_y


def summarise_blocks(const float[:, ::1] blocks):
    """Over the blocks that are not empty bars: what motion leaves unexplained, and the motion."""
    cdef Py_ssize_t i
    cdef double count = 1e-3, textured = 1e-3, still = 0, moved = 0, ratio, ratios = 0
    cdef double well = 0, badly = 0, dx = 0, dy = 0, square = 0
    for i in range(blocks.shape[1]):
        if blocks[2, i] < 0.3 and blocks[0, i] < 0.3:
            continue
        count += 1
        still += blocks[0, i]
        moved += blocks[1, i]
        ratio = min(blocks[1, i] / (blocks[2, i] + 3), 2)
        ratios += ratio
        if blocks[2, i] > 4:
            textured += 1
            well += ratio < 0.4
            badly += ratio > 0.75
            dx += blocks[3, i]
            dy += blocks[4, i]
            square += blocks[3, i] ** 2 + blocks[4, i] ** 2
    square = square / textured - (dx / textured) ** 2 - (dy / textured) ** 2
    return still / count, moved / count, ratios / count, well / textured, badly / textured, sqrt(max(square, 0))


def row_distances(const float[:, ::1] a, const float[:, ::1] b):
    """Half the L1 distance between each pair of rows."""
    cdef Py_ssize_t row, i
    cdef float total
    distances = []
    for row in range(a.shape[0]):
        total = 0
        for i in range(a.shape[1]):
            total += fabsf(a[row, i] - b[row, i])
        distances.append(total / 2)
    return distances

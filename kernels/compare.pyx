# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""Colour statistics of a thumbnail, and how two thumbnails differ."""

from libc.math cimport fabsf, sqrt
from libc.stdint cimport int32_t, uint8_t
from libc.stdlib cimport abs
from libc.string cimport memcpy

cdef extern from "vectorised.h":
    ctypedef void vectorised

cdef enum:
    BLOCK_W = 8
    BLOCK_H = 6
    REACH = 2


cdef inline int chroma_bin(int value) noexcept nogil:
    # Chroma seldom strays far from 128, and grey must not sit on the edge of a bin.
    return min(max((value - 72) >> 4, 0), 6)


cdef inline int root_of(int32_t* parents, int run) noexcept nogil:
    while parents[run] != run:
        parents[run] = parents[parents[run]]
        run = parents[run]
    return run


def coherence(const uint8_t[:, :, ::1] image, int least, float[:, ::1] out, int32_t[:, ::1] work):
    """Per colour bin, the shares of pixels in connected areas of at least `least`, and the rest."""
    cdef int height = image.shape[0], width = image.shape[1], count = height * width
    cdef int i, x, y, other, own = 0
    cdef const uint8_t* pixel = &image[0, 0, 0]
    cdef int32_t* bins = &work[0, 0]
    cdef int32_t* parents = &work[1, 0]
    cdef int32_t* sizes = &work[2, 0]
    with nogil:
        for i in range(count):
            bins[i] = (pixel[3 * i] >> 6) * 49 + chroma_bin(pixel[3 * i + 1]) * 7 + chroma_bin(pixel[3 * i + 2])
            sizes[i] = 0
        # Each run of one colour is joined to the runs that it touches in the row above.
        for y in range(height):
            for x in range(width):
                i = y * width + x
                own = own if x and bins[i] == bins[i - 1] else i
                parents[i] = own
                sizes[own] += 1
                if y and bins[i] == bins[i - width] and (own == i or bins[i - width - 1] != bins[i]):
                    other = root_of(parents, i - width)
                    if other != own:
                        parents[own], sizes[other], sizes[own] = other, sizes[other] + sizes[own], 0
                        own = other
        for i in range(count):
            if sizes[i]:
                out[<int>(sizes[i] < least), bins[i]] += <float>sizes[i] / count


def connected_areas(const uint8_t[:, ::1] mask, int32_t[:, ::1] out, int32_t[::1] parents):
    """Numbers the areas of `mask` from 1, in the order that they are met; the rest of `out` is 0."""
    cdef int width = mask.shape[1], count = mask.shape[0] * width, i, own, other, areas = 0
    cdef const uint8_t* cell = &mask[0, 0]
    cdef int32_t* label = &out[0, 0]
    with nogil:
        for i in range(count):
            parents[i] = parents[i - 1] if cell[i] and i % width and cell[i - 1] else i
            if cell[i] and i >= width and cell[i - width]:
                own, other = root_of(&parents[0], i), root_of(&parents[0], i - width)
                parents[max(own, other)] = min(own, other)
        for i in range(count):
            own = root_of(&parents[0], i)
            if cell[i] and own == i:
                areas += 1
                label[i] = areas
            else:
                label[i] = label[own] if cell[i] else 0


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


cdef vectorised add_differences(const uint8_t* a, const uint8_t* b, int count, int* out) noexcept nogil:
    cdef int i, total = 0
    for i in range(count):
        total += abs(<int>a[i] - <int>b[i])
    out[0] = total


cdef inline int block_difference(const uint8_t* a, const uint8_t* b) noexcept nogil:
    cdef int i, total = 0
    for i in range(BLOCK_W * BLOCK_H):
        total += abs(<int>a[i] - <int>b[i])
    return total


def best_shift(const uint8_t[:, ::1] before, const uint8_t[:, ::1] after, int reach_x, int reach_y, uint8_t[:, ::1] work):
    """The shift into `before` under which the overlap differs least, and that mean difference."""
    cdef int height = after.shape[0], dx, dy, y, width, total, best_x = 0, best_y = 0
    cdef float cost, best = 1e9
    with nogil:
        for dx in range(-reach_x, reach_x + 1):
            # With the overlapping columns packed, each overlap is one run of bytes.
            width = after.shape[1] - abs(dx)
            for y in range(height):
                memcpy(&work[0, y * width], &before[y, max(dx, 0)], width)
                memcpy(&work[1, y * width], &after[y, max(-dx, 0)], width)
            for dy in range(-reach_y, reach_y + 1):
                add_differences(&work[0, max(dy, 0) * width], &work[1, max(-dy, 0) * width], width * (height - abs(dy)), &total)
                # A small overlap matches by luck, so distance costs a little.
                cost = (<float>total / (width * (height - abs(dy))) + 1) * (1 + 0.02 * (abs(dx) + abs(dy))) - 1
                if cost < best:
                    best, best_x, best_y = cost, dx, dy
    return best_x, best_y, best


def match_blocks(const uint8_t[:, ::1] before, const uint8_t[:, ::1] after, int shift_x, int shift_y,
                 float[:, :, ::1] out, uint8_t[:, :, ::1] strips):
    """Per block of `after`: difference in place, least difference nearby, texture, and motion."""
    cdef int height = after.shape[0], width = after.shape[1]
    cdef int row, column, x, y, i, j, around, best, cost, best_x, best_y, mean, texture, x0, y0
    cdef uint8_t[BLOCK_W * BLOCK_H] block
    with nogil:
        # A strip for each column, one block wide, so that any block is one run of bytes.
        for x in range(width - BLOCK_W + 1):
            for y in range(height):
                memcpy(&strips[x, y, 0], &before[y, x], BLOCK_W)
        for row in range(out.shape[1]):
            for column in range(out.shape[2]):
                x, y = column * BLOCK_W, row * BLOCK_H
                for j in range(BLOCK_H):
                    memcpy(&block[j * BLOCK_W], &after[y + j, x], BLOCK_W)
                best, best_x, best_y = block_difference(block, &strips[x, y, 0]), x, y
                out[0, row, column] = best / <float>(BLOCK_W * BLOCK_H)
                for around in range(2 if shift_x or shift_y else 1):
                    x0 = min(max(x + around * shift_x, 0), width - BLOCK_W)
                    y0 = min(max(y + around * shift_y, 0), height - BLOCK_H)
                    for j in range(max(y0 - REACH, 0), min(y0 + REACH, height - BLOCK_H) + 1):
                        for i in range(max(x0 - REACH - 1, 0), min(x0 + REACH + 1, width - BLOCK_W) + 1):
                            cost = block_difference(block, &strips[i, j, 0])
                            if cost < best:
                                best, best_x, best_y = cost, i, j
                mean = texture = 0
                for i in range(BLOCK_W * BLOCK_H):
                    mean += block[i]
                for i in range(BLOCK_W * BLOCK_H):
                    texture += abs(block[i] * BLOCK_W * BLOCK_H - mean)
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

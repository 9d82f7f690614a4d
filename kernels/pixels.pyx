# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""Resampling straight from a decoder's planes."""

from libc.math cimport ceil, fabs, floor
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

cdef extern from "vectorised.h":
    ctypedef void vectorised

cdef enum:
    FURTHEST_PX = 1 << 24
    # Pairs of columns are averaged until a footprint is under four wide, so it touches five at most.
    TAPS = 5


cdef vectorised add_row(uint16_t* total, const uint8_t* row, Py_ssize_t step, uint16_t weight, Py_ssize_t count) noexcept nogil:
    """Only a constant step vectorises. Packed formats, such as YUYV and NV12, have steps of 2 and 4."""
    cdef Py_ssize_t i
    if step == 1:
        for i in range(count):
            total[i] += <uint16_t>(row[i] * weight)
    elif step == 2:
        for i in range(count):
            total[i] += <uint16_t>(row[2 * i] * weight)
    else:
        for i in range(count):
            total[i] += <uint16_t>(row[4 * i] * weight)


cdef vectorised halve(const uint16_t* total, uint16_t* out, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(count):
        out[i] = <uint16_t>(total[2 * i] + total[2 * i + 1] + 1) >> 1


cdef vectorised to_quarter_levels(uint16_t* total, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(count):
        total[i] = <uint16_t>(total[i] + 8) >> 4


cdef vectorised pack_pairs(const uint8_t* luma, const uint8_t* red, const uint8_t* blue, uint8_t* out, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(count):
        out[6 * i], out[6 * i + 1], out[6 * i + 2] = luma[2 * i], red[i], blue[i]
        out[6 * i + 3], out[6 * i + 4], out[6 * i + 5] = luma[2 * i + 1], red[i], blue[i]


cdef inline uint64_t covered_sixteenths(int begin, int end, int column) noexcept nogil:
    return max(min(end, 16 * column + 16) - max(begin, 16 * column), 0)


def resample(const uint8_t[:, :] plane, double left, double top, double width, double height,
             const uint8_t[::1] levels, uint8_t[:, ::1] out, uint16_t[:, ::1] sums, uint64_t[:, ::1] work):
    """Average each output pixel's footprint, which is at least one pixel: bilinear when enlarging.

    Of a footprint over three rows high, two or four evenly spaced rows are read.
    `levels` maps each mean to its output.
    """
    if levels.shape[0] < 256:
        raise ValueError("the levels must have 256 entries")
    if min(plane.shape[0], plane.shape[1], out.shape[0], out.shape[1]) < 1 or (plane.shape[1] > 1 and plane.strides[1] not in (1, 2, 4)):
        raise ValueError("a plane and its output are not empty, and its columns are 1, 2 or 4 bytes apart")
    if sums.shape[0] < 2 or work.shape[0] < 3 or sums.shape[1] < plane.shape[1] + TAPS or work.shape[1] < out.shape[1]:
        raise ValueError("the working space is too small")
    if not (0 < width < FURTHEST_PX and 0 < height < FURTHEST_PX and fabs(left) < FURTHEST_PX and fabs(top) < FURTHEST_PX):
        raise ValueError("the area must be positive and finite")
    cdef Py_ssize_t rows = plane.shape[0], columns = plane.shape[1], out_w = out.shape[1]
    cdef Py_ssize_t x, y, i, first, count
    cdef double step_x = width / out_w, step_y = height / out.shape[0]
    cdef double span_x = min(max(step_x, 1), columns), span_y = min(max(step_y, 1), rows), edge
    cdef int halvings = 0, taps = 2 if span_y <= 6 else 4
    # Pairs of columns are averaged first, which vectorises, for as long as that blurs little.
    while span_x >= 4 << halvings or (span_x == 2 << halvings and left == 0):
        halvings += 1
    cdef uint32_t span = <uint32_t>(span_x * 16 / (1 << halvings) + 0.5), covered, done, scale
    cdef uint64_t* starts = &work[0, 0]
    cdef uint64_t* weights = &work[1, 0]
    cdef uint64_t* last_weights = &work[2, 0]
    cdef uint64_t four
    cdef int begin
    cdef uint16_t* total
    cdef const uint8_t* table = &levels[0]
    cdef uint8_t* target
    cdef bint is_aligned
    with nogil:
        # Footprints in sixteenths of an averaged column, moved inside the plane.
        span = min(span, <uint32_t>(columns >> halvings) * 16)
        for x in range(out_w):
            edge = (left + (x + 0.5) * step_x - span_x / 2) * 16 / (1 << halvings) + 0.5
            starts[x] = <uint32_t>min(max(edge, 0), (columns >> halvings) * 16 - span)
        first, scale = starts[0] >> 4, (1 << 20) // (span * 4)
        count = min(<Py_ssize_t>((starts[out_w - 1] + span) >> 4) + 1, columns >> halvings) - first
        is_aligned = span == 16
        for x in range(out_w):
            starts[x] -= first * 16
            is_aligned = is_aligned and starts[x] == <uint64_t>x * 16
            begin, weights[x] = starts[x] & 15, 0
            for i in range(4):
                weights[x] = weights[x] << 16 | covered_sixteenths(begin, begin + span, i)
            last_weights[x] = covered_sixteenths(begin, begin + span, 4)
            starts[x] >>= 4
        for y in range(out.shape[0]):
            total = &sums[0, 0]
            memset(total, 0, 2 * (count << halvings))
            edge = min(max(top + (y + 0.5) * step_y - span_y / 2, 0), rows - span_y)
            if span_y > 3:
                for i in range(taps):
                    x = <Py_ssize_t>(edge + (i + 0.5) * span_y / taps)
                    add_row(total, &plane[x, first << halvings], plane.strides[1], 64 // taps, count << halvings)
            else:
                done = 0
                for i in range(<Py_ssize_t>floor(edge), min(<Py_ssize_t>ceil(edge + span_y), rows)):
                    covered = <uint32_t>(min(i + 1 - edge, span_y) / span_y * 64 + 0.5)
                    add_row(total, &plane[i, first << halvings], plane.strides[1], covered - done, count << halvings)
                    done = covered
            for i in range(1, halvings + 1):
                halve(total, &sums[i % 2, 0], count << (halvings - i))
                total = &sums[i % 2, 0]
            target = &out[y, 0]
            if is_aligned:
                for x in range(out_w):
                    target[x] = table[(total[x] + 32) >> 6]
                continue
            to_quarter_levels(total, count)
            memset(total + count, 0, 2 * TAPS)
            for x in range(out_w):
                # One product weighs four columns at once: their sum lands in its top 16 bits.
                memcpy(&four, total + starts[x], 8)
                covered = (four * weights[x] >> 48) + total[starts[x] + 4] * last_weights[x]
                target[x] = table[(covered * scale + (1 << 19)) >> 20]


def interleave(const uint8_t[:, ::1] luma, const uint8_t[:, ::1] red, const uint8_t[:, ::1] blue, uint8_t[:, :, ::1] out):
    """Pack luma with chroma of half its size, rounded up."""
    cdef Py_ssize_t rows = (luma.shape[0] + 1) // 2, columns = (luma.shape[1] + 1) // 2
    if (red.shape[0], red.shape[1], blue.shape[0], blue.shape[1]) != (rows, columns, rows, columns):
        raise ValueError("the chroma planes must be half the size of the luma")
    if (out.shape[0], out.shape[1], out.shape[2]) != (luma.shape[0], luma.shape[1], 3):
        raise ValueError("the output must be the size of the luma")
    cdef Py_ssize_t y, last = luma.shape[1] - 1
    with nogil:
        for y in range(luma.shape[0] if columns else 0):
            pack_pairs(&luma[y, 0], &red[y >> 1, 0], &blue[y >> 1, 0], &out[y, 0, 0], luma.shape[1] >> 1)
            out[y, last, 0], out[y, last, 1], out[y, last, 2] = luma[y, last], red[y >> 1, last >> 1], blue[y >> 1, last >> 1]

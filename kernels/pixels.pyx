# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""Resampling straight from a decoder's planes."""

from libc.math cimport ceil, floor
from libc.stdint cimport uint8_t, uint16_t, uint32_t
from libc.string cimport memset

cdef extern from "vectorised.h":
    ctypedef void vectorised


cdef vectorised add_row(uint16_t* total, const uint8_t* row, uint16_t weight, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(count):
        total[i] += <uint16_t>(row[i] * weight)


cdef vectorised halve(const uint16_t* total, uint16_t* out, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(count):
        out[i] = <uint16_t>(total[2 * i] + total[2 * i + 1] + 1) >> 1


def resample(const uint8_t[:, :] plane, double left, double top, double width, double height,
             const uint8_t[::1] levels, uint8_t[:, :] out, uint16_t[:, ::1] sums, uint32_t[:, ::1] work):
    """Average each output pixel's footprint, which is at least one pixel: bilinear when enlarging.

    Of a footprint over three rows high, two or four evenly spaced rows are read.
    """
    cdef Py_ssize_t rows = plane.shape[0], columns = plane.shape[1], out_w = out.shape[1]
    cdef Py_ssize_t x, y, i, first, count, step = out.strides[1]
    cdef double step_x = width / out_w, step_y = height / out.shape[0]
    cdef double span_x = min(max(step_x, 1), columns), span_y = min(max(step_y, 1), rows), edge
    cdef int halvings = 0, taps = 2 if span_y <= 6 else 4
    # Pairs of columns are averaged first, which vectorises, for as long as that blurs little.
    while span_x >= 4 << halvings or (span_x == 2 << halvings and left == 0):
        halvings += 1
    cdef uint32_t span = <uint32_t>(span_x * 16 / (1 << halvings) + 0.5), running, begin, end, covered, done
    cdef uint32_t* starts = &work[0, 0]
    cdef uint32_t* prefix = &work[1, 0]
    cdef uint16_t* total
    cdef const uint8_t* table = &levels[0]
    cdef uint8_t* target
    cdef float scale
    cdef bint is_aligned
    with nogil:
        # Footprints in sixteenths of an averaged column, moved inside the plane.
        span = min(span, <uint32_t>(columns >> halvings) * 16)
        for x in range(out_w):
            edge = (left + (x + 0.5) * step_x - span_x / 2) * 16 / (1 << halvings) + 0.5
            starts[x] = <uint32_t>min(max(edge, 0), (columns >> halvings) * 16 - span)
        first, scale = starts[0] >> 4, 1.0 / (span * 64)
        count = min(<Py_ssize_t>((starts[out_w - 1] + span) >> 4) + 1, columns >> halvings) - first
        is_aligned = span == 16
        for x in range(out_w):
            starts[x] -= first * 16
            is_aligned = is_aligned and starts[x] == x * 16
        for y in range(out.shape[0]):
            total = &sums[0, 0]
            memset(total, 0, 2 * (count << halvings))
            edge = min(max(top + (y + 0.5) * step_y - span_y / 2, 0), rows - span_y)
            if span_y > 3:
                for i in range(taps):
                    x = <Py_ssize_t>(edge + (i + 0.5) * span_y / taps)
                    add_row(total, &plane[x, first << halvings], 64 // taps, count << halvings)
            else:
                done = 0
                for i in range(<Py_ssize_t>floor(edge), min(<Py_ssize_t>ceil(edge + span_y), rows)):
                    covered = <uint32_t>(min(i + 1 - edge, span_y) / span_y * 64 + 0.5)
                    add_row(total, &plane[i, first << halvings], covered - done, count << halvings)
                    done = covered
            for i in range(1, halvings + 1):
                halve(total, &sums[i % 2, 0], count << (halvings - i))
                total = &sums[i % 2, 0]
            target = &out[y, 0]
            if is_aligned:
                for x in range(out_w):
                    target[x * step] = table[(total[x] + 32) >> 6]
                continue
            running = total[count] = 0
            for x in range(count + 1):
                prefix[x] = running
                running += total[x] * 16
            for x in range(out_w):
                begin = starts[x]
                end = begin + span
                covered = (prefix[end >> 4] + total[end >> 4] * (end & 15)
                           - prefix[begin >> 4] - total[begin >> 4] * (begin & 15))
                target[x * step] = table[<int>(<int>covered * scale + <float>0.5)]


def interleave(const uint8_t[:, ::1] luma, const uint8_t[:, ::1] red, const uint8_t[:, ::1] blue, uint8_t[:, :, ::1] out):
    """Pack luma with chroma of half its size, rounded up."""
    cdef Py_ssize_t x, y
    cdef uint8_t* target
    cdef const uint8_t* ys
    cdef const uint8_t* reds
    cdef const uint8_t* blues
    cdef Py_ssize_t width = luma.shape[1]
    with nogil:
        for y in range(luma.shape[0]):
            target, ys, reds, blues = &out[y, 0, 0], &luma[y, 0], &red[y >> 1, 0], &blue[y >> 1, 0]
            for x in range(width):
                target[3 * x] = ys[x]
                target[3 * x + 1] = reds[x >> 1]
                target[3 * x + 2] = blues[x >> 1]

# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""FastText-style hashing of words and their parts."""

from libc.stdint cimport int32_t, uint8_t, uint32_t


def subwords(const uint8_t[::1] text, uint32_t buckets, int32_t[::1] out):
    """Bucket each word of `text`, and its 4-byte runs, by FNV-1a. Returns how many were written.

    `text` starts and ends with a space, and the spaces around a word count as part of it.
    """
    cdef Py_ssize_t start = 0, end, i, count = 0
    with nogil:
        for end in range(1, text.shape[0]):
            if text[end] != 32:
                continue
            if end > start + 1:
                out[count] = fnv(&text[start], end - start + 1) % buckets
                count += 1
                for i in range(start, end - 2):
                    out[count] = fnv(&text[i], 4) % buckets
                    count += 1
            start = end
    return count


cdef inline uint32_t fnv(const uint8_t* data, Py_ssize_t size) noexcept nogil:
    cdef uint32_t value = 2166136261U
    cdef Py_ssize_t i
    for i in range(size):
        value = (value ^ data[i]) * 16777619U
    return value

# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""The loops on either side of an FFT."""

from libc.math cimport sqrt


def frame(const float[::1] samples, int hop, const float[::1] window, float[:, ::1] frames, float[:, :] out):
    """Windowed frames less their mean; `out` gets each one's RMS and zero-crossing rate."""
    cdef Py_ssize_t row, i, size = window.shape[0]
    cdef const float* source
    cdef float* target
    cdef const float* taper = &window[0]
    cdef float mean, energy
    cdef int crossings
    with nogil:
        for row in range(frames.shape[0]):
            source, target = &samples[row * hop], &frames[row, 0]
            mean = energy = crossings = 0
            for i in range(size):
                mean += source[i]
            mean /= size
            for i in range(size):
                energy += (source[i] - mean) * (source[i] - mean)
                target[i] = (source[i] - mean) * taper[i]
            for i in range(1, size):
                crossings += (source[i] < mean) != (source[i - 1] < mean)
            out[row, 0] = sqrt(energy / size)
            out[row, 1] = <float>crossings / size


def spectra(const float[:, ::1] pairs, const float[:, ::1] filters, const int[:, ::1] spans,
            float[:, ::1] magnitudes, float[:, ::1] bands, float[:, :] out):
    """From (real, imaginary) pairs: magnitudes, band powers, and centroid and spread in bins."""
    cdef Py_ssize_t row, band, i, size = magnitudes.shape[1]
    cdef float* magnitude
    cdef const float* pair
    cdef float power
    cdef double total, first, second
    with nogil:
        for row in range(pairs.shape[0]):
            magnitude, pair = &magnitudes[row, 0], &pairs[row, 0]
            for i in range(size):
                magnitude[i] = sqrt(pair[2 * i] * pair[2 * i] + pair[2 * i + 1] * pair[2 * i + 1])
            total, first, second = 1e-12, 0, 0
            for i in range(size):
                total += magnitude[i]
                first += magnitude[i] * <int>i
                second += magnitude[i] * <int>(i * i)
            out[row, 0] = first / total
            out[row, 1] = sqrt(max(second / total - (first / total) ** 2, 0))
            for band in range(filters.shape[0]):
                power = 0
                for i in range(spans[band, 0], spans[band, 1]):
                    power += filters[band, i] * magnitude[i] * magnitude[i]
                bands[row, band] = power

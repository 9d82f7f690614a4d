# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""Decodes a baseline JPEG scan (ITU-T T.81) at a quarter of its size, from four coefficients a block."""

from libc.stdint cimport int32_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memchr, memcpy, memset

cdef extern from *:
    uint64_t __builtin_bswap64(uint64_t) nogil

cdef enum:
    QUICK_BITS = 10

cdef struct Code:
    # For the next QUICK_BITS bits: the symbol, and below it the length of its code and its value.
    uint16_t quick[1 << QUICK_BITS]
    int limit[17]
    int offset[17]
    const uint8_t* symbols

cdef struct Bits:
    uint64_t held
    int count
    const uint8_t* at


cdef bint build(Code* code, const uint8_t* table) noexcept nogil:
    """`table` is 16 counts of codes by length, then 256 symbols."""
    cdef int length, i, word = 0, index = 0, symbol
    memset(code.quick, 0, sizeof(code.quick))
    code.symbols = table + 16
    for length in range(1, 17):
        code.offset[length] = index - word
        code.limit[length] = word + table[length - 1]
        if code.limit[length] > 1 << length or index + table[length - 1] > 256:
            return False
        while word < code.limit[length]:
            symbol = code.symbols[index]
            if length <= QUICK_BITS:
                for i in range(word << (QUICK_BITS - length), (word + 1) << (QUICK_BITS - length)):
                    code.quick[i] = symbol << 8 | (length + (symbol & 15))
            word, index = word + 1, index + 1
        word <<= 1
    return True


cdef int look_up_long(const Code* code, uint64_t held) noexcept nogil:
    cdef int length, word, symbol
    for length in range(QUICK_BITS + 1, 17):
        word = <int>(held >> (64 - length))
        if word < code.limit[length]:
            symbol = code.symbols[(word + code.offset[length]) & 255]
            return symbol << 8 | (length + (symbol & 15))
    # No such code. It reads as an end of block, and the scan then ends in the wrong place.
    return 16


cdef inline int peek(Bits* bits, const Code* code) noexcept nogil:
    cdef uint64_t word
    memcpy(&word, bits.at, 8)
    bits.held |= __builtin_bswap64(word) >> bits.count
    bits.at += (63 - bits.count) >> 3
    bits.count |= 56
    cdef int entry = code.quick[bits.held >> (64 - QUICK_BITS)]
    return entry if entry else look_up_long(code, bits.held)


cdef inline int value_of(uint64_t held, int entry) noexcept nogil:
    cdef int mask = (1 << (entry >> 8 & 15)) - 1
    cdef int raw = <int>(held >> (64 - (entry & 63))) & mask
    return raw - (mask & -(raw <= mask >> 1))


cdef inline void drop(Bits* bits, int count) noexcept nogil:
    bits.held <<= count
    bits.count -= count


cdef inline uint8_t level(int scaled) noexcept nogil:
    return min(max((scaled + 32896) >> 8, 0), 255)


cdef Py_ssize_t unstuff(const uint8_t* source, const uint8_t* end, uint8_t* target) noexcept nogil:
    """Copy a scan without its stuffed zeros and restart markers, up to any other marker."""
    cdef Py_ssize_t size = 0
    cdef const uint8_t* mark
    while source < end:
        mark = <const uint8_t*>memchr(source, 255, end - source)
        mark = mark if mark else end
        memcpy(target + size, source, mark - source)
        size += mark - source
        if end - mark < 2 or (mark[1] and mark[1] & 0xF8 != 0xD0):
            break
        target[size] = 255
        size += mark[1] == 0
        source = mark + 2
    return size


def quarter(const uint8_t[::1] scan, const uint8_t[:, ::1] tables, const int32_t[:, ::1] layout,
            int across, int down, int interval, uint8_t[::1] work, uint8_t[:, :, ::1] out):
    """Returns whether the scan was whole. `work` is 512 zeros longer than `scan`.

    For each of three components, `tables` has a DC and an AC row, and `layout` the blocks across
    and down in a unit and the weights, times 256, of the coefficients 0, 1, 2 and 4.
    """
    cdef Code[6] codes
    cdef Bits bits
    cdef int[3] flat = [0, 0, 0]
    cdef int[6] low
    cdef int unit, part, x, y, k, entry, mean, sideways, upright, twist
    cdef Py_ssize_t stride = out.shape[2]
    cdef const int32_t* own
    cdef const Code* ac
    cdef const uint8_t* end
    cdef uint8_t* pixel
    with nogil:
        for part in range(6):
            if not build(&codes[part], &tables[part, 0]):
                with gil:
                    return False
        bits.held, bits.count, bits.at = 0, 0, &work[0]
        end = bits.at + unstuff(&scan[0], &scan[0] + scan.shape[0], &work[0])
        for unit in range(across * down):
            if interval and unit % interval == 0:
                drop(&bits, bits.count & 7)
                flat[0] = flat[1] = flat[2] = 0
            for part in range(3):
                own, ac = &layout[part, 0], &codes[2 * part + 1]
                for y in range(unit // across * own[1], (unit // across + 1) * own[1]):
                    for x in range(unit % across * own[0], (unit % across + 1) * own[0]):
                        if bits.at > end + 8:
                            with gil:
                                return False
                        entry = peek(&bits, &codes[2 * part])
                        flat[part] = <short>(flat[part] + value_of(bits.held, entry))
                        drop(&bits, entry & 63)
                        low[1] = low[2] = low[4] = k = 0
                        while k < 63:
                            entry = peek(&bits, ac)
                            k += (entry >> 12) + 1
                            low[min(k, 5)] = value_of(bits.held, entry)
                            drop(&bits, entry & 63)
                            if entry < 256:
                                break
                        mean, sideways = flat[part] * own[2], low[1] * own[3]
                        upright, twist = low[2] * own[4], low[4] * own[5]
                        pixel = &out[part, 2 * y, 2 * x]
                        pixel[0] = level(mean + sideways + upright + twist)
                        pixel[1] = level(mean - sideways + upright - twist)
                        pixel[stride] = level(mean + sideways - upright - twist)
                        pixel[stride + 1] = level(mean - sideways - upright + twist)
    return 0 <= end - bits.at + (bits.count >> 3) <= 8

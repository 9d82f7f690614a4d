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


cdef inline void refill(Bits* bits) noexcept nogil:
    cdef uint64_t word
    memcpy(&word, bits.at, 8)
    bits.held |= __builtin_bswap64(word) >> bits.count
    bits.at += (63 - bits.count) >> 3
    bits.count |= 56


cdef inline int peek(Bits* bits, const Code* code) noexcept nogil:
    # At least 18 bits are always held, so the look-up need not wait for the refill.
    cdef int entry = code.quick[bits.held >> (64 - QUICK_BITS)]
    refill(bits)
    return entry if entry else look_up_long(code, bits.held)


cdef inline int value_of(uint64_t held, int entry) noexcept nogil:
    cdef int mask = (1 << (entry >> 8 & 15)) - 1
    cdef int raw = <int>(held >> (64 - (entry & 63))) & mask
    return raw - (mask & -(raw <= mask >> 1))


cdef inline void drop(Bits* bits, int count) noexcept nogil:
    bits.held <<= count
    bits.count -= count


cdef inline int clamp(int level) noexcept nogil:
    return min(max(level, 0), 255)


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


cdef struct Block:
    const Code* dc
    const Code* ac
    uint8_t* pixel
    int part, step_x, step_y
    int weights[4]


cdef inline void read_block(Bits* bits, const Block* block, int* flat, uint8_t* pixel, Py_ssize_t stride) noexcept nogil:
    cdef int[6] low
    cdef int entry = peek(bits, block.dc), k = 0
    flat[0] = <short>(flat[0] + value_of(bits.held, entry))
    drop(bits, entry & 63)
    low[1] = low[2] = low[4] = 0
    while k < 63:
        entry = peek(bits, block.ac)
        k += (entry >> 12) + 1
        low[min(k, 5)] = value_of(bits.held, entry)
        drop(bits, entry & 63)
        if entry < 256:
            break
    cdef int mean = flat[0] * block.weights[0] + 32896, sideways = low[1] * block.weights[1]
    cdef int upright = low[2] * block.weights[2], twist = low[4] * block.weights[3]
    cdef int a = (mean + sideways + upright + twist) >> 8, b = (mean - sideways + upright - twist) >> 8
    cdef int c = (mean + sideways - upright - twist) >> 8, d = (mean - sideways - upright + twist) >> 8
    if (a | b | c | d) >> 8:
        a, b, c, d = clamp(a), clamp(b), clamp(c), clamp(d)
    pixel[0], pixel[1], pixel[stride], pixel[stride + 1] = a, b, c, d


def quarter(const uint8_t[::1] scan, const uint8_t[:, ::1] tables, const int32_t[:, ::1] layout,
            int across, int down, int interval, uint8_t[::1] work, uint8_t[:, :, ::1] out):
    """Returns whether the scan was whole. `work` is 512 zeros longer than `scan`.

    For each of three components, `tables` has a DC and an AC row, and `layout` the blocks across
    and down in a unit (up to 4) and the weights, times 256, of the coefficients 0, 1, 2 and 4.
    """
    cdef Code[6] codes
    cdef Block[48] blocks
    cdef Block* block
    cdef Bits bits
    cdef int[3] flat = [0, 0, 0]
    cdef int part, x, y, i, count = 0, until_restart = interval
    cdef Py_ssize_t stride = out.shape[2]
    cdef const uint8_t* end
    for part in range(6):
        if not build(&codes[part], &tables[part, 0]):
            return False
    for part in range(3):
        for i in range(layout[part, 0] * layout[part, 1]):
            block, count = &blocks[count], count + 1
            block.dc, block.ac, block.part = &codes[2 * part], &codes[2 * part + 1], part
            block.pixel = &out[part, i // layout[part, 0] * 2, i % layout[part, 0] * 2]
            block.step_x, block.step_y = 2 * layout[part, 0], 2 * layout[part, 1] * stride
            memcpy(block.weights, &layout[part, 2], sizeof(block.weights))
    with nogil:
        bits.held, bits.count, bits.at = 0, 0, &work[0]
        end = bits.at + unstuff(&scan[0], &scan[0] + scan.shape[0], &work[0])
        refill(&bits)
        for y in range(down):
            for x in range(across):
                for i in range(count):
                    block = &blocks[i]
                    if bits.at <= end + 16:
                        read_block(&bits, block, &flat[block.part], block.pixel + x * block.step_x + y * block.step_y, stride)
                until_restart -= 1
                if until_restart == 0:
                    drop(&bits, bits.count & 7)
                    flat[0] = flat[1] = flat[2] = 0
                    until_restart = interval
    return 0 <= end - bits.at + (bits.count >> 3) <= 8

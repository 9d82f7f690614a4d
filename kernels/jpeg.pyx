# cython: language_level=3, boundscheck=False, wraparound=False, cdivision=True, initializedcheck=False
"""Decodes a baseline JPEG scan (ITU-T T.81): all of it at a quarter of its size, then any part in detail.

The first pass uses four coefficients a block, and notes where each unit (MCU) begins.
"""

cimport cython
from libc.math cimport M_PI, cos, lround, sqrt
from libc.stdint cimport int16_t, int32_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memchr, memcpy, memset

cdef extern from "vectorised.h":
    ctypedef void vectorised

cdef extern from *:
    uint64_t __builtin_bswap64(uint64_t) nogil

cdef enum:
    HALF = 0
    FULL = 1
    QUICK_BITS = 10
    MOST_BLOCKS = 48
    MOST_UNITS_ACROSS = 1024
    MOST_BYTES = 1 << 28
    # A block begins at most SLACK bytes past the scan, takes 64 codes of up to 31 bits, and reads 16 bytes ahead.
    SLACK = 16
    PADDING = SLACK + 64 * 31 // 8 + 32

cdef struct Code:
    # For the next QUICK_BITS bits: the symbol, and below it the length of its code and its value.
    uint16_t quick[1 << QUICK_BITS]
    int limit[17]
    int offset[17]
    uint8_t symbols[256]

cdef struct Bits:
    uint64_t held
    int count
    const uint8_t* at


cdef bint build(Code* code, const uint8_t* table) noexcept nogil:
    """`table` is 16 counts of codes by length, then 256 symbols."""
    cdef int length, i, word = 0, index = 0, symbol
    memset(code.quick, 0, sizeof(code.quick))
    memcpy(code.symbols, table + 16, 256)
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
    const uint8_t* steps
    # Its component, its place among that component's blocks in a unit, and their count.
    int part, column, row, across, down
    # Times 256, what the flat, sideways, upright and twisted cosines add to the mean of its corner.
    int weights[4]

cdef struct Mark:
    uint32_t bit
    int16_t flat[3]

# The frequencies of each coefficient, in zigzag order; and each cosine times 4096, at half and at full size.
cdef int[64] SIDEWAYS, UPRIGHT
cdef uint32_t[2][8][8] WAVES


cdef void fill_tables() noexcept:
    cdef int diagonal, i, k = 0, frequency
    cdef double[8] wave
    for diagonal in range(15):
        for i in range(max(0, diagonal - 7), min(diagonal, 7) + 1):
            UPRIGHT[k] = i if diagonal % 2 else diagonal - i
            SIDEWAYS[k] = diagonal - UPRIGHT[k]
            k += 1
    for frequency in range(8):
        for i in range(8):
            wave[i] = 2048 * (cos((2 * i + 1) * frequency * M_PI / 16) if frequency else sqrt(0.5))
            WAVES[FULL][frequency][i] = <uint32_t>lround(wave[i])
        for i in range(4):
            WAVES[HALF][frequency][i] = <uint32_t>lround((wave[2 * i] + wave[2 * i + 1]) / 2)


fill_tables()


cdef inline void read_flat(Bits* bits, const Block* block, int16_t* flat) noexcept nogil:
    cdef int entry = peek(bits, block.dc)
    flat[block.part] = <int16_t>(flat[block.part] + value_of(bits.held, entry))
    drop(bits, entry & 63)


cdef inline void read_quarter(Bits* bits, const Block* block, int flat, uint8_t* pixel, Py_ssize_t stride) noexcept nogil:
    cdef int[6] low
    cdef int entry, k = 0
    low[1] = low[2] = low[4] = 0
    while k < 63:
        entry = peek(bits, block.ac)
        k += (entry >> 12) + 1
        low[min(k, 5)] = value_of(bits.held, entry)
        drop(bits, entry & 63)
        if entry < 256:
            break
    cdef int mean = flat * block.weights[0] + 32896, sideways = low[1] * block.weights[1]
    cdef int upright = low[2] * block.weights[2], twist = low[4] * block.weights[3]
    cdef int a = (mean + sideways + upright + twist) >> 8, b = (mean - sideways + upright - twist) >> 8
    cdef int c = (mean + sideways - upright - twist) >> 8, d = (mean - sideways - upright + twist) >> 8
    if (a | b | c | d) >> 8:
        a, b, c, d = clamp(a), clamp(b), clamp(c), clamp(d)
    pixel[0], pixel[1], pixel[stride], pixel[stride + 1] = a, b, c, d


cdef inline void read_detail(Bits* bits, const Block* block, int flat, int side, uint8_t* pixel, Py_ssize_t stride) noexcept nogil:
    """A block as `side` pixels square, 8 or 4. The sums are unsigned so that a spoilt scan may overflow them."""
    cdef uint32_t[8][8] rows
    cdef uint32_t[64] sums
    cdef uint8_t[64] levels
    cdef uint32_t[8]* waves = WAVES[FULL if side == 8 else HALF]
    cdef uint32_t value = flat * block.steps[0]
    cdef int entry, x, y, row, k = 0, last_row = 0
    for row in range(8):
        for x in range(side):
            rows[row][x] = 0 if row else value * waves[0][0]
    while k < 63:
        entry = peek(bits, block.ac)
        k = min(k + (entry >> 12) + 1, 63)
        value = value_of(bits.held, entry) * block.steps[k]
        drop(bits, entry & 63)
        if entry < 256:
            break
        row = UPRIGHT[k]
        last_row = max(last_row, row)
        for x in range(side):
            rows[row][x] += value * waves[SIDEWAYS[k]][x]
    for x in range(side * side):
        sums[x] = 257 << 15
    for row in range(last_row + 1):
        for x in range(side):
            rows[row][x] = <int32_t>(rows[row][x] + 128) >> 8
        for y in range(side):
            for x in range(side):
                sums[y * side + x] += waves[row][y] * rows[row][x]
    for x in range(side * side):
        levels[x] = clamp(<int32_t>sums[x] >> 16)
    for y in range(side):
        memcpy(pixel + y * stride, &levels[y * side], side)


cdef vectorised read_unit(const uint8_t* data, Mark mark, const Block* blocks, int count, int side,
                          int x, int y, uint8_t* out, Py_ssize_t rows, Py_ssize_t stride) noexcept nogil:
    cdef Bits bits = Bits(0, 0, data + (mark.bit >> 3))
    cdef const Block* block
    cdef uint8_t* pixel
    cdef int i
    refill(&bits)
    drop(&bits, mark.bit & 7)
    for i in range(count):
        block = &blocks[i]
        pixel = out + (block.part * rows + (y * block.down + block.row) * side) * stride + (x * block.across + block.column) * side
        read_flat(&bits, block, mark.flat)
        # A constant side lets the compiler turn each loop into one instruction.
        if side == 8:
            read_detail(&bits, block, mark.flat[block.part], 8, pixel, stride)
        else:
            read_detail(&bits, block, mark.flat[block.part], 4, pixel, stride)


@cython.final
cdef class Scan:
    """Raises ValueError unless the scan is whole. Fills `quarter`, and never changes afterwards.

    For each of three components, `tables` has a DC and an AC row, `steps` a row of quantisers,
    and `layout` the blocks across and down in a unit. The picture is `across` by `down` units.
    """

    cdef Code[6] codes
    cdef uint8_t[3][64] steps
    cdef Block[MOST_BLOCKS] blocks
    cdef int count, across, down, wide, tall
    cdef uint8_t* data
    cdef Mark* marks

    def __cinit__(self, const uint8_t[::1] scan not None, const uint8_t[:, ::1] tables not None,
                  const uint8_t[:, ::1] steps not None, const uint8_t[:, ::1] layout not None,
                  int across, int down, int interval, uint8_t[:, :, ::1] quarter not None):
        cdef bint is_whole
        if (tables.shape[0], tables.shape[1], steps.shape[0], steps.shape[1], layout.shape[0], layout.shape[1]) != (6, 272, 3, 64, 3, 2):
            raise ValueError("the tables, steps and layout are not those of three components")
        if not (0 < scan.shape[0] < MOST_BYTES and 0 < across <= MOST_UNITS_ACROSS and 0 < down <= MOST_UNITS_ACROSS and interval >= 0):
            raise ValueError("the scan is empty or too large")
        self.across, self.down = across, down
        self.lay_out(tables, steps, layout)
        self.check_room(quarter, across, down, 2)
        self.data = <uint8_t*>malloc(scan.shape[0] + PADDING)
        self.marks = <Mark*>malloc(across * down * sizeof(Mark))
        if not self.data or not self.marks:
            raise MemoryError
        with nogil:
            is_whole = self.read_all(unstuff(&scan[0], &scan[0] + scan.shape[0], self.data), interval, quarter)
        if not is_whole:
            raise ValueError("the scan does not end with its last block")

    def __dealloc__(self):
        free(self.data)
        free(self.marks)

    def detail(self, int left, int top, int across, int down, int side, uint8_t[:, :, ::1] out not None):
        """Decodes a rectangle of units, with each block `side` pixels square: 8 or 4."""
        cdef int x, y
        if not (0 <= left and 0 < across <= self.across - left and 0 <= top and 0 < down <= self.down - top and side in (4, 8)):
            raise ValueError("the units are not in the picture, or the side is not 4 or 8")
        self.check_room(out, across, down, side)
        with nogil:
            for y in range(down):
                for x in range(across):
                    read_unit(self.data, self.marks[(top + y) * self.across + left + x], self.blocks, self.count,
                              side, x, y, &out[0, 0, 0], out.shape[1], out.shape[2])

    cdef lay_out(self, const uint8_t[:, ::1] tables, const uint8_t[:, ::1] steps, const uint8_t[:, ::1] layout):
        cdef int part, i, across, down
        cdef const uint8_t* step
        memcpy(self.steps, &steps[0, 0], sizeof(self.steps))
        for part in range(3):
            across, down, step = layout[part, 0], layout[part, 1], self.steps[part]
            if not (0 < across <= 4 and 0 < down <= 4 and self.count + across * down <= MOST_BLOCKS):
                raise ValueError("a unit has 1 to 4 blocks of each component, across and down")
            if not (build(&self.codes[2 * part], &tables[2 * part, 0]) and build(&self.codes[2 * part + 1], &tables[2 * part + 1, 0])):
                raise ValueError("a Huffman table has more codes than its lengths allow")
            self.wide, self.tall = max(self.wide, across), max(self.tall, down)
            for i in range(across * down):
                self.blocks[self.count] = Block(
                    &self.codes[2 * part], &self.codes[2 * part + 1], step, part, i % across, i // across, across, down,
                    [32 * step[0], 29 * step[1], 29 * step[2], lround(26.27 * step[4])],
                )
                self.count += 1

    cdef check_room(self, uint8_t[:, :, ::1] out, int across, int down, int side):
        if (out.shape[0], out.shape[1], out.shape[2]) != (3, down * self.tall * side, across * self.wide * side):
            raise ValueError("the output is not three planes of the size of those units")

    cdef bint read_all(self, Py_ssize_t size, int interval, uint8_t[:, :, ::1] out) noexcept nogil:
        cdef Bits bits = Bits(0, 0, self.data)
        cdef const uint8_t* end = self.data + size
        cdef const Block* block
        cdef Mark* mark = self.marks
        cdef uint8_t* pixels[MOST_BLOCKS]
        cdef int16_t[3] flat = [0, 0, 0]
        cdef int x, y, i, count = self.count, until_restart = interval
        cdef Py_ssize_t stride = out.shape[2]
        memset(self.data + size, 0, PADDING)
        refill(&bits)
        for y in range(self.down):
            for i in range(count):
                block = &self.blocks[i]
                pixels[i] = &out[block.part, 2 * (y * block.down + block.row), 2 * block.column]
            for x in range(self.across):
                mark.bit = (bits.at - self.data) * 8 - bits.count
                mark.flat[0], mark.flat[1], mark.flat[2] = flat[0], flat[1], flat[2]
                mark += 1
                for i in range(count):
                    if bits.at > end + SLACK:
                        return False
                    block = &self.blocks[i]
                    read_flat(&bits, block, flat)
                    read_quarter(&bits, block, flat[block.part], pixels[i] + 2 * x * block.across, stride)
                until_restart -= 1
                if until_restart == 0:
                    drop(&bits, bits.count & 7)
                    flat[0] = flat[1] = flat[2] = 0
                    until_restart = interval
        return 0 <= end - bits.at + (bits.count >> 3) <= 8

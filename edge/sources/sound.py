"""Turns sound of any rate and layout into blocks of mono samples."""

from collections.abc import Iterator

import av

from edge.media import SAMPLE_RATE, Samples

# Resampling a few codec frames at once costs a fraction of doing each.
_BLOCK_S = 0.2
_GAP_S = 0.1


class SoundConverter:
    def __init__(self) -> None:
        self._shape: tuple[str, int, int] | None = None
        self._fifo = av.AudioFifo()
        self._resampler = av.AudioResampler()
        self._block_t = self._next_t = 0.0

    def push(self, frame: av.AudioFrame, t: float) -> Iterator[Samples]:
        shape = frame.format.name, frame.layout.nb_channels, frame.sample_rate
        if shape != self._shape or abs(t - self._next_t) > _GAP_S:
            yield from self.flush()
            self._shape, self._block_t, self._next_t = shape, t, t
            self._fifo, self._resampler = av.AudioFifo(), av.AudioResampler("flt", "mono", SAMPLE_RATE)
        frame.pts = None
        self._fifo.write(frame)
        self._next_t += frame.samples / shape[2]
        if self._fifo.samples >= _BLOCK_S * shape[2]:
            yield from self._convert(self._fifo.read())

    def flush(self) -> Iterator[Samples]:
        if self._shape and self._fifo.samples:
            yield from self._convert(self._fifo.read())
        if self._shape:
            yield from self._convert(None)
        self._shape = None

    def _convert(self, frame: av.AudioFrame | None) -> Iterator[Samples]:
        for block in self._resampler.resample(frame):
            yield Samples(self._block_t, block.to_ndarray()[0])
            self._block_t += block.samples / SAMPLE_RATE

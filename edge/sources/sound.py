"""Turns sound of any rate and layout into blocks of mono samples."""

from collections.abc import Iterator

import av
import numpy as np

from edge.media import SAMPLE_RATE, Samples

# Resampling a few codec frames at once costs a fraction of doing each.
_BLOCK_S = 0.2
_GAP_S = 0.1
# Wide stereo has a correlation near 0, and a cable with two wires swapped gives nearly -1.
_INVERTED, _IN_PHASE = -0.6, -0.2


class SoundConverter:
    def __init__(self) -> None:
        self._shape: tuple[str, int, int] | None = None
        self._fifo = av.AudioFifo()
        self._resampler = av.AudioResampler()
        self._block_t = self._next_t = 0.0
        self._is_inverted = False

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
        if frame and frame.layout.nb_channels == 2:
            frame = self._in_phase(frame)
        for block in self._resampler.resample(frame):
            yield Samples(self._block_t, block.to_ndarray()[0])
            self._block_t += block.samples / SAMPLE_RATE

    def _in_phase(self, stereo: av.AudioFrame) -> av.AudioFrame:
        """With the right channel turned over if it would cancel the left."""
        values = stereo.to_ndarray()
        channels = values if stereo.format.is_planar else values.reshape(-1, 2).T
        some = np.nan_to_num(channels[:, ::8].astype(np.float64))
        left, right = some - some.mean(1, keepdims=True)
        if power := (left @ left + right @ right) / 2:
            self._is_inverted = left @ right / power < (_IN_PHASE if self._is_inverted else _INVERTED)
        if not self._is_inverted:
            return stereo
        # Of integers, the lowest has no negative, and unsigned ones have none at all.
        channels[1] = -channels[1] if values.dtype.kind == "f" else ~channels[1]
        turned = av.AudioFrame.from_ndarray(values, stereo.format.name, stereo.layout.name)
        turned.sample_rate, turned.pts, turned.time_base = stereo.sample_rate, stereo.pts, stereo.time_base
        return turned

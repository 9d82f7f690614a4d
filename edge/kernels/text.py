"""Hashed subword features."""

import numpy as np

from edge.kernels import _text


def subwords(text: str, buckets: int) -> np.ndarray:
    """The buckets of each space-separated word, and of its four-byte runs."""
    if buckets < 1:
        raise ValueError("there must be at least one bucket")
    data = f" {text} ".encode(errors="replace")
    out = np.empty(len(data), np.int32)
    return out[: _text.subwords(data, buckets, out)]

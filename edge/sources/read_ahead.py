"""Reads and decodes a file on a thread of its own, while the caller analyses what came before."""

import queue
import threading
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from typing import TypeVar

from edge.media import Frame

Item = TypeVar("Item")

# Items cross in batches, because each hand-over costs a switch of threads. One 1080p picture fills a batch.
_BATCH_PX, _BATCH_ITEMS = 2_000_000, 100
_BATCHES_AHEAD = 1
# A JPEG that is still packed takes about this share of its picture's memory.
_PACKED_SHARE = 0.1
_STOP_S = 1.0


def _batches(items: Iterator[Item]) -> Iterator[list[Item]]:
    batch, pixels = [], 0.0
    try:
        for item in items:
            batch.append(item)
            if isinstance(item, Frame):
                picture = item.picture
                pixels += picture.width * picture.height * (_PACKED_SHARE if picture.is_lazy else 1)
            if pixels >= _BATCH_PX or len(batch) >= _BATCH_ITEMS:
                yield batch
                batch, pixels = [], 0.0
    except Exception:
        yield batch
        raise
    yield batch


def read_ahead(items: Generator[Item, None, None]) -> Iterator[Item]:
    """The same items in the same order, and any error in its place."""
    ready: queue.Queue[list[Item] | Exception | None] = queue.Queue(_BATCHES_AHEAD)
    abandoned = threading.Event()

    def read() -> None:
        try:
            with closing(items):
                for batch in _batches(items):
                    ready.put(batch)
                    if abandoned.is_set():
                        return
            ready.put(None)
        except Exception as error:
            ready.put(error)

    thread = threading.Thread(target=read, name="read-ahead", daemon=True)
    thread.start()
    try:
        while (batch := ready.get()) is not None:
            if isinstance(batch, Exception):
                raise batch
            yield from batch
    finally:
        abandoned.set()
        with suppress(queue.Empty):
            while True:
                ready.get_nowait()
        thread.join(_STOP_S)

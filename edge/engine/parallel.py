"""Spreads the recordings of a batch over processes, keeping their order."""

import multiprocessing
import signal
from collections.abc import Callable, Iterator, Sequence

from edge.engine.recordings import Batch, Job
from edge.errors import InputError
from edge.events import encode

_batch: Batch


def _begin(job: Job, set_up: Callable[[], None]) -> None:
    global _batch
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    set_up()
    _batch = Batch(job)


def _analyse(paths: Sequence[str]) -> tuple[list[bytes], InputError | None]:
    lines: list[bytes] = []
    try:
        lines.extend(map(encode, _batch.events(paths)))
    except InputError as error:
        return lines, error
    return lines, None


def in_parallel(
    job: Job, recordings: Sequence[Sequence[str]], processes: int, set_up: Callable[[], None]
) -> Iterator[tuple[list[bytes], InputError | None]]:
    """For each recording, its encoded events and the error that ended it, if any."""
    with multiprocessing.get_context("spawn").Pool(processes, _begin, (job, set_up)) as pool:
        yield from pool.imap(_analyse, recordings)

"""Spreads the recordings of a batch over processes, keeping their order."""

import multiprocessing
import signal
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from edge.engine.recordings import Batch, Job
from edge.errors import InputError
from edge.events import Event
from edge.outputs.summary import Summary

_batch: Batch


@dataclass
class Outcome:
    events: list[Event] = field(default_factory=list)
    summary: Summary = field(default_factory=Summary)
    error: InputError | None = None


def _begin(job: Job, set_up: Callable[[], None] | None) -> None:
    global _batch
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if set_up:
        set_up()
    _batch = Batch(job)


def _analyse(paths: Sequence[str]) -> Outcome:
    outcome = Outcome()
    try:
        outcome.events.extend(_batch.events(paths, [outcome.summary]))
    except InputError as error:
        outcome.error = error
    return outcome


def in_parallel(
    job: Job, recordings: Sequence[Sequence[str]], processes: int, set_up: Callable[[], None] | None = None
) -> Iterator[Outcome]:
    context = multiprocessing.get_context("spawn")
    with context.Pool(min(processes, len(recordings)), _begin, (job, set_up)) as pool:
        yield from pool.imap(_analyse, recordings)

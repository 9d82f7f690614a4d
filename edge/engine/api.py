"""`analyze` and `run` for Python. Their keywords are the commands' options."""

import math
import os
import threading
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import msgspec

from edge.commands import parse_command
from edge.config import settings_from_options
from edge.engine.recordings import Batch, Job
from edge.errors import InputError
from edge.events import Event
from edge.outputs.event_queue import EventQueue
from edge.text import parse_seconds, parse_when
from edge.wiring import chosen_types

PathLike = str | os.PathLike[str]
Types = Iterable[str] | str | None


def analyze(
    *inputs: PathLike,
    only: Types = None,
    start: float | str = 0,
    end: float | str = math.inf,
    join: bool = False,
    jobs: int = 1,
    live: bool = False,
    at: str | None = None,
    out_video: PathLike = "",
    force: bool = False,
    config: PathLike | None = None,
    settings: Mapping[str, Any] | None = None,
    **options: Any,
) -> Iterator[Event]:
    """The events of `touchline analyze`, as the typed objects of `edge.events`.

    `options` are `roster`, `chat`, `clips`, `guide`, `channel` and `data`. `settings` stands for `--set`,
    as in `{"players.min_confidence": 0.9}`. Raises `InputError` on bad input.
    """
    chosen, when = settings_from_options(config, settings, options), parse_when(at) if at else None
    types = chosen_types(only)
    job = Job(chosen, types, live, _seconds(start), _seconds(end), when, os.fspath(out_video), force)
    batch = Batch(job)
    recordings = batch.recordings([os.fspath(path) for path in inputs], join)
    if jobs > 1 and len(recordings) > 1:
        return _in_parallel(job, recordings, jobs)
    return (event for paths in recordings for event in batch.events(paths))


def _in_parallel(job: Job, recordings: list[list[str]], jobs: int) -> Iterator[Event]:
    from edge.engine.parallel import in_parallel

    for outcome in in_parallel(job, recordings, jobs):
        yield from outcome.events
        if outcome.error:
            raise outcome.error


def _seconds(time: float | str) -> float:
    try:
        return parse_seconds(time) if isinstance(time, str) else time
    except ValueError:
        raise InputError(f"'{time}' is not a time like 90, 1:30 or 3m") from None


class LiveEvents:
    """The events of `touchline run`, as they happen. Leaving its `with` block or its loop stops the run.

    The run never waits for the reader, who may fall 10,000 events behind before the oldest are dropped.
    """

    def __init__(
        self,
        source: PathLike | None = None,
        *,
        only: Types = None,
        at: str | None = None,
        out_video: PathLike = "",
        config: PathLike | None = None,
        settings: Mapping[str, Any] | None = None,
        **options: Any,
    ) -> None:
        from edge.engine.live import Run

        chosen = settings_from_options(config, settings, {**options, "source": source}, use_saved=True)
        self._events = EventQueue(chosen_types(only))
        self._run = Run(chosen, [self._events], os.fspath(out_video), parse_when(at) if at else None)
        self._error: Exception | None = None
        self._thread = threading.Thread(target=self._play, name="touchline", daemon=True)
        self._thread.start()

    def _play(self) -> None:
        try:
            self._run.play()
        except Exception as error:
            self._error = error
        finally:
            self._events.end()

    def __iter__(self) -> Iterator[Event]:
        with self:
            yield from self._events
        if self._error:
            raise self._error

    def command(self, action: str, **fields: object) -> None:
        """As over MQTT or REST: `command("goal", side="home")`."""
        self._run.obey(parse_command(msgspec.json.encode({"action": action, **fields})))

    def close(self) -> None:
        self._run.stopping.set()
        self._thread.join()

    def __enter__(self) -> "LiveEvents":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


run = LiveEvents

"""Passes media through the analyzers, and names and stamps the events that come out."""

import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timezone
from itertools import count

from edge.events import Event, utc_text
from edge.media import Analyzer, Setup, Tick
from edge.threads import is_worth_logging

log = logging.getLogger(__name__)

_TIMES = ("t", "end")


class Pipeline:
    """Analyzers in order. What one yields goes to those after it that take its type, and then out."""

    def __init__(self, analyzers: Sequence[Analyzer], source: str = "", device: str | None = None) -> None:
        self._analyzers = list(analyzers)
        self._source, self._device = source, device
        self.run = os.urandom(6).hex()
        self._serials = count(1)
        self._routes: dict[type, tuple[list[int], list[int]]] = {}

    def push(self, item: object, first: int = 0) -> Iterator[object]:
        """Yields `item` and all that follows from it: an event before its effects, media after."""
        if isinstance(item, Event):
            yield self._stamp(item)
        takers, noters = self._routes.get(type(item)) or self._route(type(item))
        for index in noters:
            self._analyzers[index].note(item)
        for index in takers:
            if index >= first:
                for result in self._results(index, item):
                    yield from self.push(result, index + 1)
        if not isinstance(item, Event):
            yield item

    def flush(self) -> Iterator[object]:
        for index in range(len(self._analyzers)):
            for result in self._results(index, None):
                yield from self.push(result, index + 1)

    def run_through(self, media: Iterable[object]) -> Iterator[object]:
        """For media that ends."""
        for item in media:
            yield from self.push(item)
        yield from self.flush()

    def _route(self, kind: type) -> tuple[list[int], list[int]]:
        self._routes[kind] = (
            [index for index, stage in enumerate(self._analyzers) if issubclass(kind, stage.takes)],
            [index for index, stage in enumerate(self._analyzers) if issubclass(kind, stage.notes)],
        )
        return self._routes[kind]

    def _results(self, index: int, item: object | None) -> Iterable[object]:
        analyzer = self._analyzers[index]
        return analyzer.flush() if item is None else analyzer.push(item)

    def _stamp(self, event: Event) -> Event:
        event.run, event.id, event.source = self.run, f"{self.run}-{next(self._serials)}", self._source
        for name in _TIMES:
            if hasattr(event, name):
                setattr(event, name, round(float(getattr(event, name)), 3))
        if self._device is not None:
            event.device, event.utc = self._device, utc_text(datetime.now(timezone.utc))
        return event


class RestartingPipeline(Pipeline):
    """For a box that nobody watches: an analyzer that raises is made anew, and the others go on.

    The new one starts from the present time, and is told what the analyzers before it still hold.
    """

    def __init__(self, analyzers: Sequence[Analyzer], setup: Setup, source: str) -> None:
        super().__init__(analyzers, source, setup.settings.device_name)
        self._setup, self._t = setup, setup.start_s
        self.restarts = 0

    def _results(self, index: int, item: object | None) -> Iterator[object]:
        if isinstance(item, Tick):
            self._t = item.t
        try:
            yield from super()._results(index, item)
        except Exception:
            self.restarts += 1
            if is_worth_logging(self.restarts):
                log.exception("%s failed and is restarted", type(self._analyzers[index]).__name__)
            if item is not None:
                yield from self._restart(index)

    def _restart(self, index: int) -> Iterator[object]:
        failed = self._analyzers[index]
        try:
            yield from failed.flush()
        except Exception:
            log.debug("nothing could be saved from the failed analyzer", exc_info=True)
        try:
            fresh = self._analyzers[index] = failed.restarted(replace(self._setup, start_s=self._t))
            for earlier in self._analyzers[:index]:
                for item in earlier.briefing():
                    if isinstance(item, fresh.takes):
                        yield from fresh.push(item)
        except Exception:
            log.debug("the analyzer failed again as it started", exc_info=True)

"""Passes media through the analyzers, and names and stamps the events that come out."""

import logging
import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime, timezone
from itertools import count

from edge.events import Event
from edge.media import Analyzer

log = logging.getLogger(__name__)

Factory = Callable[[], Analyzer]
_TIMES = ("t", "end")


class Pipeline:
    """Analyzers in order. What one yields goes to those after it that take its type, and then out."""

    def __init__(self, analyzers: Sequence[Analyzer], source: str = "", device: str | None = None) -> None:
        self._analyzers = list(analyzers)
        self._source, self._device = source, device
        self.run = secrets.token_hex(6)
        self._serials = count(1)
        self._takers: dict[type, list[int]] = {}

    def push(self, item: object, first: int = 0) -> Iterator[object]:
        """Yields `item` and all that follows from it: an event before its effects, media after."""
        if isinstance(item, Event):
            yield self._stamp(item)
        if (takers := self._takers.get(type(item))) is None:
            takers = self._takers[type(item)] = [
                i for i, stage in enumerate(self._analyzers) if isinstance(item, stage.takes)
            ]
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

    def _results(self, index: int, item: object | None) -> Iterable[object]:
        analyzer = self._analyzers[index]
        return analyzer.flush() if item is None else analyzer.push(item)

    def _stamp(self, event: Event) -> Event:
        event.run, event.id, event.source = self.run, f"{self.run}-{next(self._serials)}", self._source
        for name in _TIMES:
            if hasattr(event, name):
                setattr(event, name, round(float(getattr(event, name)), 3))
        if self._device is not None:
            event.device = self._device
            event.utc = datetime.now(timezone.utc).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        return event


class TirelessPipeline(Pipeline):
    """For a box that nobody watches: an analyzer that raises is made anew, and the others go on."""

    def __init__(self, factories: Sequence[Factory], source: str, device: str) -> None:
        super().__init__([make() for make in factories], source, device)
        self._factories = factories
        self.restarts = 0

    def _results(self, index: int, item: object | None) -> Iterator[object]:
        try:
            yield from super()._results(index, item)
        except Exception:
            self.restarts += 1
            # The 1st, 2nd, 4th and so on, so that a fault on every frame cannot fill the disk.
            if self.restarts.bit_count() == 1:
                log.exception("%s failed and is restarted", type(self._analyzers[index]).__name__)
            failed, self._analyzers[index] = self._analyzers[index], self._factories[index]()
            if item is not None:
                try:
                    yield from failed.flush()
                except Exception:
                    log.debug("nothing could be saved from the failed analyzer", exc_info=True)

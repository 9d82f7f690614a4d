"""The one driver, for files and live input: items go through the analyzers, and on to the outputs."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack

from edge.events import Event
from edge.loop import Pipeline
from edge.media import Coded, Frame, PlaybackSound
from edge.output import Output
from edge.threads import Worker, is_worth_logging

log = logging.getLogger(__name__)

WATCHED = (Frame, PlaybackSound, Coded)
"""What people watch. In a live run it goes to the outputs as it arrives, and not after analysis."""


class Engine:
    """Outputs are started in the order given, and closed in the other."""

    def __init__(self, pipeline: Pipeline, outputs: Sequence[Output], *, is_live: bool) -> None:
        self._pipeline, self._outputs, self._is_live = pipeline, outputs, is_live
        self._stack = ExitStack()
        self._failures = 0

    def __enter__(self) -> "Engine":
        with ExitStack() as stack:
            for output in self._outputs:
                stack.push(lambda kind, error, trace, it=output: it.abort() if error else it.close())  # type: ignore[misc]
                output.start()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, trace: object) -> None:
        self._stack.__exit__(kind, error, None)

    def run(self, items: Iterable[object]) -> Iterator[Event]:
        for item in items:
            yield from self._deliver(self._pipeline.push(item))
        yield from self._deliver(self._pipeline.flush())

    def _deliver(self, results: Iterable[object]) -> list[Event]:
        items = [item for item in results if not (self._is_live and isinstance(item, WATCHED))]
        self.send(items)
        return [item for item in items if isinstance(item, Event)]

    def send(self, items: Sequence[object]) -> None:
        """Live, an output that raises loses these items, and goes on with the next."""
        for output in self._outputs:
            if taken := [item for item in items if isinstance(item, output.takes)]:
                try:
                    output.take_all(taken)
                except Exception:
                    if not self._is_live:
                        raise
                    self._failures += 1
                    if is_worth_logging(self._failures):
                        log.exception("%s failed and is restarted", type(output).__name__)

    def stats(self) -> dict[str, object]:
        figures = {name: value for output in self._outputs for name, value in output.stats().items()}
        restarts = sum(output.restarts for output in self._outputs if isinstance(output, Worker))
        return figures | {"output_restarts": restarts + self._failures}

"""The interface of every stage of the loop."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from edge.config import Settings

Model = TypeVar("Model")


@dataclass(frozen=True)
class Setup:
    """What an analyzer is made from."""

    settings: Settings
    is_live: bool = False
    start_s: float = 0.0
    """Where the media clock stands: not at 0 after `--start`, or when an analyzer is restarted."""
    has_sound: bool = True
    loaded: dict[object, Any] = field(default_factory=dict)

    def model(self, load: Callable[[Path], Model]) -> Model:
        """What `load` makes of the model folder. It is loaded once for all analyzers and files."""
        if load not in self.loaded:
            self.loaded[load] = load(self.settings.model_folder)
        return self.loaded[load]


class Analyzer:
    """Takes media or earlier events and yields events, or media for later stages.

    It does no I/O and reads no clock. An event that it yields has its `id` when `yield` returns.
    """

    takes: ClassVar[tuple[type, ...]] = ()
    gives: ClassVar[tuple[type, ...]] = ()
    """With `takes`, this decides the order of the analyzers, and which of them `--only` runs."""
    notes: ClassVar[tuple[type, ...]] = ()
    """What it is told of by `note`, even by later analyzers. These are not run for its sake."""

    @classmethod
    def create(cls, setup: Setup) -> "Analyzer":
        return cls()

    def push(self, item: Any) -> Iterable[object]:
        raise NotImplementedError

    def note(self, item: Any) -> None:
        raise NotImplementedError

    def flush(self) -> Iterable[object]:
        """The input has ended: decide whatever is still open."""
        return ()

    def briefing(self) -> Iterable[object]:
        """What it gave earlier that still holds, for a later analyzer that is restarted."""
        return ()

    def restarted(self, setup: Setup) -> "Analyzer":
        """What takes its place after it has raised."""
        return self.create(setup)

"""Touchline: annotations for a sports feed. `analyze` is the way in from Python."""

from typing import TYPE_CHECKING, Any

from edge.errors import InputError

if TYPE_CHECKING:
    from edge.engine.recordings import analyze

__all__ = ["InputError", "analyze"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that commands that analyse nothing start at once.
    if name != "analyze":
        raise AttributeError(name)
    from edge.engine.recordings import analyze

    return analyze

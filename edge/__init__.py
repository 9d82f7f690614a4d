"""Touchline: annotations for a sports feed. `analyze` and `run` are the ways in from Python."""

from typing import TYPE_CHECKING, Any

from edge.errors import InputError

if TYPE_CHECKING:
    from edge.engine.api import analyze, run

__all__ = ["InputError", "analyze", "run"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that commands that analyse nothing start at once.
    if name not in __all__:
        raise AttributeError(name)
    import edge.engine.api

    return getattr(edge.engine.api, name)

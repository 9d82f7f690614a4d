"""The one error that users are meant to see."""

import difflib
from collections.abc import Iterable


class InputError(Exception):
    """Bad usage or input. The message names the cause and the cure, and a URL only by `urls.shown`."""

    def __init__(self, message: str) -> None:
        super().__init__(" ".join(message.split("\n")))


def nearest(word: str, choices: Iterable[str]) -> str:
    """The choice that was most likely meant."""
    return difflib.get_close_matches(word, list(choices), n=1, cutoff=0)[0]


def missing_extra(extra: str, purpose: str) -> InputError:
    return InputError(
        f"{purpose} needs the '{extra}' extra: in Touchline's folder run pip install '.[{extra}]'"
    )

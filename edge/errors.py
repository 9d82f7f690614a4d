"""The one error that users are meant to see."""


class InputError(Exception):
    """Bad usage or input. The message names the cause and the cure, and a URL only by `urls.shown`."""

    def __init__(self, message: str) -> None:
        super().__init__(" ".join(message.split("\n")))


def missing_extra(extra: str, purpose: str) -> InputError:
    return InputError(
        f"{purpose} needs the '{extra}' extra: in Touchline's folder run pip install '.[{extra}]'"
    )

"""The one error that users are meant to see, and keeping secrets out of it."""

import difflib
import re
from collections.abc import Iterable

# A password may itself hold @ : / ? and #, so everything up to the last @ counts as userinfo.
_USERINFO = re.compile(r"(?<=://)\S*@")
_QUERY = re.compile(r"(://[^\s?]*)\?[^\s'\"]*")
# Some cameras put `password=` in the path, and an RTMP path ends in the stream key.
_PATH_SECRET = re.compile(r"(://\S*?(?:password|passwd|pwd)=)[^\s'\"]*", re.IGNORECASE)
_STREAM_KEY = re.compile(r"(rtmps?://[^\s/]+/[^\s/]+/)[^\s'\"]+")
_QUERY_WITH_AT = re.compile(r"(://[\w.\-]+(?::\d+)?(?:/[^\s?@]*)?)\?\w+=[^\s'\"]*")


class InputError(Exception):
    """Bad usage or input. The message names the cause and the cure."""

    def __init__(self, message: str) -> None:
        super().__init__(" ".join(redact(message).split("\n")))


def redact(text: str) -> str:
    """`text` with the credentials of any URL in it taken out."""
    text = _USERINFO.sub("", _QUERY_WITH_AT.sub(r"\1", text))
    for secret in (_QUERY, _PATH_SECRET, _STREAM_KEY):
        text = secret.sub(r"\1", text)
    return text


def nearest(word: str, choices: Iterable[str]) -> str:
    """The choice that was most likely meant."""
    return difflib.get_close_matches(word, list(choices), n=1, cutoff=0)[0]


def missing_extra(extra: str, purpose: str) -> InputError:
    return InputError(
        f"{purpose} needs the '{extra}' extra: in Touchline's folder run pip install '.[{extra}]'"
    )

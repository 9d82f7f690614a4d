"""Downloads, for the two things that use a network when there is one."""

from collections.abc import Iterator
from http.client import HTTPException
from urllib.request import Request, urlopen

from edge.errors import InputError
from edge.urls import split_url

_TIMEOUT_S = 20


def fetch(url: str, limit_mb: int) -> Iterator[bytes]:
    address = split_url(url)
    request = Request(address.bare, headers={"User-Agent": "touchline"})
    if address.user:
        request.add_unredirected_header("Authorization", address.authorization)
    try:
        with urlopen(request, timeout=_TIMEOUT_S) as reply:
            for _ in range(limit_mb):
                yield reply.read(2**20)
            if reply.read(1):
                raise InputError(f"the reply from {address.host} is over {limit_mb} MB")
    except (OSError, HTTPException) as error:
        raise InputError(
            f"no good reply from {address.host}: {getattr(error, 'reason', type(error).__name__)}"
        ) from None

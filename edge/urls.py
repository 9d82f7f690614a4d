"""URLs as people type them: with a password that nobody has escaped."""

import re
from dataclasses import dataclass, field
from urllib.parse import quote, unquote, urlsplit

from edge.errors import InputError

_WITH_LOGIN = re.compile(r"([^:/?]*@?[^:/?]*)(?::(?!\d+[/?])(.*))?@([^@]*)")


@dataclass(frozen=True)
class Address:
    scheme: str
    host: str
    port: int | None
    user: str
    password: str = field(repr=False)
    rest: str = field(repr=False)
    """From the host on."""

    @property
    def bare(self) -> str:
        return f"{self.scheme}://{self.rest}"

    @property
    def escaped(self) -> str:
        login = f"{quote(self.user, safe='')}:{quote(self.password, safe='')}@" if self.user else ""
        return f"{self.scheme}://{login}{self.rest}"


def split_url(url: str) -> Address:
    scheme, _, rest = url.partition("://")
    user = password = ""
    if login := _WITH_LOGIN.fullmatch(rest):
        user, password, rest = unquote(login[1]), unquote(login[2] or ""), login[3]
    try:
        parts = urlsplit(f"//{rest}")
        if parts.hostname or parts.port:
            return Address(scheme.lower(), parts.hostname or "", parts.port, user, password, rest)
    except ValueError:
        pass
    raise InputError(
        f"the {scheme if rest else 'given'} address needs the form scheme://[USER:PASSWORD@]HOST[:PORT]"
    )

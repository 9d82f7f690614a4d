"""URLs as people type them, with a password that nobody has escaped, and as they are safe to show."""

import re
from base64 import b64encode
from dataclasses import dataclass, field
from urllib.parse import quote, unquote, urlsplit

from edge.errors import InputError

_WITH_LOGIN = re.compile(r"([^:/?]*@?[^:/?]*)(?::(?!\d+[/?])(.*))?@([^@]*)", re.DOTALL)
# A query with an @ in it, which must not be taken for the end of a login.
_QUERY_WITH_AT = re.compile(r"([\w.\-]+(?::\d+)?(?:/[^?@]*)?)\?\w+=.*", re.DOTALL)
_HOST_AND_PATH = re.compile(r"((?:\[[^\]]*\]|[^:/?#]*)(?::\d+)?)(?:(/[^?#]*)|[?#]|$)")
# Some cameras take `password=` in the path.
_UP_TO_SECRET = re.compile(r".*?(?:password|passwd|pwd)=", re.IGNORECASE | re.DOTALL)
# In running text nothing marks a URL's end, and a password may hold spaces: it runs past the line's last @.
_EXAMPLE = r"\[USER:PASSWORD@\]HOST|USER@HOST\b|HOST:PORT\b"
_IN_TEXT = re.compile(rf"[A-Za-z][\w+.\-]{{0,15}}://(?!{_EXAMPLE})(?:.*@)?[^\s'\"]*")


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
    def authorization(self) -> str:
        """The login as the value of an HTTP header."""
        return "Basic " + b64encode(f"{self.user}:{self.password}".encode()).decode()

    @property
    def escaped(self) -> str:
        login = f"{quote(self.user, safe='')}:{quote(self.password, safe='')}@" if self.user else ""
        return f"{self.scheme}://{login}{self.rest.replace(' ', '%20')}"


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


def shown(name: str) -> str:
    """A URL without its login, query and stream key, however malformed. Any other name is unchanged."""
    scheme, is_url, rest = name.partition("://")
    if not is_url:
        return name
    if query := _QUERY_WITH_AT.fullmatch(rest):
        rest = query[1]
    if not (parts := _HOST_AND_PATH.match(rest.rpartition("@")[2])):
        return f"{scheme}://"
    path = parts[2] or ""
    if secret := _UP_TO_SECRET.match(path):
        path = secret[0]
    if scheme.lower().startswith("rtmp"):
        application, slash, _key = path[1:].partition("/")
        path = path[:1] + application + slash
    return f"{scheme}://{parts[1]}{path}"


def redact(text: str) -> str:
    """For text that others wrote, such as a traceback. Our own messages name a URL through `shown`."""
    return _IN_TEXT.sub(lambda url: shown(url[0]), text)

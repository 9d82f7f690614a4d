"""Who may use the web server: its address, and the tokens needed off loopback."""

import ipaddress
import os
import re
import secrets
import socket
from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec

from edge.errors import InputError
from edge.files import write_whole
from edge.host import lan_name

Role = Literal["operator", "viewer"]


class _Pair(msgspec.Struct, frozen=True):
    operator: str = ""
    viewer: str = ""


class Tokens:
    """Follows `tokens.json`, which another process may renew. With no such file, nobody is let in."""

    def __init__(self, data_folder: Path) -> None:
        self._path = data_folder / "tokens.json"
        self._read: tuple[object, _Pair] = None, _Pair()

    @property
    def operator(self) -> str:
        return self._pair().operator

    @property
    def viewer(self) -> str:
        return self._pair().viewer

    def _pair(self) -> _Pair:
        try:
            status = self._path.stat()
            if (version := (status.st_ino, status.st_mtime_ns)) != self._read[0]:
                self._read = version, msgspec.json.decode(self._path.read_bytes(), type=_Pair)
        except (OSError, msgspec.DecodeError, UnicodeDecodeError):
            return _Pair()
        return self._read[1]

    def role_of(self, given: str) -> Role | None:
        pair, typed = self._pair(), given.encode(errors="replace")
        if typed and secrets.compare_digest(typed, pair.operator.encode()):
            return "operator"
        if typed and secrets.compare_digest(typed, pair.viewer.encode()):
            return "viewer"
        return None

    def renew(self) -> None:
        pair = _Pair(secrets.token_urlsafe(18), secrets.token_urlsafe(12))
        try:
            write_whole(self._path, msgspec.json.encode(pair), 0o600)
        except OSError as error:
            raise InputError(
                f"cannot save the web tokens in {self._path}: {error.strerror}. Use another --data"
            ) from None


def load_tokens(data_folder: Path) -> Tokens:
    """They are made on first use."""
    tokens = Tokens(data_folder)
    if not (tokens.operator and tokens.viewer):
        tokens.renew()
    return tokens


def links(base: str, tokens: Tokens | None) -> dict[str, str]:
    """The address of each page, for the people who use it."""
    operator, viewer = (f"?token={tokens.operator}", f"?token={tokens.viewer}") if tokens else ("", "")
    return {
        "Operator": f"{base}{operator}",
        "Viewers": f"{base}watch{viewer}",
        "Overlay": f"{base}overlay{viewer}",
    }


def parse_address(address: str) -> tuple[str, int] | None:
    if address.lower() in ("off", "false", "no", ""):
        return None
    found = re.fullmatch(r"(?:http://)?(?:\[?([\w.:-]*?)\]?:)?(\d{1,5})/?", address.strip())
    if not found or int(found[2]) > 65_535:
        raise InputError(f"'{address}' is not a web address. Write HOST:PORT, such as 0.0.0.0:8080, or off")
    return found[1] or "127.0.0.1", int(found[2])


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


def listen(address: tuple[str, int]) -> socket.socket:
    host, port = address
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server(address, family=family, backlog=512)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
        raise InputError(f"cannot serve on {host}:{port}: {reason}. Give --web another HOST:PORT") from None


def base_url(host: str, port: int) -> str:
    name = lan_name() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    return f"http://{name}:{port}/"

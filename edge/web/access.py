"""Who may use the web server: its address, and the tokens needed off loopback."""

import ipaddress
import logging
import re
import secrets
from contextlib import suppress
from pathlib import Path

import msgspec

from edge.errors import InputError
from edge.files import write_whole
from edge.host import lan_name

log = logging.getLogger(__name__)


class Tokens(msgspec.Struct, frozen=True):
    operator: str
    viewer: str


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


def load_tokens(data_folder: Path) -> Tokens:
    """Made on first use. Delete the file to make new ones."""
    path = data_folder / "tokens.json"
    with suppress(OSError, msgspec.DecodeError):
        saved = msgspec.json.decode(path.read_bytes(), type=Tokens)
        if saved.operator and saved.viewer:
            return saved
    tokens = Tokens(secrets.token_urlsafe(18), secrets.token_urlsafe(12))
    try:
        write_whole(path, msgspec.json.encode(tokens), 0o600)
    except OSError as error:
        raise InputError(
            f"cannot save the web tokens in {path}: {error.strerror}. Use another --data"
        ) from None
    return tokens


def base_url(host: str, port: int) -> str:
    name = lan_name() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    return f"http://{name}:{port}/"

"""Where shipped data lies, and reading and writing users' files safely."""

import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from edge.errors import InputError

_PACKAGE = Path(__file__).parent
SHIPPED = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent
MODELS = SHIPPED / "models"
_QUIETING = threading.RLock()


def read_limited(path: Path, what: str, limit_mb: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit_mb * 2**20 + 1)
    except OSError as error:
        raise InputError(f"cannot read the {what} {path}: {error.strerror}. Check the path") from None
    if len(data) > limit_mb * 2**20:
        raise InputError(f"the {what} {path} is over {limit_mb} MB. Check that it is the right file")
    return data


def short_digest(data: bytes) -> str:
    # OpenSSL takes 3 MB, which a run that needs no digest is spared.
    from hashlib import sha256

    return sha256(data).hexdigest()[:16]


def refuse_overwrite(target: Path, inputs: Iterable[Path | str], *, may_replace: bool = True) -> None:
    """An input is never written over, under any of its names; another file only if `may_replace`."""
    if not target.exists():
        return
    if any(os.path.exists(source) and target.samefile(source) for source in inputs):
        raise InputError(f"that would overwrite the input {target}. Give another name")
    if not may_replace:
        raise InputError(f"{target} exists. Give another name, or replace it with --force")


@contextmanager
def whole_or_not_at_all(path: Path) -> Iterator[Path]:
    """Yields a path to write to, which replaces `path` only once it is complete and on the disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        yield partial
        with partial.open("rb") as file:
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_whole(path: Path, data: bytes, mode: int = 0o666) -> None:
    with whole_or_not_at_all(path) as partial:
        partial.touch(mode)
        partial.write_bytes(data)


@contextmanager
def quiet_libraries() -> Iterator[None]:
    """Drops the chatter that LiteRT and ALSA write straight to stderr as they start."""
    with _QUIETING, open(os.devnull, "w") as nowhere:
        stderr = os.dup(2)
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(stderr, 2)
            os.close(stderr)

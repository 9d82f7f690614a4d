"""Opens the file or the stream that `--out-video` names."""

import logging
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import av
from av.container import OutputContainer

from edge.errors import InputError
from edge.files import whole_or_not_at_all
from edge.outputs.disk import RESERVE_MB, has_room
from edge.urls import shown, split_url

log = logging.getLogger(__name__)

_STREAM_FORMATS = {"rtmp": "flv", "rtmps": "flv", "rtsp": "rtsp", "udp": "mpegts", "tcp": "mpegts"}
_STREAM_OPTIONS = {"rtsp": {"rtsp_transport": "tcp", "timeout": "5000000"}, "udp": {"pkt_size": "1316"}}
_FILE_FORMATS = {".mp4": "mp4", ".mov": "mov", ".mkv": "matroska", ".ts": "mpegts", ".flv": "flv"}


class VideoTarget:
    def __init__(self, name: str, *, is_live: bool) -> None:
        self.name, self.is_live = shown(name), is_live
        """The name is safe to print."""
        self._address, self._path = split_url(name) if "://" in name else None, Path(name)
        if self._address:
            if self._address.scheme not in _STREAM_FORMATS:
                raise InputError(f"--out-video can stream to {', '.join(_STREAM_FORMATS)} addresses only")
        elif self._path.suffix.lower() not in _FILE_FORMATS:
            raise InputError(f"--out-video needs a name that ends in {', '.join(_FILE_FORMATS)}")
        elif is_live and not os.access(self._path.parent, os.W_OK):
            raise InputError(f"cannot write {name}. Check that its folder exists")

    def check_room(self) -> None:
        """A live recording has no end of its own, so it stops while the journal can still be written."""
        if self.is_live and not self._address and not has_room(self._path.parent):
            raise InputError(f"{self.name} is not being recorded: its disk has under {RESERVE_MB} MB free")

    @contextmanager
    def opened(self) -> Iterator[OutputContainer]:
        self.check_room()
        with ExitStack() as stack:
            if address := self._address:
                name, form = address.escaped, _STREAM_FORMATS[address.scheme]
                options = _STREAM_OPTIONS.get(address.scheme, {"rw_timeout": "5000000"})
            elif self.is_live:
                name, form = f"file:{_unused(self._path)}", _FILE_FORMATS[self._path.suffix.lower()]
                # In fragments, so that a power cut leaves a file that plays.
                options = {"movflags": "frag_keyframe+empty_moov"}
            else:
                draft = stack.enter_context(whole_or_not_at_all(self._path))
                name, form = f"file:{draft}", _FILE_FORMATS[self._path.suffix.lower()]
                options = {"movflags": "faststart"}
            yield stack.enter_context(av.open(name, "w", form, container_options=options))


def _unused(path: Path) -> Path:
    """A box that restarts must not record over the first half."""
    chosen, count = path, 1
    while chosen.exists() and chosen.stat().st_size:
        count += 1
        chosen = path.with_stem(f"{path.stem}-{count}")
    if chosen != path:
        log.warning("%s exists, so the recording goes on as %s", path, chosen.name)
    return chosen

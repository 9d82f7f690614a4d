"""An opened file, stream or camera, as the packets that it gives."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager

import av
from av.container import InputContainer

from edge.config import SourceSettings
from edge.media import Packet
from edge.sources.transport import TransportStream

CHUNK_BYTES = 188 * 256


class Connection:
    def __init__(self, container: InputContainer, *, is_finite: bool = False) -> None:
        self.container = container
        self.is_finite = is_finite
        """It is a recording, so there is nothing to reconnect to at its end."""

    def programmes(self) -> dict[int, list[av.stream.Stream]]:
        """By number; empty for a format that has none."""
        return {}

    def follow(self, programme: int | None) -> None:
        """Only this programme's changes matter from now on."""

    def demux(self, streams: Sequence[av.stream.Stream]) -> Iterator[tuple[int, Packet]]:
        """Each packet with the index of its stream. It stays valid after the connection has closed."""
        return ((packet.stream_index, packet) for packet in self.container.demux(list(streams)))

    def reopen(self) -> bool:
        """After the last packet: whether the input goes on, with other streams in a new `container`."""
        return False

    def close(self) -> None:
        self.container.close()


class Opener:
    """A live source, which is opened again after each outage."""

    is_file = False
    promised_fps = 0.0

    def __init__(self, name: str, settings: SourceSettings) -> None:
        self.name, self._settings = name, settings

    def open(self) -> AbstractContextManager[Connection]:
        raise NotImplementedError


class TransportConnection(Connection):
    """Bytes that may be a transport stream, whose PIDs and codecs can change at any time."""

    def __init__(self, chunks: Iterator[bytes], options: Mapping[str, str], *, is_finite: bool) -> None:
        self._bytes = TransportStream(chunks)
        # The bytes are all that may be read, even if they are a playlist that names files.
        self._options = {**options, "protocol_whitelist": "none"}
        super().__init__(self._open(), is_finite=is_finite)

    def _open(self) -> InputContainer:
        while True:
            try:
                return av.open(self._bytes, "r", options=self._options)
            except av.FFmpegError:
                if not self._bytes.resume():
                    raise

    def programmes(self) -> dict[int, list[av.stream.Stream]]:
        tables = self._bytes.programmes if self.container.format.name == "mpegts" else {}
        return {
            number: [stream for stream in self.container.streams if stream.id in pids]
            for number, pids in sorted(tables.items())
        }

    def follow(self, programme: int | None) -> None:
        self._bytes.followed = programme

    def reopen(self) -> bool:
        if not self._bytes.resume():
            return False
        self.container.close()
        self.container = self._open()
        return True

"""Network streams: RTSP, RTMP, HLS, and bytes over HTTP, TCP or UDP."""

import socket
import ssl
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import chain
from pathlib import Path

import av
from av.container import InputContainer

from edge.config import SourceSettings
from edge.errors import InputError
from edge.sources import hls
from edge.sources.connection import CHUNK_BYTES, Connection, Opener, TransportConnection
from edge.urls import shown, split_url

_WEB = ("http", "https")
_PLAIN_BYTES = (*_WEB, "udp", "tcp")
_SCHEMES = ("rtsp", "rtsps", "rtmp", "rtmps", "rtp", *_PLAIN_BYTES)
_TLS_PORTS = {"https": 443, "rtmps": 443, "rtsps": 322}
# A tuner takes some seconds over its first bytes.
_OPEN_TIMEOUT_S, _READ_TIMEOUT_S, _BYTES_TIMEOUT_S = 8, 2, 5
_PROBING = {"analyzeduration": "700000", "fpsprobesize": "3"}
# DASH and SDP: text that names other addresses, which FFmpeg must fetch itself.
_LISTS = (b"<", b"v=")


class Stream(Opener):
    def __init__(self, url: str, settings: SourceSettings) -> None:
        super().__init__(shown(url), settings)
        self._address = split_url(url)
        if (scheme := self._address.scheme) not in _SCHEMES:
            raise InputError(f"{scheme}:// streams cannot be read. Use one of: {', '.join(_SCHEMES)}")
        if settings.ca_file and not Path(settings.ca_file).is_file():
            raise InputError(f"source.ca_file {settings.ca_file} does not exist. Give a PEM file")

    @contextmanager
    def open(self) -> Iterator[Connection]:
        with ExitStack() as stack:
            try:
                connection = self._connect(stack)
            except av.FFmpegError:
                self._check_certificate()
                raise
            with closing(connection):
                yield connection

    def _connect(self, stack: ExitStack) -> Connection:
        url, scheme = self._address.escaped, self._address.scheme
        if scheme not in _PLAIN_BYTES:
            return Connection(self._open(url))
        source = stack.enter_context(self._open(url, "data", _BYTES_TIMEOUT_S))
        chunks = (bytes(packet) for packet in source.demux())
        first = next(chunks)
        is_file = (source.size or 0) > 0
        if (
            scheme not in _WEB
            or self._settings.listen
            or not (is_file or first.startswith((hls.MAGIC, *_LISTS)))
        ):
            return TransportConnection(chain([first], chunks), _PROBING, is_finite=False)
        stack.close()
        if first.startswith(hls.MAGIC):
            container = hls.HlsClient(self._address, self._authorities(), self._settings.height_px).open(
                _PROBING
            )
        else:
            container = self._open(url)
        return Connection(container, is_finite=bool(container.duration))

    def _open(self, url: str, form: str | None = None, read_s: float = _READ_TIMEOUT_S) -> InputContainer:
        listen = self._settings.listen
        options = {
            **_PROBING,
            **({"listen": "1"} if listen else {}),
            "rtsp_flags": "listen" if listen else "prefer_tcp",
            "overrun_nonfatal": "1",
            "raw_packet_size": str(CHUNK_BYTES),
            "merge_pmt_versions": "1",
            "tls_verify": "1",
            "ca_file": self._authorities(),
        }
        return av.open(url, "r", form, options=options, timeout=(None if listen else _OPEN_TIMEOUT_S, read_s))

    def _authorities(self) -> str:
        system = ssl.get_default_verify_paths().cafile or "/etc/ssl/certs/ca-certificates.crt"
        return self._settings.ca_file or system

    def _check_certificate(self) -> None:
        """FFmpeg says only "Input/output error" of a certificate that it refuses, so Python is asked why."""
        address = self._address
        if address.scheme not in _TLS_PORTS or self._settings.listen:
            return
        place = address.host, address.port or _TLS_PORTS[address.scheme]
        try:
            context = ssl.create_default_context(cafile=self._authorities())
        except OSError:
            raise InputError(f"{self._authorities()} holds no certificates. Give a PEM file") from None
        try:
            with socket.create_connection(place, _READ_TIMEOUT_S) as channel:
                context.wrap_socket(channel, server_hostname=address.host).close()
        except ssl.SSLCertVerificationError as error:
            raise InputError(
                f"its certificate is not trusted ({error.verify_message.rstrip('.')}). "
                "Save the certificate, set source.ca_file to it, and use the host name that it bears"
            ) from None
        except OSError:
            return

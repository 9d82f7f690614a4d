"""Fetches an HLS stream's playlists and segments for FFmpeg.

Left to itself, FFmpeg starts on every variant, and checks the segments' certificates against
authorities that Debian does not keep where it looks.
"""

import io
import re
import ssl
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from http.client import HTTPException
from urllib.parse import urljoin, urlsplit
from urllib.request import HTTPCookieProcessor, HTTPSHandler, Request, build_opener

import av
from av.container import InputContainer

from edge.errors import InputError
from edge.sources.connection import CHUNK_BYTES
from edge.sources.tracks import height_rank
from edge.urls import Address

MAGIC = b"#EXTM3U"
_MOST_PLAYLIST_BYTES = 8 * 2**20
# A read may have to wait for a whole new segment to be published.
_FETCH_TIMEOUT_S, _READ_TIMEOUT_S = 8, 20
_VARIANT = re.compile(r"^#EXT-X-STREAM-INF:(.*)\n(?:#.*\n|\n)*(.+)\n?", re.MULTILINE)
_RENDITION = re.compile(r'^#EXT-X-MEDIA:.*GROUP-ID=("[^"\n]*").*\n?', re.MULTILINE)
_ADDRESS = re.compile(r'^[^#\n].*|(?<=URI=")[^"\n]*', re.MULTILINE)


def with_best_variant(playlist: str, most_px: int) -> str:
    """A master playlist without its other variants. Any other playlist is unchanged."""

    def rank(variant: re.Match[str]) -> tuple[tuple[bool, int], int]:
        height = re.search(r"RESOLUTION=\d+x(\d{1,5})", variant[1])
        rate = re.search(r"(?<!-)BANDWIDTH=(\d{1,12})", variant[1])
        return height_rank(int(height[1]) if height else 0, most_px), int(rate[1]) if rate else 0

    best = max(_VARIANT.finditer(playlist), key=rank, default=None)
    if not best or "RESOLUTION=" not in best[1]:
        return playlist
    playlist = _VARIANT.sub(lambda variant: variant[0] if variant.start() == best.start() else "", playlist)
    return _RENDITION.sub(lambda line: line[0] if f"AUDIO={line[1]}" in best[1] else "", playlist)


class _Download:
    """A file for FFmpeg. One that fails only ends early, so that FFmpeg goes on to the next segment."""

    def __init__(self, chunks: Iterator[bytes], failures: list[str]) -> None:
        self._chunks, self._failures = chunks, failures
        self._chunk = io.BytesIO()

    def read(self, size: int) -> bytes:
        if data := self._chunk.read(size):
            return data
        try:
            self._chunk = io.BytesIO(next(self._chunks, b""))
        except (av.FFmpegError, OSError, HTTPException, ValueError) as error:
            # An error's full text may hold the address.
            self._failures[:] = [str(getattr(error, "reason", None) or type(error).__name__)]
        return self._chunk.read(size)


class HlsClient:
    def __init__(self, address: Address, ca_file: str, most_px: int) -> None:
        self._address, self._ca_file, self._most_px = address, ca_file, most_px
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        # Without authorities, plain HTTP still works.
        with suppress(OSError):
            tls.load_verify_locations(ca_file)
        self._cookies = HTTPCookieProcessor()
        self._web = build_opener(HTTPSHandler(context=tls), self._cookies)
        self._failures: list[str] = []

    def open(self, options: Mapping[str, str]) -> InputContainer:
        # FFmpeg can keep only its own connections alive.
        own = {"http_persistent": "0", "http_multiple": "0", "seg_format_options": "merge_pmt_versions=1"}
        try:
            return av.open(
                self._address.bare,
                "r",
                "hls",
                {**options, **own},
                timeout=_READ_TIMEOUT_S,
                io_open=self._fetch,
            )
        except av.FFmpegError as error:
            raise InputError(
                f"its playlist cannot be played ({(*self._failures, error.strerror)[0]})"
            ) from None

    def _fetch(self, url: str, flags: int, options: dict[str, str]) -> _Download:
        is_encrypted = url.startswith("crypto+")
        chunks = self._decrypted(url, options) if is_encrypted else self._plain(url, options)
        return _Download(chunks, self._failures)

    def _request(self, url: str) -> Request:
        address, parts = self._address, urlsplit(url)
        if parts.scheme not in ("http", "https"):
            raise ValueError("a playlist may name only web addresses")
        request = Request(url.replace(" ", "%20"), headers={"User-Agent": "touchline"})
        if address.user and parts[:2] == urlsplit(address.bare)[:2]:
            request.add_unredirected_header("Authorization", address.authorization)
        return request

    def _plain(self, url: str, options: Mapping[str, str]) -> Iterator[bytes]:
        request = self._request(url)
        if "end_offset" in options:
            request.add_header("Range", f"bytes={options['offset']}-{int(options['end_offset']) - 1}")
        with self._web.open(request, timeout=_FETCH_TIMEOUT_S) as reply:
            start = reply.read(len(MAGIC))
            if start == MAGIC:
                yield self._rewritten(start + reply.read(_MOST_PLAYLIST_BYTES), reply.url)
                return
            yield start
            while chunk := reply.read1(CHUNK_BYTES):
                yield chunk

    def _rewritten(self, playlist: bytes, url: str) -> bytes:
        """With whole addresses, since FFmpeg does not learn where a redirect has led."""
        text = "".join(f"{line.strip()}\n" for line in playlist.decode(errors="replace").splitlines())
        return _ADDRESS.sub(
            lambda name: urljoin(url, name[0]), with_best_variant(text, self._most_px)
        ).encode()

    def _decrypted(self, url: str, options: Mapping[str, str]) -> Iterator[bytes]:
        """FFmpeg has the cipher, and is given the key in `options`."""
        request = self._request(url.removeprefix("crypto+"))
        self._cookies.cookiejar.add_cookie_header(request)
        headers = "".join(f"{name}: {value}\r\n" for name, value in request.header_items())
        own = {
            "headers": headers,
            "tls_verify": "1",
            "ca_file": self._ca_file,
            "raw_packet_size": str(CHUNK_BYTES),
        }
        with closing(av.open(url, "r", "data", {**options, **own}, timeout=_FETCH_TIMEOUT_S)) as segment:
            yield from map(bytes, segment.demux())

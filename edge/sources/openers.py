"""How each kind of live source is opened."""

import logging
import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

import av
from av.container import InputContainer

from edge.config import SourceSettings
from edge.errors import InputError, nearest, redact
from edge.sources import v4l2
from edge.sources.container import Reader, Wants
from edge.sources.files import open_file
from edge.urls import split_url

log = logging.getLogger(__name__)

_SCHEMES = ("rtsp", "rtsps", "rtmp", "rtmps", "http", "https", "udp", "tcp", "rtp")
_OPEN_TIMEOUT_S, _READ_TIMEOUT_S = 8, 2
_TEGRA = Path("/etc/nv_tegra_release")


class Opener:
    is_file = False
    promised_fps = 0.0

    def __init__(self, name: str, settings: SourceSettings) -> None:
        self.name, self._settings = name, settings

    def open(self) -> AbstractContextManager[InputContainer]:
        raise NotImplementedError


class File(Opener):
    is_file = True

    def __init__(self, name: str, settings: SourceSettings) -> None:
        super().__init__(name, settings)
        with self.open() as container:
            Reader(container, name, Wants())

    def open(self) -> InputContainer:
        return open_file(self.name)


class Stream(Opener):
    def __init__(self, url: str, settings: SourceSettings) -> None:
        self._address = split_url(url)
        super().__init__(redact(self._address.bare), settings)
        if (scheme := self._address.scheme) not in _SCHEMES:
            raise InputError(f"{scheme}:// streams cannot be read. Use {nearest(scheme, _SCHEMES)}://")

    def open(self) -> InputContainer:
        options = {
            "analyzeduration": "700000",
            "fpsprobesize": "3",
            "rtsp_flags": "listen" if self._settings.listen else "prefer_tcp",
            "overrun_nonfatal": "1",
            "tls_verify": "1",
            "ca_file": _system_authorities(),
        }
        if self._settings.listen:
            options["listen"] = "1"
        timeouts = (None if self._settings.listen else _OPEN_TIMEOUT_S, _READ_TIMEOUT_S)
        return av.open(self._address.escaped, options=options, timeout=timeouts)


def _system_authorities() -> str:
    import ssl

    return ssl.get_default_verify_paths().cafile or "/etc/ssl/certs/ca-certificates.crt"


class Camera(Opener):
    def __init__(self, path: str, settings: SourceSettings) -> None:
        super().__init__(path, settings)
        self._logged: v4l2.Mode | None = None
        try:
            v4l2.check_usable(v4l2.query(path))
        except OSError as error:
            log.warning("cannot open %s yet (%s)", path, error.strerror)

    def open(self) -> InputContainer:
        device = v4l2.query(self.name)
        v4l2.check_usable(device)
        mode = v4l2.best_mode(device.modes, self._settings.height_px, self._settings.fps)
        if mode != self._logged:
            log.info("%s: %s", device.card, mode)
            self._logged, self.promised_fps = mode, float(mode.fps)
        options = {
            "input_format": mode.format,
            "video_size": f"{mode.width}x{mode.height}",
            "framerate": str(mode.fps),
        }
        return av.open(self.name, format="v4l2", options=options)


class Csi(Opener):
    """The Pi's own camera. MJPEG, because that is decoded only as far as analysis needs."""

    def __init__(self, name: str, settings: SourceSettings) -> None:
        super().__init__(name, settings)
        if not re.fullmatch(r"csi:\d", name):
            raise InputError(f"'{name}' is not a camera. The first CSI camera is csi:0")
        if _TEGRA.exists():
            raise InputError(
                "csi: cannot read a Jetson's camera. Send it to udp://127.0.0.1:5000 with "
                "gst-launch-1.0 nvarguscamerasrc, as docs/setup.md shows, and run on that address"
            )
        if not shutil.which("rpicam-vid"):
            raise InputError(f"{name} needs rpicam-vid. Run: sudo apt install rpicam-apps")
        self.promised_fps = settings.fps

    @contextmanager
    def open(self) -> Iterator[InputContainer]:
        height, fps = self._settings.height_px, self._settings.fps
        command = (
            f"rpicam-vid --camera {self.name[4:]} --timeout 0 --nopreview --verbose 0 --codec mjpeg "
            f"--quality 80 --width {height * 8 // 9 * 2} --height {height} --framerate {fps} --flush "
            "--output -"
        )
        with subprocess.Popen(command.split(), stdout=subprocess.PIPE, start_new_session=True) as camera:
            assert camera.stdout
            options = {"framerate": str(fps), "probesize": "32"}
            try:
                with av.open(f"pipe:{camera.stdout.fileno()}", format="mjpeg", options=options) as container:
                    yield container
            finally:
                camera.kill()


def opener_for(settings: SourceSettings) -> Opener:
    name = settings.video or next((device.path for device in v4l2.cameras()), "")
    if not name:
        raise InputError("no camera was found. Plug one in, or name a source: csi:0, a stream URL or a file")
    if "://" in name:
        return Stream(name, settings)
    if name.startswith("csi:"):
        return Csi(name, settings)
    return Camera(name, settings) if name.startswith(("/dev/video", "/dev/v4l")) else File(name, settings)

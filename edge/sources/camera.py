"""USB cameras and capture sticks through V4L2, and the Pi's own camera through rpicam-vid."""

import logging
import os
import re
import select
import shutil
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

import av
from av.container import InputContainer

from edge.config import SourceSettings
from edge.errors import InputError
from edge.media import Packet
from edge.media.coding import copy_of
from edge.sources import v4l2
from edge.sources.connection import CHUNK_BYTES, Connection, Opener

log = logging.getLogger(__name__)

_TEGRA = Path("/etc/nv_tegra_release")
# Some cameras take seconds over their first picture.
_FIRST_PICTURE_S, _STALL_S = 5.0, 2.0
_POLL_S, _IDLE_POLL_S = 0.004, 0.05


class _CameraConnection(Connection):
    """Opened without blocking, since nothing can interrupt a driver's wait for a picture."""

    def __init__(self, container: InputContainer, frame_s: float) -> None:
        super().__init__(container)
        self._frame_s = frame_s

    def demux(self, streams: Sequence[av.stream.Stream]) -> Iterator[tuple[int, Packet]]:
        last_s, patience_s = time.monotonic(), _FIRST_PICTURE_S
        while True:
            if (packet := self._take()) is not None:
                last_s, patience_s = time.monotonic(), _STALL_S
                yield 0, packet
            elif (waited_s := time.monotonic() - last_s) > patience_s:
                raise InputError("it sends no pictures")
            elif waited_s > 4 * self._frame_s + _IDLE_POLL_S:
                time.sleep(_IDLE_POLL_S)
            else:
                time.sleep(max(_POLL_S, 0.8 * self._frame_s - waited_s))

    def _take(self) -> Packet | None:
        """A copy: FFmpeg's packet lies in the driver's buffer, which is unmapped when the camera closes."""
        try:
            with closing(self.container.demux()) as packets:  # type: ignore[type-var]
                return copy_of(next(packets))
        except av.BlockingIOError:
            return None


class Camera(Opener):
    def __init__(self, path: str, settings: SourceSettings) -> None:
        super().__init__(path, settings)
        self._logged: v4l2.Mode | None = None
        try:
            v4l2.check_usable(v4l2.query(path))
        except OSError as error:
            log.warning("cannot open %s yet (%s)", path, error.strerror)

    def open(self) -> AbstractContextManager[Connection]:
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
            "fflags": f"+{av.container.Flags.non_block.value}",
            "fpsprobesize": "0",
            "max_ts_probe": "0",
        }
        # FFmpeg's probe asks for pictures in a busy loop until it knows their format, so it is told one.
        # The decoder replaces it with the true one.
        guess = {"pixel_format": "yuvj422p"} if mode.format == "mjpeg" else {}
        try:
            container = av.open(
                self.name, "r", "v4l2", options=guess, container_options=options, timeout=_FIRST_PICTURE_S
            )
        except av.ExitError:
            raise InputError("it sends no pictures") from None
        return closing(_CameraConnection(container, 1 / float(mode.fps)))


class _Pipe:
    """A file for FFmpeg that ends when its writer stalls."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor

    def has_data(self, timeout_s: float) -> bool:
        poller = select.poll()
        poller.register(self._descriptor, select.POLLIN)
        return any(events & select.POLLIN for _, events in poller.poll(1000 * timeout_s))

    def read(self, size: int) -> bytes:
        return os.read(self._descriptor, size) if self.has_data(_STALL_S) else b""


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
    def open(self) -> Iterator[Connection]:
        height, fps = self._settings.height_px, self._settings.fps
        command = (
            f"rpicam-vid --camera {self.name[4:]} --timeout 0 --nopreview --verbose 0 --codec mjpeg "
            f"--quality 80 --width {height * 8 // 9 * 2} --height {height} --framerate {fps} --flush "
            "--output -"
        )
        with subprocess.Popen(command.split(), stdout=subprocess.PIPE, start_new_session=True) as camera:
            assert camera.stdout
            try:
                pipe = _Pipe(camera.stdout.fileno())
                if not pipe.has_data(2 * _FIRST_PICTURE_S):
                    v4l2.check_csi_port()
                    raise InputError("rpicam-vid gives no pictures. Try rpicam-hello --list-cameras")
                options = {"framerate": str(fps), "probesize": "32", "raw_packet_size": str(CHUNK_BYTES)}
                with av.open(pipe, "r", "mjpeg", options, buffer_size=CHUNK_BYTES) as container:
                    yield Connection(container)
            finally:
                camera.kill()

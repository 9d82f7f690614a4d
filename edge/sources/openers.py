"""Chooses how a live source is opened, by its name."""

from contextlib import AbstractContextManager

from edge.config import SourceSettings
from edge.errors import InputError
from edge.sources import v4l2
from edge.sources.camera import Camera, Csi
from edge.sources.connection import Connection, Opener
from edge.sources.container import Reader, Wants
from edge.sources.files import connect
from edge.sources.stream import Stream
from edge.sources.tracks import Choice


class File(Opener):
    is_file = True

    def __init__(self, name: str, settings: SourceSettings) -> None:
        super().__init__(name, settings)
        with self.open() as connection:
            Reader(connection, name, Wants(choice=Choice.of(settings)))

    def open(self) -> AbstractContextManager[Connection]:
        return connect(self.name)


def opener_for(settings: SourceSettings) -> Opener:
    name = settings.video or next((device.path for device in v4l2.cameras()), "")
    if not name:
        raise InputError("no camera was found. Plug one in, or name a source: csi:0, a stream URL or a file")
    if "://" in name:
        return Stream(name, settings)
    if name.startswith("csi:"):
        return Csi(name, settings)
    return Camera(name, settings) if name.startswith(("/dev/video", "/dev/v4l")) else File(name, settings)

"""Checks the box. What the settings need must work; other hardware is only noted."""

import os
import platform
import shutil
import socket
import threading
import time
from collections.abc import Callable, Iterator
from concurrent import futures
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime, timezone
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from edge.config import Settings
from edge.errors import InputError
from edge.host import EARLIEST_DATE, temperature_c
from edge.urls import redact

if TYPE_CHECKING:
    from edge.sources.connection import Connection

_LEAST_DISK_MB = 500
# Longer than a stream may take to open, and then to reach a keyframe.
_PATIENCE_S = 30
_MOST_PACKETS = 1000


class _Warning(Exception):
    """The box will run, but not as its user expects."""


@dataclass
class Finding:
    grade: Literal["ok", "note", "warn", "FAIL"]
    subject: str
    text: str

    def __str__(self) -> str:
        """Without credentials or the user's name, so that it is safe to paste in public."""
        return f"{self.grade:<5} {self.subject:<12} {redact(self.text).replace(f'{Path.home()}/', '~/')}"


def _system(settings: Settings) -> str:
    from importlib.metadata import version

    libraries = ", ".join(
        f"{name} {version(name)}" for name in ("touchline", "av", "ai-edge-litert", "numpy")
    )
    return f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}, {libraries}"


def _kernels(settings: Settings) -> str:
    import numpy as np

    try:
        from edge.kernels.pixels import resample
    except ImportError:
        raise InputError(
            "they are not compiled. Install with `pip install .`, and run from another folder"
        ) from None
    if resample(np.full((8, 8), 77, np.uint8), (0, 0, 1, 1), 2, 2).tolist() != [[77, 77], [77, 77]]:
        raise InputError("they give wrong answers. Install Touchline again on this machine")
    return "compiled and right"


def _inference(settings: Settings) -> str:
    from edge.demo.scene import Figure, Shot, draw_shot
    from edge.events import Player
    from edge.loop import Pipeline
    from edge.media import Frame, Picture
    from edge.wiring import Wiring

    picture = Picture.of_bgr(draw_shot(Shot("medium", 1, (Figure(0.5, 0.5, 0.7, (40, 30, 200), "23"),)), 0))
    pipeline = Pipeline(Wiring(settings).analyzers())
    found = pipeline.run_through([Frame(0, 0, picture, is_still=True)])
    if [event.number for event in found if isinstance(event, Player)] != ["23"]:
        raise InputError("the models misread a test shirt. Check the `models` and `players` settings")
    return "the int8 models read a test shirt"


def _cameras(settings: Settings) -> str:
    from edge.sources import v4l2

    if not (cameras := v4l2.cameras()):
        raise InputError("none on USB. Plug one in, and join the `video` group; a Pi's own camera is csi:0")
    wanted = settings.source.height_px, settings.source.fps
    return "; ".join(
        f"{camera.card}: {v4l2.best_mode(camera.modes, *wanted)}, of {len(camera.modes)} modes"
        for camera in cameras
    )


def _source(settings: Settings) -> str:
    import av

    from edge.sources.openers import opener_for

    if settings.source.listen:
        return "waits to be pushed to"
    opener = opener_for(settings.source)
    try:
        with opener.open() as connection:
            return _first_media(connection, settings)
    except (av.FFmpegError, OSError) as error:
        reason = "no answer" if isinstance(error, av.ExitError) else error.strerror
        raise InputError(f"it cannot be read ({reason}). Check source.video and its cable") from None


def _first_media(connection: "Connection", settings: Settings) -> str:
    from edge.media import Frame
    from edge.sources.container import Reader, Wants
    from edge.sources.tracks import Choice

    wants = Wants(hardware_decoder=settings.source.hardware_decoder, choice=Choice.of(settings.source))
    with closing(Reader(connection, "it", wants)) as reader:
        media = (item for coded in islice(reader.packets(), _MOST_PACKETS) for item in reader.decode(coded))
        for item in chain(media, reader.flush()):
            if isinstance(item, Frame):
                return f"gives {item.picture.width}x{item.picture.height} pictures: {reader.codecs}"
            if not reader.has_video:
                return f"gives only sound: {reader.codecs}"
    raise InputError("it opens, but gives no picture that can be decoded")


def _microphone(settings: Settings) -> str:
    import numpy as np

    from edge.sources.microphone import blocks, microphones

    if not settings.source.microphone:
        return f"none is set; found: {', '.join(microphones()) or 'none'}"
    samples = np.concatenate(
        [frame.to_ndarray()[0] for frame in islice(blocks(settings.source.microphone), 10)]
    )
    level_db = 20 * np.log10(samples.std() / 2**15 + 1e-6)
    if level_db < -55:
        return f"{level_db:.0f} dBFS: nearly silent, so raise its gain in alsamixer"
    if level_db > -6:
        return f"{level_db:.0f} dBFS: too loud, so lower its gain in alsamixer"
    return f"{level_db:.0f} dBFS"


def _display(settings: Settings) -> str:
    from edge.outputs.screen import check_screen

    return check_screen()


def _fonts(settings: Settings) -> str:
    from edge.outputs.drawing.lettering import check_font, font_for

    check_font(settings.display.font)
    samples = {"Cyrillic": "Жж", "Greek": "Ωω", "Korean": "손"}
    if missing := [script for script, text in samples.items() if not font_for(text)]:
        raise InputError(
            f"none for {', '.join(missing)} names. Run: sudo apt install fonts-dejavu-core fonts-nanum"
        )
    return "Latin, Cyrillic, Greek and Korean names can be drawn"


def _disk(settings: Settings) -> str:
    folder = settings.data_folder.absolute()
    existing = next(path for path in (folder, *folder.parents) if path.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        raise InputError(f"{folder} cannot be written. Set `data` to a folder of your own")
    if (free_mb := shutil.disk_usage(existing).free // 2**20) < _LEAST_DISK_MB:
        raise InputError(f"only {free_mb} MB are free. Delete old clips or recordings")
    return f"{free_mb / 1024:.1f} GB free for the data folder"


def _clock(settings: Settings) -> str:
    if (now := datetime.now(timezone.utc)) < EARLIEST_DATE:
        raise InputError(
            "it was never set, so the guide is not followed. Fit a clock battery, or run `sudo date -s`"
        )
    return f"{now:%Y-%m-%d %H:%M} UTC"


def _temperature(settings: Settings) -> str:
    if ((heat_c := temperature_c()) or 0) >= 75:
        raise InputError(f"{heat_c:.0f} °C, and work is shed from 80. Fit a fan or a heat sink")
    return "no sensor" if heat_c is None else f"{heat_c:.0f} °C"


def _roster(settings: Settings) -> str:
    from edge.match.rosters.library import Library
    from edge.match.rosters.roster import load_roster

    sheet = load_roster(settings.roster) if settings.roster else ()
    saved = Library(settings.data_folder).read()
    if not sheet and not saved.teams:
        raise _Warning("none, so nobody will be named. Set `roster` in the config to a team sheet")
    if not (sheet or saved.today or settings.guide.source):
        raise _Warning(
            f"none of the library's {len(saved.teams)} teams is picked, so nobody is named unless a "
            "scoreboard shows two of them. Pick today's on the dashboard, or set `roster`"
        )
    return f"{len(sheet)} teams in the team sheet, {len(saved.teams)} in the library"


def _broker(settings: Settings) -> str:
    from edge.outputs.broker import Broker, client_id

    if not settings.mqtt.url:
        return "none is set"
    broker = Broker(settings.mqtt)
    answers: list[Any] = []
    client, deadline_s = broker.client(client_id(f"{settings.device_name} doctor")), time.monotonic() + 4
    client.on_connect = lambda client, data, flags, reason, properties: answers.append(reason)
    try:
        broker.connect(client)
        while not answers and time.monotonic() < deadline_s:
            client.loop(0.1)
        client.disconnect()
    except OSError as error:
        reason = "no such host" if isinstance(error, socket.gaierror) else error.strerror or "no answer"
        raise InputError(
            f"cannot connect ({reason}). Check mqtt.url, and that the broker is running"
        ) from None
    if not answers or answers[0].is_failure:
        raise InputError(
            f"{answers[0] if answers else 'no answer'}. Check the port, the user and the password"
        )
    return "connects"


def _in_time(check: Callable[[Settings], str], settings: Settings) -> str:
    """For devices, whose drivers can hang for good."""
    answer: futures.Future[str] = futures.Future()

    def ask() -> None:
        try:
            answer.set_result(check(settings))
        except Exception as error:
            answer.set_exception(error)

    threading.Thread(target=ask, daemon=True).start()
    if not futures.wait([answer], _PATIENCE_S).done:
        raise InputError(f"no answer in {_PATIENCE_S} s. Unplug it and plug it in again")
    return answer.result()


def examine(settings: Settings) -> Iterator[Finding]:
    checks: list[tuple[Callable[[Settings], str], object]] = [
        (_system, True),
        (_kernels, True),
        (_inference, True),
        (_cameras, False),
        (_source, settings.source.video),
        (_microphone, settings.source.microphone),
        (_display, settings.display.enabled),
        (_fonts, settings.display.font and not Path(settings.display.font).is_file()),
        (_disk, True),
        (_clock, settings.guide.source),
        (_temperature, False),
        (_roster, True),
        (_broker, True),
    ]
    for check, is_needed in checks:
        subject = check.__name__[1:]
        try:
            is_device = check in (_cameras, _source, _microphone)
            yield Finding("ok", subject, _in_time(check, settings) if is_device else check(settings))
        except _Warning as warning:
            yield Finding("warn", subject, str(warning))
        except (InputError, OSError, ImportError) as error:
            yield Finding("FAIL" if is_needed else "note", subject, str(error))

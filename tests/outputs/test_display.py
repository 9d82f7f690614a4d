import json
import os
import signal
import threading
from urllib.request import urlopen

import cv2
import pytest

from edge.errors import InputError
from edge.media import Frame, Picture
from edge.outputs import display, screen
from edge.outputs.drawing.painter import Painter
from edge.outputs.live_state import LiveState
from tests.footage import ffmpeg, need
from tests.outputs.screens import display_settings, grey, has_card, panels
from tools.peers import Box, until
from tools.virtual_screen import virtual_screen


def grab(name, folder):
    return cv2.imread(str(ffmpeg(name, "-frames:v 1", folder / "screen.png", before="-f x11grab")))


def test_a_run_goes_on_with_no_screen_and_shows_names_once_there_is_one(tmp_path, long_look, roster):
    need("Xvfb")
    name = f":{1000 + os.getpid() % 30_000}"
    env = os.environ | {"DISPLAY": name, "SDL_AUDIODRIVER": "dummy", "SDL_VIDEODRIVER": "x11"}
    with Box(tmp_path, long_look, "--roster", roster, "--display", env=env) as box:

        def stats():
            with urlopen(f"{box.url}/api/stats") as reply:
                return json.load(reply)

        box.wait_for("player")
        until(lambda: stats().get("display_ok") is False and "no screen" in box.log)
        with virtual_screen(1024, 768, name):
            image = until(lambda: [one] if has_card((one := grab(name, tmp_path))[96:672]) else None)[0]
            until(lambda: stats()["display_ok"] and panels(grab(name, tmp_path))[96:340].sum() > 1000)
            assert box.end(signal.SIGTERM) == 0
    blue, green, red = image[500, 900]
    assert green > max(blue, red)
    assert (image[:94].max(), image[674:].max(), image[100:670, [2, -2]].mean() > 40) == (0, 0, True)
    assert box.log.count("no screen can be opened") == 1


@pytest.fixture
def no_desktop(monkeypatch):
    for variable in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")


def test_the_check_draws_on_the_screen_or_names_the_missing_libraries(no_desktop, monkeypatch):
    assert screen.check_screen().endswith("through SDL's dummy driver")
    monkeypatch.setenv("SDL_VIDEODRIVER", "x11")
    monkeypatch.setattr(screen, "_can_load", lambda library: library == "libEGL.so.1")
    with pytest.raises(InputError, match="sudo apt install libgbm1 libgles2"):
        screen.check_screen()


def test_a_display_that_fails_is_restarted_and_counts_its_losses(no_desktop, monkeypatch):
    output, stopping, painted = display.Display(display_settings(), LiveState()), threading.Event(), []

    def paint(*_):
        painted.append(True)
        if len(painted) == 1:
            output.take(Frame(1, 5, Picture.of_frame(grey())))
            raise ZeroDivisionError
        stopping.set()

    monkeypatch.setattr(Painter, "paint", paint)
    monkeypatch.setattr(display, "_RETRY_S", 0)
    for index in range(5):
        output.take(Frame(0, index, Picture.of_frame(grey())))
    output.show(stopping)
    assert output.stats() == {"display_ok": True, "display_dropped": 2, "display_restarts": 1}

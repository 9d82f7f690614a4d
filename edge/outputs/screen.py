"""A window, or a whole screen, that is given YUV pictures. Where there is a GPU, that converts and scales."""

import ctypes
import os
from collections.abc import Sequence
from ctypes import c_char_p, c_int, c_uint32, c_void_p
from pathlib import Path
from typing import Any

import numpy as np

from edge.errors import InputError, missing_extra
from edge.files import quiet_libraries

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
os.environ.setdefault("SDL_RENDER_SCALE_QUALITY", "linear")
if not Path("/dev/dri").exists():
    # With no GPU, OpenGL is done in software, which is far dearer than SDL's own drawing.
    os.environ.setdefault("SDL_RENDER_DRIVER", "software")
    os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
try:
    import pygame
except ImportError:
    raise missing_extra("display", "--display") from None

_WINDOW_SIZE = (1280, 720)
# What SDL loads to draw with no desktop, and the Debian package of each. Mesa's drivers are a folder.
_LIBRARIES = {"libgbm.so.1": "libgbm1", "libEGL.so.1": "libegl1", "libGLESv2.so.2": "libgles2"}
_DRIVER_FOLDERS, _DRIVER_PACKAGE = "*/dri", "libgl1-mesa-dri"
# From SDL_pixels.h, SDL_render.h and SDL_surface.h.
_IYUV, _STREAMING, _BT601, _BT709 = int.from_bytes(b"IYUV", "little"), 1, 1, 2

# pygame has no YUV textures, so these are called in the SDL that it has loaded.
_sdl = ctypes.CDLL(pygame.display.__file__)
_sdl.SDL_GetError.restype = c_char_p
for _name, _result, _arguments in (
    ("GetWindowFromID", c_void_p, [c_uint32]),
    ("CreateRenderer", c_void_p, [c_void_p, c_int, c_uint32]),
    ("CreateTexture", c_void_p, [c_void_p, c_uint32, c_int, c_int, c_int]),
    ("DestroyTexture", None, [c_void_p]),
    ("DestroyRenderer", None, [c_void_p]),
    ("SetYUVConversionMode", None, [c_int]),
    ("UpdateYUVTexture", c_int, [c_void_p, c_void_p, *[c_void_p, c_int] * 3]),
    ("RenderSetLogicalSize", c_int, [c_void_p, c_int, c_int]),
    ("RenderClear", c_int, [c_void_p]),
    ("RenderCopy", c_int, [c_void_p] * 4),
    ("RenderPresent", None, [c_void_p]),
):
    _function = getattr(_sdl, f"SDL_{_name}")
    _function.restype, _function.argtypes = _result, _arguments


def _call(name: str, *arguments: object) -> Any:
    """SDL fails with a null pointer, or a number below zero."""
    function = getattr(_sdl, f"SDL_{name}")
    result = function(*arguments)
    if function.restype and (result is None or result < 0):
        raise pygame.error(_sdl.SDL_GetError().decode(errors="replace"))
    return result


class Screen:
    """Use it from the main thread, as SDL needs."""

    def __init__(self, *, is_fullscreen: bool) -> None:
        """Raises `InputError` with the cause and the cure."""
        try:
            with quiet_libraries():
                pygame.display.init()
                self.driver: str = pygame.display.get_driver()
                if self.driver in ("offscreen", "dummy") and "SDL_VIDEODRIVER" not in os.environ:
                    raise pygame.error("none was found")
                # With no window manager, a window keeps the size that it was made with.
                size = pygame.display.get_desktop_sizes()[0] if is_fullscreen else _WINDOW_SIZE
                self._window = pygame.Window(
                    "Touchline", size, fullscreen_desktop=is_fullscreen, resizable=True
                )
                self._renderer = _call("CreateRenderer", _call("GetWindowFromID", self._window.id), -1, 0)
        except pygame.error as error:
            pygame.display.quit()
            raise InputError(f"no screen can be opened ({error}). {_cure()}") from None
        pygame.mouse.set_visible(not is_fullscreen)
        self._texture: int | None = None
        self._form: object = None

    @property
    def size(self) -> tuple[int, int]:
        return self._window.size

    def keys(self) -> list[str]:
        """The names of those pressed since last asked. Closing the window counts as Escape."""
        return [
            pygame.key.name(event.key) if event.type == pygame.KEYDOWN else "escape"
            for event in pygame.event.get()
            if event.type in (pygame.KEYDOWN, pygame.QUIT, pygame.WINDOWCLOSE)
        ]

    def show(self, planes: Sequence[np.ndarray], *, is_bt709: bool = True) -> None:
        """A yuv420p picture in the limited range, as large as fits."""
        height, width = planes[0].shape
        if (form := (width, height, is_bt709)) != self._form:
            if self._texture:
                _call("DestroyTexture", self._texture)
            _call("SetYUVConversionMode", _BT709 if is_bt709 else _BT601)
            _call("RenderSetLogicalSize", self._renderer, width, height)
            self._texture = _call("CreateTexture", self._renderer, _IYUV, _STREAMING, width, height)
            self._form = form
        rows = [part for plane in planes for part in (plane.ctypes.data, plane.strides[0])]
        _call("UpdateYUVTexture", self._texture, None, *rows)
        if (width, height) != self.size:
            _call("RenderClear", self._renderer)
        _call("RenderCopy", self._renderer, self._texture, None, None)
        _call("RenderPresent", self._renderer)

    def close(self) -> None:
        _call("DestroyRenderer", self._renderer)
        self._window.destroy()
        pygame.display.quit()


def _can_load(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _cure() -> str:
    if "DISPLAY" in os.environ or "WAYLAND_DISPLAY" in os.environ:
        return "Check that the desktop named by DISPLAY or WAYLAND_DISPLAY is running"
    missing = [package for library, package in _LIBRARIES.items() if not _can_load(library)]
    if not any(Path("/usr/lib").glob(_DRIVER_FOLDERS)):
        missing.append(_DRIVER_PACKAGE)
    if missing:
        return f"Run: sudo apt install {' '.join(missing)}"
    return "Plug one in, and join the `video` and `render` groups"


def check_screen() -> str:
    """For `doctor`: opens the screen and draws on it. Raises `InputError` with what is missing."""
    screen = Screen(is_fullscreen=True)
    try:
        screen.show(
            [np.full((side, side), level, np.uint8) for side, level in ((16, 16), (8, 128), (8, 128))]
        )
        return f"{screen.size[0]}x{screen.size[1]} through SDL's {screen.driver} driver"
    except pygame.error as error:
        raise InputError(f"the screen opens, but cannot be drawn on ({error}). {_cure()}") from None
    finally:
        screen.close()

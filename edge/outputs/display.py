"""Shows the live picture with its name cards, and plays the feed's sound."""

import os
import threading
from collections import deque
from contextlib import suppress

import av
import cv2
import numpy as np

from edge.config import DisplaySettings
from edge.errors import InputError, missing_extra
from edge.files import quiet_libraries
from edge.media import Frame, PlaybackSound
from edge.output import Output
from edge.outputs.cards import CardPainter
from edge.outputs.live_state import LiveState
from edge.outputs.recorder import SoundShaper, fit_within

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
if "DISPLAY" in os.environ and "WAYLAND_DISPLAY" not in os.environ:
    # X11's shared memory is cheap everywhere; OpenGL is dear where it is done in software.
    os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
try:
    import pygame
except ImportError:
    raise missing_extra("display", "--display") from None

_WINDOW_SIZE = (1280, 720)
_RATE = 48_000
# Sound is handed to the mixer this far ahead of the picture, and dropped when this far behind.
_SOUND_LEAD_S, _SOUND_LATE_S = 0.12, 0.15
_YELLOW = (60, 220, 255)


def start_video() -> str:
    """Returns the name of SDL's driver."""
    with suppress(pygame.error), quiet_libraries():
        pygame.display.init()
        if pygame.display.get_driver() not in ("offscreen", "dummy") or "SDL_VIDEODRIVER" in os.environ:
            return pygame.display.get_driver()
    raise InputError("no screen was found. Plug one in and join the `video` group, or do without --display")


class Display(Output):
    takes = (Frame, PlaybackSound)

    def __init__(self, settings: DisplaySettings, board: LiveState) -> None:
        self._settings, self._board, self._painter = settings, board, CardPainter(settings)
        self._frames: deque[Frame] = deque(maxlen=3)
        self._sounds: deque[PlaybackSound] = deque(maxlen=200)
        self._arrived = threading.Event()
        self._scaler, self._shaper = av.video.reformatter.VideoReformatter(), SoundShaper("s16", _RATE)
        self._channel: pygame.mixer.Channel | None = None
        self._shows_details = False

    def start(self) -> None:
        start_video()
        full = self._settings.fullscreen
        pygame.display.set_mode(
            (0, 0) if full else _WINDOW_SIZE, pygame.FULLSCREEN if full else pygame.RESIZABLE
        )
        pygame.display.set_caption("Touchline")
        pygame.mouse.set_visible(not self._settings.fullscreen)
        with suppress(pygame.error), quiet_libraries():
            pygame.mixer.init(_RATE, -16, 2, 1024, allowedchanges=0)
            self._channel = pygame.mixer.Channel(0)

    def close(self) -> None:
        pygame.quit()

    def take(self, item: Frame | PlaybackSound) -> None:
        if isinstance(item, Frame):
            self._frames.append(item)
            self._arrived.set()
        elif isinstance(item, PlaybackSound) and not item.would_howl:
            self._sounds.append(item)

    def show(self, stopping: threading.Event) -> None:
        """Runs on the main thread, as SDL needs, until `stopping` is set or the viewer quits."""
        while not stopping.is_set():
            for event in pygame.event.get():
                key = event.key if event.type == pygame.KEYDOWN else None
                self._shows_details ^= key == pygame.K_o
                if event.type == pygame.QUIT or key in (pygame.K_q, pygame.K_ESCAPE):
                    return
            if self._frames:
                with suppress(av.FFmpegError):
                    self._draw(self._frames.popleft())
            elif not self._arrived.wait(0.25) and self._board.state.inputs.get("video") != "up":
                self._blit(_notice("Waiting for the picture"))
            self._arrived.clear()

    def _draw(self, frame: Frame) -> None:
        self._play(frame.t)
        screen = pygame.display.get_surface()
        assert screen
        size = fit_within((frame.picture.width, frame.picture.height), screen.get_size())
        image = frame.picture.bgr(*size, self._scaler)
        self._painter.paint(image, self._board.state, frame.t)
        if self._shows_details:
            self._draw_details(image)
        self._blit(image)

    def _blit(self, image: np.ndarray) -> None:
        screen = pygame.display.get_surface()
        assert screen
        picture = pygame.image.frombuffer(image.data, image.shape[1::-1], "BGR")
        if picture.get_size() != screen.get_size():
            screen.fill("black")
        screen.blit(picture, picture.get_rect(center=screen.get_rect().center))
        pygame.display.flip()

    def _play(self, t: float) -> None:
        if not self._channel or self._channel.get_queue():
            return
        blocks = []
        while self._sounds and self._sounds[0].t < t + _SOUND_LEAD_S:
            if (sound := self._sounds.popleft()).t > t - _SOUND_LATE_S:
                blocks += [block.tobytes() for block in self._shaper.shape(sound.frame)]
        if blocks:
            self._channel.queue(pygame.mixer.Sound(buffer=b"".join(blocks)))

    def _draw_details(self, image: np.ndarray) -> None:
        state, stats, shot = self._board.state, self._board.figures, self._board.shot
        for box, number in shot.marks if shot else ():
            x, y, w, h = np.multiply(box, image.shape[1::-1] * 2).astype(int).tolist()
            cv2.rectangle(image, (x, y, w, h), _YELLOW, 2)
            cv2.putText(image, number, (x, y - 6), _YELLOW, cv2.FontFace("sans"), 22)
        words = (state.view, state.audio, state.sport, f"{stats.get('fps', 0):.0f} fps", stats.get("effort"))
        image[:40] //= 4
        cv2.putText(image, "   ".join(filter(None, words)), (16, 28), _YELLOW, cv2.FontFace("sans"), 22)


def _notice(text: str) -> np.ndarray:
    image = np.zeros((60, 420, 3), np.uint8)
    cv2.putText(image, text, (36, 40), (190, 190, 190), cv2.FontFace("sans"), 30)
    return image

"""Plays the feed's sound in step with the display's picture."""

from collections import deque
from contextlib import suppress

import pygame

from edge.files import quiet_libraries
from edge.media import PlaybackSound
from edge.outputs.recorder import SoundShaper

_RATE = 48_000
# Sound is handed to the mixer this far ahead of the picture, and dropped when this far behind.
_LEAD_S, _LATE_S = 0.12, 0.15


class Speaker:
    """Silent where there is no sound device."""

    def __init__(self) -> None:
        self._sounds: deque[PlaybackSound] = deque(maxlen=200)
        self._shaper = SoundShaper("s16", _RATE)
        self._channel: pygame.mixer.Channel | None = None

    def open(self) -> None:
        with suppress(pygame.error), quiet_libraries():
            pygame.mixer.init(_RATE, -16, 2, 1024, allowedchanges=0)
            self._channel = pygame.mixer.Channel(0)

    def close(self) -> None:
        self._channel = None
        pygame.mixer.quit()

    def add(self, sound: PlaybackSound) -> None:
        if not sound.would_howl:
            self._sounds.append(sound)

    def play(self, t: float) -> None:
        """The picture of time `t` is about to be shown."""
        if not self._channel or self._channel.get_queue():
            return
        blocks = []
        while self._sounds and self._sounds[0].t < t + _LEAD_S:
            if (sound := self._sounds.popleft()).t > t - _LATE_S:
                blocks += [block.tobytes() for block in self._shaper.shape(sound.frame)]
        if blocks:
            self._channel.queue(pygame.mixer.Sound(buffer=b"".join(blocks)))

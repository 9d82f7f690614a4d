"""Shows the live picture with its tags, card and scoreboard, and plays the feed's sound."""

import logging
import threading
from collections import deque
from collections.abc import Sequence
from contextlib import closing

import av
import cv2
import numpy as np

from edge.config import DisplaySettings
from edge.errors import InputError
from edge.media import Frame, Picture, PlaybackSound
from edge.output import Output
from edge.outputs.drawing.lettering import check_font
from edge.outputs.drawing.painter import Painter
from edge.outputs.live_state import LiveState
from edge.outputs.recorder import fit_into, fit_within, planes_of
from edge.outputs.screen import Screen
from edge.outputs.speaker import Speaker
from edge.threads import is_worth_logging

log = logging.getLogger(__name__)

_RETRY_S = 3.0
# A smaller picture is enlarged up to this before it is drawn on, so that the lettering is sharp.
_SHARP_SIZE = (1920, 1080)
# FFmpeg's numbers for colour spaces. A picture that names none is BT.601 if it is SD.
_UNSPECIFIED, _BT601_SPACES, _SD_ROWS = 2, (5, 6), 576
_WHITE, _GREY, _BLACK = 235, 180, 16


class Display(Output):
    takes = (Frame, PlaybackSound)

    def __init__(self, settings: DisplaySettings, live: LiveState) -> None:
        check_font(settings.font)
        self._settings, self._live, self._speaker = settings, live, Speaker()
        self._frames: deque[Frame] = deque(maxlen=3)
        self._arrived = threading.Event()
        self._canvas = av.VideoFrame(2, 2, "yuv420p")
        self._is_open = self._shows_details = False
        self._dropped = self._restarts = 0

    def take(self, item: Frame | PlaybackSound) -> None:
        if isinstance(item, PlaybackSound):
            self._speaker.add(item)
            return
        if len(self._frames) == self._frames.maxlen:
            self._dropped += 1
        self._frames.append(item)
        self._arrived.set()

    def stats(self) -> dict[str, object]:
        return {
            "display_ok": self._is_open,
            "display_dropped": self._dropped,
            "display_restarts": self._restarts,
        }

    def show(self, stopping: threading.Event) -> None:
        """On the main thread, until `stopping` is set or the viewer quits. A missing screen is waited for."""
        complaint = ""
        while not stopping.is_set():
            try:
                with (
                    closing(Screen(is_fullscreen=self._settings.fullscreen)) as screen,
                    closing(self._speaker),
                ):
                    self._speaker.open()
                    self._is_open = True
                    self._show_on(screen, stopping)
                    return
            except InputError as error:
                if str(error) != complaint:
                    log.warning("%s. Everything else runs, and the screen is tried again", error)
                complaint = str(error)
            except Exception:
                self._restarts += 1
                if is_worth_logging(self._restarts):
                    log.exception("the display failed and is restarted")
            self._is_open = False
            stopping.wait(_RETRY_S)

    def _show_on(self, screen: Screen, stopping: threading.Event) -> None:
        painter, scaler = Painter(self._settings), av.video.reformatter.VideoReformatter()
        while not stopping.is_set():
            keys = screen.keys()
            if "q" in keys or "escape" in keys:
                return
            if "o" in keys:
                self._shows_details = not self._shows_details
            self._arrived.clear()
            if self._frames:
                self._draw(screen, self._frames.popleft(), painter, scaler)
            elif not self._arrived.wait(0.25) and self._live.state.inputs.get("video") != "up":
                screen.show(_notice("Waiting for the picture"))

    def _draw(
        self, screen: Screen, frame: Frame, painter: Painter, scaler: av.video.reformatter.VideoReformatter
    ) -> None:
        self._speaker.play(frame.t)
        own_size = frame.picture.width, frame.picture.height
        largest = max(fit_within(own_size, room) for room in (own_size, _SHARP_SIZE))
        size = min(fit_within(own_size, screen.size), largest)
        if size != (self._canvas.width, self._canvas.height):
            self._canvas = av.VideoFrame(*size, "yuv420p")
        try:
            fit_into(self._canvas, frame.picture, scaler)
        except av.FFmpegError:
            self._dropped += 1
            return
        planes = planes_of(self._canvas)
        painter.paint(planes, self._live.state, self._live.paths, frame.t)
        if self._shows_details:
            self._draw_details(planes[0])
        screen.show(planes, is_bt709=_is_bt709(frame.picture))

    def _draw_details(self, luma: np.ndarray) -> None:
        state, stats, shot = self._live.state, self._live.figures, self._live.shot
        for box, number in shot.marks if shot else ():
            x, y, w, h = np.multiply(box, luma.shape[::-1] * 2).astype(int).tolist()
            cv2.rectangle(luma, (x, y, w, h), _WHITE, 2)
            cv2.putText(luma, number, (x, y - 6), _WHITE, cv2.FontFace("sans"), 22)
        words = (state.view, state.audio, state.sport, f"{stats.get('fps', 0):.0f} fps", stats.get("effort"))
        luma[:40] //= 4
        cv2.putText(luma, "   ".join(filter(None, words)), (16, 28), _WHITE, cv2.FontFace("sans"), 22)


def _is_bt709(picture: Picture) -> bool:
    frame = picture.decoded()
    if frame.colorspace == _UNSPECIFIED and not frame.format.is_rgb:
        return frame.height > _SD_ROWS
    return frame.colorspace not in _BT601_SPACES


def _notice(text: str) -> Sequence[np.ndarray]:
    luma, chroma = np.full((720, 1280), _BLACK, np.uint8), np.full((360, 640), 128, np.uint8)
    cv2.putText(luma, text, (470, 370), _GREY, cv2.FontFace("sans"), 30)
    return luma, chroma, chroma

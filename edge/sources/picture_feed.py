"""The main live input: a camera, a stream, or a file played in real time."""

import gc
import logging
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace

from edge.config import SourceSettings
from edge.errors import InputError
from edge.media import Coded, Frame
from edge.sources.clock import RunClock
from edge.sources.connection import Connection
from edge.sources.container import Reader, Wants
from edge.sources.feed import Ended, Feed
from edge.sources.openers import opener_for
from edge.sources.tracks import Choice

log = logging.getLogger(__name__)

# Decoding this far behind the feed will not catch up by itself: skip to the next keyframe.
_HOPELESS_LAG_S = 1.0
_STALL_S = 0.3
_RATE_CHECK_S = 10
# Each look at a finished playlist downloads a segment.
_FINISHED_RETRY_S = 10


class PictureFeed(Feed):
    def __init__(
        self, settings: SourceSettings, wants: Wants, clock: RunClock, post: Callable[[object], None]
    ) -> None:
        super().__init__("video", clock, post)
        self._opener, self._wants = opener_for(settings), replace(wants, choice=Choice.of(settings))
        self.source_name = self._opener.name
        self.frames_shed = 0
        self._next_index = 0
        self._end_t = 0.0
        self._after_gap = self._skipping = self._was_live = False

    def read(self) -> None:
        with self._opener.open() as connection:
            if connection.is_finite and self._was_live:
                self.closing.wait(_FINISHED_RETRY_S)
                raise InputError("the broadcast has finished")
            self._was_live = not connection.is_finite
            self._play(connection)
        if connection.is_finite:
            self.closing.set()
            self.post(Ended(self._end_t))

    def _play(self, connection: Connection) -> None:
        is_file, container = self._opener.is_file, connection.container
        if is_file and not self._end_t:
            self.clock.restart()
        start_t = max(self._end_t, self.clock.now()) if self._end_t or not is_file else self.clock.start_t
        reader = Reader(
            connection, self.source_name, self._wants, start_t, self._next_index, live=not is_file
        )
        # These would otherwise be read as fast as the disk or the server allows.
        paced = is_file or bool(container.duration) or container.format.name == "hls"
        self._after_gap = self._end_t > 0
        with closing(reader):
            try:
                self._play_to_change(reader, paced)
                while not self.closing.is_set() and reader.follow_change():
                    log.info("%s has changed its streams", self.source_name)
                    self._after_gap = not is_file
                    self._play_to_change(reader, paced)
            finally:
                self._end_t, self._next_index = reader.timeline.end_t, reader.next_index
                # PyAV's objects form cycles, and are too few to set off a collection by themselves.
                gc.collect()

    def _play_to_change(self, reader: Reader, paced: bool) -> None:
        self._skipping = False
        count, began_s = 0, time.monotonic()
        asked_s = began_s
        for coded in reader.packets():
            if self.closing.is_set():
                return
            self._after_gap |= self.alive() and count > 0
            if coded.template or not reader.has_video:
                self._keep_time(reader, coded, paced, time.monotonic() - asked_s)
                count += 1
                if self._opener.promised_fps and time.monotonic() - began_s > _RATE_CHECK_S:
                    self._check_rate(count / (time.monotonic() - began_s))
                asked_s = 0
            self._decode(reader, coded)
            asked_s = asked_s or time.monotonic()
        for item in reader.flush():
            self.post(item)

    def _keep_time(self, reader: Reader, coded: Coded, paced: bool, waited_s: float) -> None:
        due_t = coded.decode_t
        while paced and (early_s := due_t - self.clock.now()) > 0 and not self.closing.wait(min(early_s, 1)):
            self.alive()
        lag_s = self.clock.now() - due_t if paced else self.clock.follow(due_t)
        if lag_s > _STALL_S and waited_s > reader.frame_s / 2 and not self._opener.is_file:
            # We were waiting, so it is the sender that lost time, and did not count it.
            reader.timeline.shift(lag_s)
        elif reader.has_video:
            is_late = lag_s > _HOPELESS_LAG_S
            self._skipping = is_late or (self._skipping and not coded.packet.is_keyframe)

    def _decode(self, reader: Reader, coded: Coded) -> None:
        if self._skipping and coded.template:
            reader.skip_picture()
            self.frames_shed += 1
            if self._wants.packets:
                self.post(coded)
            return
        for item in reader.decode(coded):
            if isinstance(item, Frame):
                item.after_gap, self._after_gap = self._after_gap, False
            self.post(item)

    def _check_rate(self, fps: float) -> None:
        promised, self._opener.promised_fps = self._opener.promised_fps, 0
        if fps < 0.8 * promised:
            log.warning(
                "%s promised %.0f frames a second and gives %.0f. Try a USB 3 port, or more light",
                *(self.source_name, promised, fps),
            )

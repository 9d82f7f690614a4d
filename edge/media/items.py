"""The items that sources and analyzers hand on. Every `t` is in seconds on the media clock."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import IntEnum
from functools import cached_property

import av
import numpy as np

from edge.events import Box, ViewName
from edge.media.picture import Packet, Picture

SAMPLE_RATE = 16_000
THUMBNAIL_SIZE = (64, 36)
CUES = ("level", "floor", "pitch", "effort", "voiced", "pauses", "brightness", "crowd", "cheer")
"""The first features of `SoundSummary`; 20 MFCCs follow."""


class Effort(IntEnum):
    """What a box that cannot keep up still does. Files always get `FULL`."""

    FEWER_FRAMES = 0
    NO_VIEWS = 1
    NO_NUMBERS = 2
    FULL = 3


@dataclass(eq=False)
class Frame:
    t: float
    index: int
    picture: Picture
    is_still: bool = False
    after_gap: bool = False
    """Pictures were lost just before this one, so a change of scene here is not a cut."""
    effort: Effort = Effort.FULL

    @cached_property
    def thumbnail(self) -> np.ndarray:
        return self.picture.sample(*THUMBNAIL_SIZE)

    def for_comparing(self) -> "Frame":
        """With its thumbnail, and without the megabytes of a decoded picture."""
        if self.picture.is_lazy:
            return self
        light = Frame(self.t, self.index, Picture(THUMBNAIL_SIZE, 0, 1))
        light.thumbnail = self.thumbnail
        return light


@dataclass(eq=False)
class ShotFrame:
    """A frame chosen for analysis, with what the picture stages have learned about its shot."""

    frame: Frame
    starts: bool
    motion: np.ndarray | None = None
    """Block matches against the previous chosen frame; see `kernels.compare.match_blocks`."""
    view: ViewName | None = None
    overview: np.ndarray | None = None
    embedding: np.ndarray | None = None
    """Set, with `overview`, on the frames that the shot model looked at."""
    sports: np.ndarray | None = None
    """The probability of each of `SPORTS`, on the frames that the scene model looked at too."""
    marks: list[tuple[Box, str]] = field(default_factory=list)
    """The numbers read in this frame, for the operator's layer of the display."""


@dataclass(frozen=True)
class BoardReading:
    """What the scoreboard surely shows: at once for a still, and about once a second in video."""

    t: float
    frame: int
    home: str | None
    away: str | None
    home_score: int
    away_score: int
    clock_s: int | None
    box: Box
    confidence: float
    since_t: float
    """When it first showed these scores."""


@dataclass(frozen=True)
class BoardGone:
    """The scoreboard has left the picture."""

    t: float


@dataclass(frozen=True)
class Unnamed:
    """A number was read but given no name, for the summary of a recording."""

    number: str
    reason: str


@dataclass
class Samples:
    """Mono sound at `SAMPLE_RATE`."""

    t: float
    values: np.ndarray


@dataclass
class SoundSummary:
    """A summary of one whole second of sound."""

    t: int
    features: np.ndarray
    music: float
    """How sure it is that the second is music, or speech over music."""

    @property
    def level_db(self) -> float:
        return 10 * float(self.features[CUES.index("level")])


@dataclass
class Chat:
    t: float
    text: str


@dataclass
class Coded:
    """A packet as it arrived, with timestamps moved onto the media clock."""

    t: float
    packet: Packet
    decode_t: float
    """When it is due at the decoder; unlike `t`, this never goes back."""
    template: av.VideoStream | None = None
    """How a picture's packet is coded, valid after its source has closed. Sound has none."""


@dataclass
class PlaybackSound:
    """Sound as it arrived, for people to hear."""

    t: float
    frame: av.AudioFrame
    would_howl: bool = False
    """It is from a microphone, so it must not be played at the venue."""


@dataclass
class Tick:
    """The media clock has reached `t`."""

    t: float


@dataclass
class WallTime:
    """The date and time at `t`."""

    t: float
    when: datetime

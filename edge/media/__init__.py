"""What flows through the loop besides events: pictures, sound, chat and time."""

from edge.media.analyzer import Analyzer
from edge.media.items import (
    SAMPLE_RATE,
    Audible,
    Chat,
    Coded,
    Effort,
    Frame,
    Heard,
    Samples,
    Shot,
    Tick,
    WallTime,
)
from edge.media.picture import WHOLE, JpegDecoder, Packet, Picture

__all__ = [
    "SAMPLE_RATE", "WHOLE", "Analyzer", "Audible", "Chat", "Coded", "Effort", "Frame", "Heard",
    "JpegDecoder", "Packet", "Picture", "Samples", "Shot", "Tick", "WallTime",
]  # fmt: skip

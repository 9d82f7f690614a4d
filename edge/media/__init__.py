"""What flows through the loop besides events: pictures, sound, chat and time."""

from edge.media.analyzer import Analyzer, Setup
from edge.media.items import (
    SAMPLE_RATE,
    BoardGone,
    BoardReading,
    Chat,
    Coded,
    Effort,
    Frame,
    PlaybackSound,
    Samples,
    ShotFrame,
    SoundSummary,
    Tick,
    Unnamed,
    WallTime,
)
from edge.media.picture import WHOLE, JpegDecoder, Packet, Picture

__all__ = [
    "SAMPLE_RATE", "WHOLE", "Analyzer", "BoardGone", "BoardReading", "Chat", "Coded", "Effort", "Frame",
    "JpegDecoder", "Packet", "Picture", "PlaybackSound", "Samples", "Setup", "ShotFrame", "SoundSummary",
    "Tick", "Unnamed", "WallTime",
]  # fmt: skip

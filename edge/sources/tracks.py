"""Chooses one picture and its sound among an input's programmes, variants and tracks."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

import av
from av.stream import Disposition, Stream

from edge.config import SourceSettings
from edge.errors import InputError
from edge.sources.connection import Connection

log = logging.getLogger(__name__)

_SECONDARY = (
    Disposition.visual_impaired
    | Disposition.hearing_impaired
    | Disposition.descriptions
    | Disposition.comment
    | Disposition.dependent
)
# Broadcasters also mark audio description by these made-up languages.
_DESCRIPTION_LANGUAGES = ("nar", "qad")


@dataclass(frozen=True)
class Choice:
    """The settings of the same names."""

    programme: str = ""
    sound_track: str = ""
    height_px: int = 1080

    @classmethod
    def of(cls, settings: SourceSettings) -> "Choice":
        return cls(settings.programme.strip(), settings.sound_track.strip().lower(), settings.height_px)


def height_rank(height_px: int, most_px: int) -> tuple[bool, int]:
    """Highest for the tallest picture within the limit, and failing that for the least past it."""
    return 0 < height_px <= most_px, height_px if height_px <= most_px else most_px + 10_000 - height_px


def choose_streams(
    connection: Connection, name: str, choice: Choice, *, strict: bool
) -> tuple[av.VideoStream | None, av.AudioStream | None]:
    """The others are no longer fetched. A sound track that is not there is an error only if `strict`."""
    container = connection.container
    streams = _programme(connection, name, choice.programme)
    videos = _videos(streams)
    sounds = [stream for stream in streams if isinstance(stream, av.AudioStream) and stream.codec_context]
    if container.format.name == "hls" and videos:
        video: av.VideoStream | None = max(
            videos, key=lambda one: (height_rank(one.codec_context.height, choice.height_px), _variant(one))
        )
        sounds = [sound for sound in sounds if video and _variant(sound) == _variant(video)] or sounds
    else:
        video = max(videos, key=lambda one: bool(one.disposition & Disposition.default), default=None)
    sound = _sound(sounds, name, choice.sound_track, strict)
    for stream in container.streams:
        if stream is not video and stream is not sound:
            stream.discard = av.stream.Discard.all
    return video, sound


def _variant(stream: Stream) -> int:
    return int(stream.metadata.get("variant_bitrate", 0))


def _videos(streams: Sequence[Stream]) -> list[av.VideoStream]:
    videos = (stream for stream in streams if isinstance(stream, av.VideoStream) and stream.codec_context)
    return [video for video in videos if not video.disposition & Disposition.attached_pic]


def _programme(connection: Connection, name: str, wanted: str) -> list[Stream]:
    if not (programmes := connection.programmes()):
        return list(connection.container.streams)
    numbers = [number for number in programmes if wanted in ("", str(number))]
    if not numbers:
        found = ", ".join(map(str, programmes))
        raise InputError(f"{name} has no programme {wanted}. Set source.programme to one of: {found}")

    def rank(number: int) -> tuple[bool, bool, bool]:
        # A tuner that passes one channel on still lists the others.
        videos = _videos(programmes[number])
        return any(video.start_time is not None for video in videos), bool(videos), bool(programmes[number])

    connection.follow(number := max(numbers, key=rank))
    return programmes[number]


def _sound(sounds: list[av.AudioStream], name: str, wanted: str, strict: bool) -> av.AudioStream | None:
    named = [
        sound
        for number, sound in enumerate(sounds, 1)
        if wanted == str(number) or (sound.language or "").lower().startswith(wanted)
    ]
    if sounds and not named:
        found = ", ".join(f"{n} ({sound.language or 'no language'})" for n, sound in enumerate(sounds, 1))
        problem = f"{name} has no sound track '{wanted}'. Set source.sound_track to one of: {found}"
        if strict:
            raise InputError(problem)
        log.warning("%s. Its main sound is used meanwhile", problem)
    return max(named or sounds, key=_sound_rank, default=None)


def _sound_rank(sound: av.AudioStream) -> tuple[bool, bool, bool]:
    is_secondary = sound.disposition & _SECONDARY or sound.language in _DESCRIPTION_LANGUAGES
    is_sent = sound.codec_context.sample_rate > 0
    return not is_secondary, is_sent, bool(sound.disposition & Disposition.default)

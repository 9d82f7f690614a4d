"""A match's picture for a browser: the file itself if browsers play it, or else H.264 made on the way."""

from collections.abc import Generator, Sequence
from contextlib import closing, suppress

import av

from edge.config import SourceSettings
from edge.errors import InputError
from edge.export.footage import Footage, Stretch
from edge.export.playback import first_picture, play
from edge.media import Frame
from edge.outputs.recorder import Recorder, at_most
from edge.sources.files import open_file

_LARGEST = (1280, 720)
_FRAGMENTS = {"movflags": "empty_moov+default_base_moof+frag_keyframe", "frag_duration": "400000"}
# Sound may be stored this far behind its picture; past that, there is none.
_SOUND_LAG_S = 1.0
_JOIN_S = 0.05
_BROWSER_CODECS = {
    "mp4": {"h264", "aac", "mp3float"},
    "wav": {"pcm_s16le"},
    "mp3": {"mp3float"},
    "flac": {"flac"},
    "ogg": {"opus", "vorbis"},
}


def plays_as_it_is(footage: Footage) -> bool:
    """Whether one file holds the whole match, from time zero, in a form that every browser plays."""
    if len(footage.playable) != 1 or footage.playable != footage.recording or footage.playable[0].file_t:
        return False
    with open_file(footage.playable[0].path) as container:
        known = next(
            (_BROWSER_CODECS[n] for n in container.format.name.split(",") if n in _BROWSER_CODECS), ()
        )
        streams = (*container.streams.video, *container.streams.audio)
        return (
            abs(container.start_time or 0) < _JOIN_S * av.time_base
            and all(stream.codec_context and stream.codec_context.name in known for stream in streams)
            and all(
                video.codec_context.pix_fmt in ("yuv420p", "yuvj420p") for video in container.streams.video
            )
        )


def unbroken(stretches: Sequence[Stretch]) -> list[list[Stretch]]:
    """Those that follow one another with no gap, together."""
    runs: list[list[Stretch]] = []
    for stretch in stretches:
        if not runs or stretch.start_t > runs[-1][-1].end_t + _JOIN_S:
            runs.append([])
        runs[-1].append(stretch)
    return runs


def prepare(footage: Footage, settings: SourceSettings) -> None:
    """A first jump far into a transport stream has to read all before it, so that is begun at once."""
    for file in footage.recording:
        if file.is_here:
            with suppress(InputError, OSError):
                first_picture([file.within(file.end_t - 1, file.end_t)], settings)


class _Written:
    """A file for PyAV that cannot seek, and whose bytes are taken as they come."""

    def __init__(self) -> None:
        self._chunks: list[bytes] = []

    def write(self, data: bytes) -> None:
        self._chunks.append(bytes(data))

    def take(self) -> bytes:
        data, self._chunks = b"".join(self._chunks), []
        return data


def transcoded(footage: Footage, from_t: float, settings: SourceSettings) -> Generator[bytes, None, None]:
    """Fragmented MP4 whose time zero is `from_t`, up to the next gap. It is made only as it is taken."""
    stretches = next(iter(unbroken(footage.between(from_t, float("inf")))), [])
    if not (picture := first_picture(stretches, settings)):
        raise InputError("there is no picture here")
    written = _Written()
    with av.open(written, "w", "mp4", container_options=_FRAGMENTS) as file:
        recorder, t = Recorder(file, has_sound=True), 0.0
        recorder.add_encoded_video(at_most(picture, _LARGEST), live=True, colours_of=picture)
        with closing(play(stretches, settings)) as items:
            for item in items:
                if isinstance(item, Frame):
                    recorder.write_frame(recorder.fit(item.picture), t := item.t - from_t)
                    recorder.pad_sound(t - _SOUND_LAG_S)
                    yield written.take()
                else:
                    recorder.write_sound(item.frame, item.t - from_t)
        recorder.pad_sound(t + _JOIN_S)
        recorder.finish()
    yield written.take()

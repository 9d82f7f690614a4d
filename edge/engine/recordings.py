"""Analyses recordings and stills as fast as possible. Nothing is shed."""

import logging
import math
import os
import threading
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import takewhile
from pathlib import Path

from edge.config import Settings
from edge.engine.driver import Engine
from edge.errors import InputError
from edge.events import Event, Highlight, Position, event_classes
from edge.files import refuse_overwrite
from edge.loop import Pipeline
from edge.match.guide.xmltv import Schedule, local_copy, read_schedule
from edge.match.rosters.library import Library
from edge.match.rosters.roster import load_roster
from edge.match.rosters.teams import Team
from edge.match.today import Rosters
from edge.media import Chat, Frame, Samples, Tick, WallTime
from edge.output import Output
from edge.sources.chat_log import read_chat
from edge.sources.chat_replay import with_chat
from edge.sources.container import Wants
from edge.sources.files import media_in, read_recording
from edge.sources.tracks import Choice
from edge.wiring import Wiring, chosen_types

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Job:
    settings: Settings
    only: Iterable[str] | str | None = None
    live: bool = False
    start_s: float = 0
    end_s: float = math.inf
    at: datetime | None = None
    """When the recording began."""
    out_video: str = ""
    force: bool = False


class Batch:
    """Reads what the files of a job share (models, rosters, guide) once."""

    def __init__(self, job: Job) -> None:
        self._job, settings = job, job.settings
        if not 0 <= job.start_s < job.end_s:
            raise InputError("--start must be 0 or more, and --end later than it")
        self.types = chosen_types(job.only)
        wanted = [event_classes()[name] for name in self.types]
        if settings.clips.folder:
            wanted.append(Highlight)
        if job.out_video:
            wanted += [Position, *(event_classes()[name] for name in ("player", "score"))]
        self._wiring = Wiring(settings, wanted)
        sheet = load_roster(settings.roster) if settings.roster else ()
        self._rosters = Rosters(_library(settings) if self._wiring.needs(Rosters) else (), sheet=sheet)
        self._schedule = _schedule(settings, job.at)
        self.stopping = threading.Event()
        """Set it to end the recording early, with everything still open decided."""

    def recordings(self, inputs: Sequence[str], join: bool) -> list[list[str]]:
        """The files of each recording. A folder stands for the files in it, in natural order."""
        job = self._job
        if not inputs and not job.settings.chat.source:
            raise InputError("there is nothing to analyse. Give a video, a sound file, a still or --chat")
        paths = [path for name in inputs for path in (media_in(name) if os.path.isdir(name) else [name])]
        if job.out_video and len(paths) > 1 and not join:
            raise InputError("--out-video takes one recording. Give one input, or --join")
        if job.out_video and "://" not in job.out_video:
            refuse_overwrite(Path(job.out_video), paths, may_replace=job.force)
        return [paths] if join or not paths else [[path] for path in paths]

    def events(self, paths: Sequence[str], outputs: Sequence[Output] = ()) -> Generator[Event, None, None]:
        """The events of one recording, which may be split over several files; with none, of the chat."""
        job = self._job
        setup = self._wiring.setup(live=job.live, start_s=job.start_s, has_sound=bool(paths))
        pipeline = Pipeline(self._wiring.analyzers(setup), paths[0] if paths else job.settings.chat.source)
        with Engine(pipeline, [*outputs, *self._outputs(paths)], is_live=False) as engine:
            items = takewhile(lambda _: not self.stopping.is_set(), self._items(paths))
            yield from (event for event in engine.run(items) if event.type in self.types)

    def _outputs(self, paths: Sequence[str]) -> Iterator[Output]:
        job, settings = self._job, self._job.settings
        if settings.clips.folder:
            from edge.outputs.clip_outputs import RecordingClips

            packets = Wants(
                pictures=False, sound=False, packets=True, playback=True, choice=Choice.of(settings.source)
            )
            yield RecordingClips(settings.clips, lambda: read_recording(paths, packets))
        if job.out_video:
            from edge.outputs.annotated import Annotator

            yield Annotator(job.out_video, settings.display)

    def _items(self, paths: Sequence[str]) -> Iterator[object]:
        job, wiring, shown = self._job, self._wiring, bool(self._job.out_video)
        chat = self._chat()
        media: Iterable[object]
        if paths:
            wants = Wants(
                wiring.needs(Frame),
                wiring.needs(Samples),
                every_picture=shown,
                playback=shown,
                choice=Choice.of(job.settings.source),
            )
            media = with_chat(read_recording(paths, wants, job.start_s, job.end_s), chat)
        else:
            media = _ticks_around(chat, int(job.start_s))
        yield self._rosters
        if not self._schedule or not job.at:
            yield from media
            return
        yield self._schedule
        yield WallTime(job.start_s, job.at + timedelta(seconds=job.start_s))
        for item in media:
            yield item
            if isinstance(item, Tick):
                yield WallTime(item.t, job.at + timedelta(seconds=item.t))

    def _chat(self) -> Iterator[Chat]:
        job, chat = self._job, self._job.settings.chat
        messages = read_chat(chat.source, chat.offset_s, job.at) if chat.source else ()
        return (message for message in messages if job.start_s <= message.t < job.end_s)


def _ticks_around(messages: Iterable[Chat], second: int) -> Iterator[Chat | Tick]:
    """A clock for chat that has no recording."""
    message = None
    for message in messages:
        while second <= message.t:
            yield Tick(second)
            second += 1
        yield message
    if message:
        yield Tick(second)


def _library(settings: Settings) -> tuple[Team, ...]:
    try:
        return tuple(Library(settings.data_folder).read().teams)
    except (InputError, OSError) as error:
        log.warning("%s", error)
        return ()


def _schedule(settings: Settings, at: datetime | None) -> Schedule | None:
    guide = settings.guide
    if not guide.source:
        return None
    if guide.channel and not at:
        raise InputError("a guide needs to know when the recording began. Give --at ISO_TIME")
    schedule = read_schedule(local_copy(guide.source, settings.data_folder), guide.channel, guide.timezone)
    if at and (missing := schedule.missing(at)):
        log.warning("%s", missing)
    return schedule

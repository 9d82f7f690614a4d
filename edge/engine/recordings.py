"""Analyses recordings and stills as fast as possible."""

import math
import os
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import takewhile
from typing import Any

from edge.config import Settings, load_settings
from edge.errors import InputError
from edge.events import Event, Highlight, event_classes, event_types
from edge.loop import Pipeline
from edge.match.guide.xmltv import local_copy, parse_when, read_schedule
from edge.match.rosters.editor import Rosters
from edge.match.rosters.library import Library
from edge.match.rosters.roster import load_roster
from edge.media import Frame, Samples, Tick, WallTime
from edge.sources.chat_log import read_chat, with_chat
from edge.sources.container import Wants
from edge.sources.files import media_in, read_recording
from edge.wiring import Wiring

PathLike = str | os.PathLike[str]


@dataclass(frozen=True)
class Job:
    settings: Settings
    types: frozenset[str] = event_types(None)
    live: bool = False
    start_s: float = 0
    end_s: float = math.inf
    at: datetime | None = None
    """When the recording began."""
    out_video: str = ""


class Batch:
    """Reads what the files of a job share (models, rosters, guide, chat) once."""

    def __init__(self, job: Job) -> None:
        self._job, settings = job, job.settings
        if not 0 <= job.start_s < job.end_s:
            raise InputError("--start must be 0 or more, and --end later than it")
        needed = job.types | {"highlight" if settings.clips.folder else "", "player" if job.out_video else ""}
        self._wiring = Wiring(settings, [event_classes()[name] for name in needed - {""}])
        self._rosters = Rosters(sheet=load_roster(settings.roster) if settings.roster else ())
        self._chat = read_chat(settings.chat.source, settings.chat.offset_s) if settings.chat.source else []
        self._chat = [message for message in self._chat if job.start_s <= message.t < job.end_s]
        self._schedule = None
        if settings.guide.source:
            if settings.guide.channel and not job.at:
                raise InputError("a guide needs to know when the recording began. Give --at ISO_TIME")
            guide = local_copy(settings.guide.source, settings.data_folder)
            self._schedule = read_schedule(guide, settings.guide.channel)
            self._rosters = replace(self._rosters, library=tuple(Library(settings.data_folder).read().teams))
        self.stopping = threading.Event()
        """Set it to end the recording early, with everything still open decided."""

    def events(
        self, paths: Sequence[str], progress: Callable[[float], object] = lambda t: None
    ) -> Iterator[Event]:
        """The events of one recording, which may be split over several files; with none, of the chat."""
        job, settings = self._job, self._job.settings
        setup = self._wiring.setup(live=job.live, start_s=job.start_s, has_sound=bool(paths))
        pipeline = Pipeline(self._wiring.analyzers(setup), paths[0] if paths else settings.chat.source)
        media = takewhile(lambda _: not self.stopping.is_set(), self._media(paths))
        highlights = []
        with ExitStack() as stack:
            annotator = None
            if job.out_video:
                from edge.outputs.annotated import Annotator

                annotator = stack.enter_context(Annotator(job.out_video, settings.display, paths))
            for item in pipeline.run_through(media):
                if annotator:
                    annotator.take(item)
                if isinstance(item, Tick):
                    progress(item.t)
                elif isinstance(item, Event):
                    if isinstance(item, Highlight) and item.clip:
                        highlights.append(item)
                    if item.type in job.types:
                        yield item
        if highlights:
            from edge.outputs.clips import cut_clips

            packets = Wants(pictures=False, sound=False, packets=True, playback=True)
            cut_clips(read_recording(paths, packets), highlights, settings.clips)

    def _media(self, paths: Sequence[str]) -> Iterator[object]:
        job, wiring, shown = self._job, self._wiring, bool(self._job.out_video)
        yield self._rosters
        media: Iterable[object]
        if paths:
            wants = Wants(wiring.needs(Frame), wiring.needs(Samples), every_picture=shown, playback=shown)
            media = read_recording(paths, wants, job.start_s, job.end_s)
        else:
            media = map(Tick, range(int(job.start_s), int(self._chat[-1].t) + 2 if self._chat else 0))
        if self._schedule and job.at:
            yield self._schedule
            yield WallTime(job.start_s, job.at + timedelta(seconds=job.start_s))
        for item in with_chat(media, self._chat):
            yield item
            if self._schedule and job.at and isinstance(item, Tick):
                yield WallTime(item.t, job.at + timedelta(seconds=item.t))


def analyze(
    *inputs: PathLike,
    only: Iterable[str] | str | None = None,
    roster: PathLike | None = None,
    chat: PathLike | None = None,
    config: PathLike | None = None,
    settings: Mapping[str, Any] | None = None,
    live: bool = False,
    start_s: float = 0,
    end_s: float = math.inf,
    join: bool = False,
    at: str | None = None,
) -> Iterator[Event]:
    """The events of `touchline analyze`, as the typed objects of `edge.events`.

    `settings` changes single settings, as in `{"players.min_confidence": 0.9}`.
    Raises `InputError` on bad input.
    """
    chosen = load_settings(config, {"roster": roster, "chat.source": chat, **(settings or {})})
    groups = recordings([os.fspath(path) for path in inputs], join, chosen)
    batch = Batch(Job(chosen, event_types(only), live, start_s, end_s, parse_when(at) if at else None))
    return (event for paths in groups for event in batch.events(paths))


def recordings(inputs: Sequence[str], join: bool, settings: Settings) -> list[list[str]]:
    """The files of each recording. A folder stands for the files in it, in natural order."""
    if not inputs and not settings.chat.source:
        raise InputError("there is nothing to analyse. Give a video, a sound file, a still or --chat")
    paths = [path for name in inputs for path in (media_in(name) if os.path.isdir(name) else [name])]
    return [paths] if join or not paths else [[path] for path in paths]

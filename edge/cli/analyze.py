"""Analyse recordings and stills as fast as possible, and print events as JSON Lines."""

import argparse
import logging
import math
import signal
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager

from edge.cli.common import add_analysis, seconds, set_up_logging, settings_from, stop_on_signals, write_line
from edge.errors import InputError
from edge.events import encode, event_types

log = logging.getLogger(__name__)

_QUIET_S = 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="*", metavar="INPUT", help="video, sound, stills, or folders of them")
    add_analysis(parser)
    parser.add_argument(
        "--only", metavar="TYPE,...", help="print these event types, and run only what they need"
    )
    parser.add_argument(
        "--live", action="store_true", help="look no further ahead for highlights than run does"
    )
    parser.add_argument("--start", type=seconds, default=0, metavar="TIME", help="skip what comes before")
    parser.add_argument("--end", type=seconds, default=math.inf, metavar="TIME", help="stop here")
    parser.add_argument("--join", action="store_true", help="the inputs are chunks of one recording")
    parser.add_argument("--jobs", type=int, default=1, metavar="N", help="analyse this many files at once")


def main(options: argparse.Namespace) -> int:
    from edge.engine.recordings import Batch, Job, recordings
    from edge.match.guide.xmltv import parse_when

    settings, at = settings_from(options, use_saved=False), parse_when(options.at) if options.at else None
    job = Job(
        settings, event_types(options.only), options.live, options.start, options.end, at, options.out_video
    )
    groups = recordings(options.inputs, options.join, settings)
    if options.jobs < 1:
        raise InputError("--jobs must be 1 or more")
    if job.out_video and len(groups) > 1:
        raise InputError("--out-video takes one recording. Give one input, or --join")
    batch, status = Batch(job), 0
    if options.jobs > 1 and len(groups) > 1:
        from edge.engine.parallel import in_parallel

        signal.signal(signal.SIGTERM, signal.default_int_handler)
        for lines, failure in in_parallel(job, groups, min(options.jobs, len(groups)), set_up_logging):
            sys.stdout.buffer.writelines(line + b"\n" for line in lines)
            if failure:
                log.error("%s", failure)
                status = 2
        return status
    signals = stop_on_signals(batch.stopping)
    for paths in groups:
        try:
            with _progress(paths) as progress:
                for event in batch.events(paths, progress):
                    write_line(encode(event))
        except InputError as error:
            log.error("%s", error)
            status = 2
        if signals:
            return 128 + signals[0]
    return status


@contextmanager
def _progress(paths: Sequence[str]) -> Iterator[Callable[[float], None]]:
    """A bar that appears only once a recording has taken a while."""
    due_s, bar = time.monotonic() + _QUIET_S, None

    def advance(t: float) -> None:
        nonlocal bar
        if bar is None and paths and time.monotonic() > due_s:
            from tqdm import tqdm

            from edge.sources.files import duration_s

            total, interval_s = round(sum(map(duration_s, paths))), 0.5 if sys.stderr.isatty() else 30
            made = tqdm(desc=paths[0], total=total or None, initial=int(t), unit="s", mininterval=interval_s)
            bar = stack.enter_context(made)
        if bar is not None:
            bar.update(int(t) - bar.n)

    with ExitStack() as stack:
        yield advance

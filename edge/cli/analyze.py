"""Analyse recordings and stills as fast as possible, and print events as JSON Lines."""

import argparse
import logging
import math
import sys
from collections.abc import Iterable, Sequence
from contextlib import closing

from edge.cli.common import add_analysis, seconds, set_up_logging, settings_from, write_line
from edge.cli.signals import stop_on_signals
from edge.errors import InputError
from edge.events import encode
from edge.text import parse_when

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="*", metavar="INPUT", help="video, sound, stills, or folders of them")
    add_analysis(parser)
    parser.add_argument("--force", action="store_true", help="let --out-video replace a file that is there")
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
    parser.add_argument("--quiet", action="store_true", help="print no summary and no progress")


def main(options: argparse.Namespace) -> int:
    from edge.cli.progress import ProgressBar
    from edge.engine.recordings import Batch, Job
    from edge.outputs.summary import Summary

    if options.jobs < 1:
        raise InputError("--jobs must be 1 or more")
    settings, at = settings_from(options, use_saved=False), parse_when(options.at) if options.at else None
    job = Job(
        settings, options.only, options.live, options.start, options.end, at, options.out_video, options.force
    )
    batch, status = Batch(job), 0
    groups = batch.recordings(options.inputs, options.join)

    def sum_up(paths: Sequence[str], lines: Iterable[str]) -> None:
        for line in () if options.quiet else lines:
            log.info("%s%s", f"{paths[0]}: " if len(groups) > 1 else "", line)

    if options.jobs > 1 and len(groups) > 1:
        from edge.engine.parallel import in_parallel

        for paths, outcome in zip(
            groups, in_parallel(job, groups, options.jobs, set_up_logging), strict=True
        ):
            for event in outcome.events:
                write_line(encode(event))
            if outcome.error:
                log.error("%s", outcome.error)
                status = 2
            else:
                sum_up(paths, outcome.summary.lines(batch.types))
        return status
    signals = stop_on_signals(batch.stopping)
    for paths in groups:
        summary = Summary()
        bars = [ProgressBar(paths)] if paths and sys.stderr.isatty() and not options.quiet else []
        try:
            with closing(batch.events(paths, [summary, *bars])) as events:
                for event in events:
                    write_line(encode(event))
            sum_up(paths, summary.lines(batch.types))
        except InputError as error:
            log.error("%s", error)
            status = 2
        if signals:
            return 128 + signals[0]
    return status

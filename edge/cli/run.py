"""Analyse a live feed, and send events to stdout, the journal, MQTT, the web and a display."""

import argparse
import os
import sys

from edge.cli.common import add_analysis, settings_from, stop_on_signals


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "feed", nargs="?", metavar="SOURCE", help="a V4L2 device, csi:0, a stream URL, or a file to play"
    )
    add_analysis(parser)
    parser.add_argument("--mqtt", metavar="URL", help="mqtt://[USER:PASSWORD@]HOST:PORT, or mqtts://")
    parser.add_argument("--device", metavar="NAME", help="this box's name in events and topics")
    parser.add_argument("--web", metavar="HOST:PORT|off", help="where to serve the dashboard")
    parser.add_argument("--microphone", metavar="NAME", help="take sound from this input")
    parser.add_argument(
        "--listen", action="store_true", default=None, help="wait for SOURCE to be pushed to us"
    )
    parser.add_argument(
        "--display", action="store_true", default=None, help="show the picture with name cards"
    )
    parser.add_argument("--quiet", action="store_true", help="print no events")


def main(options: argparse.Namespace) -> None:
    from edge.engine.live import Run
    from edge.match.guide.xmltv import parse_when

    settings, at = settings_from(options), parse_when(options.at) if options.at else None
    run = Run(settings, write_line=None if options.quiet else _print, out_video=options.out_video, at=at)
    stop_on_signals(run.stopping)
    run.play()


def _print(line: bytes) -> None:
    """Unbuffered, so that a reader that has stalled holds no lock at exit. One that has gone is no fault."""
    try:
        os.write(sys.stdout.fileno(), line + b"\n")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

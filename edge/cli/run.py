"""Analyse a live feed, and send events to stdout, the journal, MQTT, the web and a display."""

import argparse

from edge.cli.common import add_analysis, settings_from, write_line
from edge.cli.signals import stop_on_signals
from edge.events import encode
from edge.text import parse_when


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source", nargs="?", metavar="SOURCE", help="a V4L2 device, csi:0, a stream URL, or a file to play"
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
        "--display", action="store_true", default=None, help="show the picture with the names on it"
    )
    parser.add_argument("--only", metavar="TYPE,...", help="print only these event types")
    parser.add_argument("--quiet", action="store_true", help="print no events")


def main(options: argparse.Namespace) -> None:
    from edge.engine.live import Run
    from edge.outputs.event_queue import EventPrinter
    from edge.wiring import chosen_types

    settings, at = settings_from(options), parse_when(options.at) if options.at else None
    printer = EventPrinter(lambda event: write_line(encode(event)), chosen_types(options.only))
    run = Run(settings, [] if options.quiet else [printer], options.out_video, at)
    stop_on_signals(run.stopping)
    run.play()

"""Watch, correct and export a journal's matches, or an analysed recording, in the browser."""

import argparse
import os
import sys
import webbrowser

from edge.cli.common import add_settings, settings_from
from edge.cli.export import add_match, facts_from


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_match(parser)
    parser.add_argument(
        "--web",
        default="127.0.0.1:8081",
        metavar="HOST:PORT",
        help="where to serve the page (127.0.0.1:8081)",
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the page's address")
    add_settings(parser)


def main(options: argparse.Namespace) -> None:
    from edge.export.records import events_file
    from edge.web.review.matches import Matches
    from edge.web.review.server import serve

    def announce(url: str) -> None:
        print(url, flush=True)
        # With no desktop, a text browser would take over the terminal.
        has_desktop = sys.platform == "darwin" or os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}
        if has_desktop and sys.stdout.isatty() and not options.no_browser:
            webbrowser.open(url)

    settings = settings_from(options)
    path = events_file(options.file or settings.data_folder)
    serve(Matches(path, facts_from(options, path), options.match, options.recording), settings, announce)

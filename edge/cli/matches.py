"""List the matches in the journal, and the footage outside any."""

import argparse
import logging
from pathlib import Path

from edge.cli.common import add_settings, settings_from

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", type=Path, metavar="FILE", help="a journal; by default, this box's"
    )
    add_settings(parser)


def main(options: argparse.Namespace) -> None:
    from edge.export.match_list import match_line
    from edge.export.records import events_file
    from edge.journal import store
    from edge.journal.matches import list_matches

    path = events_file(options.file) if options.file else settings_from(options).data_folder / store.FILE_NAME
    matches = list_matches(path) if options.file or path.exists() else []
    if not matches:
        log.info("there is no footage in %s yet. `touchline run` records it", path)
    for match in matches:
        print(match_line(path, match))

"""Check this box and its settings, and say how to cure what is wrong."""

import argparse

from edge.cli.common import add_settings, settings_from


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_settings(parser)
    parser.add_argument("--mqtt", metavar="URL", help="check this broker")


def main(options: argparse.Namespace) -> int:
    from edge.box.doctor import examine

    failed = False
    for finding in examine(settings_from(options)):
        print(finding, flush=True)
        failed |= finding.grade == "FAIL"
    return int(failed)

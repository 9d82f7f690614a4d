"""Measure this board, with no footage, and say which inputs it can keep up with."""

import argparse

from edge.cli.common import add_settings, settings_from


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_settings(parser)


def main(options: argparse.Namespace) -> None:
    from edge.box.bench import report

    for line in report(settings_from(options)):
        print(line, flush=True)

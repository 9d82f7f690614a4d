"""Print or install a systemd unit that runs Touchline from boot."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--config", type=Path, metavar="FILE", help="by default, the one that init wrote")
    parser.add_argument("--install", action="store_true", help="install and start it, through sudo")


def main(options: argparse.Namespace) -> None:
    from edge.box.service import install, unit

    text = unit(options.config)
    if options.install:
        install(text)
        print("Touchline is running, and will start at boot. Its log: journalctl -fu touchline")
    else:
        print(text, end="")

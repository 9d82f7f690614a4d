"""Find the camera and microphone, and write a short working config."""

import argparse
from pathlib import Path

from edge.config import load_settings, user_config


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--config", type=Path, metavar="FILE", help="write here, not where run looks by default"
    )
    parser.add_argument(
        "--yes", "-y", action="store_true", help="ask nothing, and take the first of each device"
    )
    parser.add_argument(
        "--lan", action="store_true", help="let phones and laptops on the network in, with tokens"
    )
    parser.add_argument("--force", action="store_true", help="replace an existing config, keeping it as .old")
    parser.add_argument("--links", action="store_true", help="only show the links and QR codes again")
    parser.add_argument("--data", metavar="DIR", help="the folder of the journal, rosters and tokens")


def main(options: argparse.Namespace) -> None:
    from edge.box.first_config import show_links, write_config

    path = options.config or user_config()
    if not options.links:
        write_config(path, ask=not options.yes, lan=options.lan, force=options.force, data=options.data)
    settings = load_settings(path if options.config or path.exists() else None, {"data": options.data})
    show_links(settings, for_lan=options.links)

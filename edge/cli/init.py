"""Find the camera and microphone, and write a short working config."""

import argparse
from pathlib import Path

from edge.config import load_settings, user_config
from edge.errors import InputError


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
    parser.add_argument(
        "--new-links", action="store_true", help="only make new links; the old ones end at once"
    )
    parser.add_argument("--roster", metavar="FILE", help="the team sheet for every run, the service's too")
    parser.add_argument("--data", metavar="DIR", help="the folder of the journal, rosters and tokens")


def main(options: argparse.Namespace) -> None:
    from edge.box.first_config import show_links, write_config
    from edge.web.access import Tokens

    path = options.config or user_config()
    only_links = options.links or options.new_links
    if only_links and options.roster:
        raise InputError("--roster goes into the config, which is not written with --links. Give one of them")
    if not only_links:
        write_config(
            path,
            ask=not options.yes,
            lan=options.lan,
            force=options.force,
            data=options.data,
            roster=options.roster,
        )
    settings = load_settings(path if options.config or path.exists() else None, {"data": options.data})
    if options.new_links:
        Tokens(settings.data_folder).renew()
        print("The old links have ended.")
    show_links(settings, for_lan=only_links)

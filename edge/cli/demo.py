"""Draw a short match and play it through the real loop. Needs no camera, broker or network."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from edge.cli.signals import stop_on_signals
from edge.config import load_settings
from edge.events import event_types


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--save", type=Path, metavar="DIR", help="only write the match, its roster and its chat"
    )
    parser.add_argument("--force", action="store_true", help="let --save replace files that were edited")
    parser.add_argument("--web", metavar="HOST:PORT|off", help="where to serve the dashboard")
    parser.add_argument("--open", action="store_true", help="open the dashboard in a browser, on a desktop")
    parser.add_argument("--mqtt", metavar="URL", help="also publish to this broker")
    parser.add_argument("--display", action="store_true", help="also show the picture in a window")


def main(options: argparse.Namespace) -> None:
    from edge.demo.match import write_match
    from edge.demo.terminal import Commentary, open_browser
    from edge.engine.live import Run
    from edge.outputs.event_queue import EventPrinter

    if options.save:
        print(*write_match(options.save, force=options.force), sep="\n")
        return
    with TemporaryDirectory(prefix="touchline-") as folder:
        print("Drawing a 30-second match...", flush=True)
        video, roster, chat = write_match(Path(folder))
        changes = {
            "device": "demo",
            "data": folder,
            "roster": roster,
            "source.video": video,
            "chat.source": chat,
            "clips.folder": folder,
            "web.address": options.web,
            "mqtt.url": options.mqtt,
            "display.enabled": options.display,
            "display.fullscreen": False,
        }
        commentary = Commentary()
        run = Run(load_settings(None, changes), [EventPrinter(commentary.say, event_types(None))])
        stop_on_signals(run.stopping)
        if options.open and run.web_url:
            open_browser(run.web_url)
        run.play()
        commentary.sum_up()

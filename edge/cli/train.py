"""Fit a sport or highlight model to your own labelled footage."""

import argparse
from pathlib import Path

from edge.errors import InputError, missing_extra


def add_arguments(parser: argparse.ArgumentParser) -> None:
    kinds = parser.add_subparsers(dest="kind", metavar="KIND", required=True)
    for name, about in (
        (
            "sport",
            "FOLDER holds a subfolder of videos or stills for each label. "
            "Beside the model it writes a confusion picture, NAME.confusion.png.",
        ),
        ("highlights", "FOLDER holds a subfolder for each match: highlights.csv, and chat.* or a recording."),
    ):
        kind = kinds.add_parser(name, help=about, description=about)
        kind.add_argument("folder", type=Path, metavar="FOLDER")
        kind.add_argument(
            "--out", type=Path, default=Path(f"{name}.npz"), metavar="FILE", help="the model to write"
        )
    kind.add_argument(
        "--model", choices=("stim", "mtim", "m-stim", "m-mtim"), default="stim", type=str.lower,
        help="the m- models take both chat and sound (stim)",
    )  # fmt: skip
    kind.add_argument(
        "--input", choices=("sound", "chat"), help="for stim and mtim; by default, chat if there is any"
    )
    kind.add_argument("--steps", type=int, default=400, metavar="N", help="how long to train (400)")


def main(options: argparse.Namespace) -> None:
    if not options.folder.is_dir():
        raise InputError(f"{options.folder} is not a folder. Check the path")
    try:
        if options.kind == "sport":
            from edge.training.sport import train_sport

            train_sport(options.folder, options.out)
        else:
            from edge.training.highlights import train_highlights

            train_highlights(
                options.folder, options.out, options.model, options.input, max(options.steps, 20)
            )
    except ModuleNotFoundError:
        extra = "train" if options.kind == "sport" else "train-highlights"
        raise missing_extra(extra, f"`train {options.kind}`") from None
    print(f"Wrote {options.out}. To use it, set {options.kind}.model to {options.out.absolute()}")

"""The `touchline` command. Errors become messages and exit codes here, and nowhere else."""

import argparse
import io
import logging
import os
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

from edge.cli import analyze, bench, demo, doctor, export, init, matches, review, roster, run, service, train
from edge.cli.common import set_up_logging
from edge.cli.signals import stop_watching, unwind_on_signals
from edge.errors import InputError

_COMMANDS = (demo, run, analyze, export, matches, review, roster, train, init, doctor, bench, service)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See `{self.prog} --help`")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:  # type: ignore[override]
        from importlib.metadata import version

        print(f"touchline {version('touchline')}")
        parser.exit()


def make_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="touchline", description="Annotates a sports feed on a small box with no network.")
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in _COMMANDS:
        command = commands.add_parser(
            module.__name__.rpartition(".")[2], help=module.__doc__, description=module.__doc__
        )
        module.add_arguments(command)
        command.set_defaults(main=module.main)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    # The matrices are tiny; a pool of BLAS threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    set_up_logging()
    unwind_on_signals()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        options = make_parser().parse_args(arguments)
        status = options.main(options) or 0
        sys.stdout.flush()
        return status
    except InputError as error:
        logging.getLogger("edge").error("%s", error)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        logging.getLogger("edge").error("%s: %s", error.filename or "cannot go on", error.strerror or error)
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    finally:
        stop_watching()
    return 2

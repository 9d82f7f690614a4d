"""Writes the manual's reference pages from the code: `make docs`."""

import argparse
import inspect
import json
from collections.abc import Iterator
from functools import reduce
from operator import or_
from typing import Any

import msgspec

from edge.cli import make_parser
from edge.events import Event, event_classes
from edge.wiring import load_analyzers
from tools.corpus import ROOT

_MADE = "<!-- Made by `make docs`. -->\n"
_EVENTS = """\
# Events

An event is one JSON object, the same on stdout, in the journal, on MQTT and on the web.
[events.schema.json](events.schema.json) is their JSON Schema. The classes are in `edge.events`.

| Field of every event | Meaning |
|---|---|
| `v`, `type` | The format's version, 1, and one of the types below |
| `run`, `id` | Random for each file or run; and that with a counter, for dropping duplicates |
| `source` | The path as given, or the URL without its credentials |
| `t` | Seconds on the media clock at which the thing began, not when it was noticed |
| `device`, `utc` | Only from `run`: the box's name, and when the event was decided |

Events come in the order they were decided, not in order of `t`. `frame` counts pictures from 0 in display
order. A `box` is `[x, y, width, height]` as fractions of the upright picture. A shirt `number` is a string,
since `"00"` is not `"0"`.

| Type | Meaning | Fields |
|---|---|---|"""


def _command(parser: argparse.ArgumentParser) -> Iterator[str]:
    actions = [action for action in parser._actions if action.dest != "help"]
    yield f"\n## {parser.prog}\n\n{parser.description}\n"
    branches = next((a.choices for a in actions if isinstance(a, argparse._SubParsersAction)), {})
    if not branches:
        yield "| Argument | Meaning |\n|---|---|"
    for action in () if branches else actions:
        value = action.metavar or "|".join(action.choices or ())
        usage = f"{', '.join(action.option_strings)} {value}{'...' * (action.nargs in ('*', '+'))}".strip()
        yield "| `{}` | {} |".format(usage.replace("|", r"\|"), action.help or "")
    for branch in branches.values():
        yield from _command(branch)


def _field(name: str, schema: dict[str, Any]) -> str:
    return f"`{name}`" + (f" ({', '.join(schema['enum'])})" if "enum" in schema else "")


def pages() -> dict[str, str]:
    load_analyzers()
    kinds = {tag: kind for tag, kind in event_classes().items() if kind.__module__.startswith("edge.")}
    schema, events = msgspec.json.schema(reduce(or_, kinds.values())), [_EVENTS]
    for tag, kind in kinds.items():
        fields = schema["$defs"][kind.__name__]["properties"]
        own = [_field(name, fields[name]) for name in kind.__struct_fields__[len(Event.__struct_fields__) :]]
        events.append(f"| `{tag}` | {inspect.getdoc(kind)} | {', '.join(own)} |")
    exits = "# Commands\n\nBad usage or input exits 2, with one line that names the cause and the cure."
    settings = (
        "# Settings\n\nChange them in a file given to `--config`, or one at a time with `--set KEY=VALUE`.\n"
    )
    return {
        "commands.md": "\n".join([_MADE + exits, *list(_command(make_parser()))[1:], ""]),
        "settings.md": f"{_MADE}{settings}\n```yaml\n{(ROOT / 'config.yaml').read_text()}```\n",
        "events.md": _MADE + "\n".join([*events, ""]),
        "events.schema.json": json.dumps(schema, indent=1) + "\n",
    }


if __name__ == "__main__":
    for page, text in pages().items():
        (ROOT / "docs" / page).write_text(text)

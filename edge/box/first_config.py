"""Writes a first config from the devices that are plugged in."""

import shutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import segno
import yaml

from edge.config import Settings
from edge.errors import InputError
from edge.files import write_whole
from edge.match.rosters.roster import load_roster
from edge.sources import v4l2
from edge.sources.microphone import microphones
from edge.web.access import base_url, is_loopback, links, load_tokens, parse_address

_HEADER = "# Touchline's settings. docs/settings.md lists the rest, with their defaults.\n"


def _choose(what: str, choices: Sequence[str], ask: bool) -> str:
    if not choices:
        print(f"No {what} was found.")
        return ""
    for number, choice in enumerate(choices, 1):
        print(f"  {number}. {choice}")
    while ask and (answer := input(f"Which {what}? [1; 0 for none] ").strip()):
        if answer.isdecimal() and int(answer) <= len(choices):
            return ["", *choices][int(answer)]
    return choices[0]


def _agrees(question: str, ask: bool) -> bool:
    return ask and input(f"{question} [y/N] ").strip().lower().startswith("y")


def _checked_sheet(typed: str) -> str:
    path = Path(typed).expanduser().absolute()
    for team in load_roster(path):
        print(f"{team.name or path.name}: {len(team.players)} players")
    return str(path)


def _ask_for_sheet() -> str:
    while typed := input("The file of your team sheet, if you have one: ").strip().strip("'\""):
        try:
            return _checked_sheet(typed)
        except InputError as error:
            print(error)
    return ""


def write_config(
    path: Path, *, ask: bool, lan: bool, force: bool, data: str | None, roster: str | None
) -> None:
    if path.exists() and not force:
        raise InputError(f"{path} exists. Edit it, or replace it with --force")
    ask = ask and sys.stdin.isatty()
    sheet = _checked_sheet(roster) if roster else ""
    cameras = [camera.path for camera in v4l2.cameras()] + ["csi:0"] * bool(shutil.which("rpicam-vid"))
    source: dict[str, Any] = {"video": _choose("camera", cameras, ask)}
    if not source["video"]:
        source["video"] = input("The address of a stream, if you have one: ").strip() if ask else ""
    with suppress(InputError):
        # ALSA's card numbers change from boot to boot; the name before them does not.
        names = [name.partition(" (hw:")[0] for name in microphones()]
        if microphone := _choose("microphone", names, ask):
            is_feed = _agrees("Is that an HDMI stick's own sound?", ask)
            source |= {"microphone": microphone, "microphone_is_feed": is_feed}
    config: dict[str, Any] = {"data": str(Path(data).absolute())} if data else {}
    if sheet := sheet or (_ask_for_sheet() if ask else ""):
        config["roster"] = sheet
    else:
        print("Nobody is named without a team sheet. Give --roster, or add one on the dashboard.")
    config["source"] = source
    if _agrees("Show the picture with names on this box's own screen?", ask):
        config["display"] = {"enabled": True}
    if lan or _agrees("Let phones and laptops on this network open the dashboard?", ask):
        config["web"] = {"address": "0.0.0.0:8080"}
    if path.exists():
        shutil.copy(path, f"{path}.old")
    write_whole(path, (_HEADER + yaml.safe_dump(config, sort_keys=False, allow_unicode=True)).encode(), 0o600)
    print(f"Wrote {path}. Check it with `touchline doctor`, then start `touchline run`.")


def show_links(settings: Settings, for_lan: bool) -> None:
    """`for_lan` shows them even where the config says loopback, since --web can say otherwise."""
    host, port = parse_address(settings.web.address) or ("127.0.0.1", 8080)
    if is_loopback(host):
        print(f"Dashboard: {base_url(host, port)}")
        if not for_lan:
            return
        print(f"With --web 0.0.0.0:{port}, these links work from other devices:")
        host = "0.0.0.0"
    for who, link in links(base_url(host, port), load_tokens(settings.data_folder)).items():
        print(f"\n{who}: {link}")
        if who != "Overlay":
            segno.make(link, micro=False).terminal(compact=True)

"""Keep the library of team rosters."""

import argparse
import logging

from edge.cli.common import add_settings, settings_from
from edge.errors import InputError
from edge.match.rosters.library import Library, named
from edge.match.rosters.roster import load_roster
from edge.match.rosters.teams import Team, find_team

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    for name, what, count, about in (
        ("import", "FILE", "+", "Add team sheets to the library."),
        ("list", "TEAM", "*", "List the teams, or the players of some."),
        ("check", "FILE", "*", "Show how team sheets are read, or check the library. Changes nothing."),
        ("sync", "TEAM", "*", "Update these teams, or all, from TheSportsDB."),
    ):
        action = actions.add_parser(name, help=about, description=about)
        action.add_argument("names", nargs=count, metavar=what)
        add_settings(action)
        if name == "import":
            modes = action.add_mutually_exclusive_group()
            for mode, does in (
                ("add", "keep the players that the sheet lacks"),
                ("replace", "remove them, however many"),
            ):
                modes.add_argument(f"--{mode}", dest="mode", action="store_const", const=mode, help=does)


def main(options: argparse.Namespace) -> int:
    settings = settings_from(options)
    library, names = Library(settings.data_folder), options.names
    if options.action == "sync":
        from edge.match.rosters.sportsdb import SportsDb

        service, status, saved = SportsDb(settings.sportsdb), 0, library.read().teams
        if not names and not saved:
            raise InputError("the library is empty. Name the teams to fetch")
        for name in names or [team.name for team in saved]:
            try:
                team = service.team(name, find_team(name, saved))
                with library.editing() as contents:
                    contents.put([team])
                _show(team, in_full=False)
            except InputError as error:
                log.error("%s is unchanged: %s", name, error)
                status = 2
        return status
    if options.action == "list" or not names:
        contents = library.read()
        teams = [contents.team(name) for name in names] or contents.teams
    else:
        teams = [team for name in names for team in named(load_roster(name), name)]
    if options.action == "import":
        with library.editing() as contents:
            removals = contents.take_in(teams, options.mode)
        teams = [contents.team(team.name) for team in teams]
        for removal in removals:
            print(removal)
    for team in teams:
        _show(team, in_full=bool(names) and options.action != "import")
    if not teams:
        print("The library is empty. Add a team sheet with `touchline roster import FILE`.")
    return 0


def _show(team: Team, in_full: bool) -> None:
    kits = ", ".join(f"{kit} {'/'.join(colours)}" for kit, colours in team.kits.items())
    print(f"{team.name}: {len(team.players)} players; {kits or 'kits are learned during the match'}")
    for member in team.players if in_full else ():
        print(f"  {member.number:>3}  {member.name}{' (goalkeeper)' * member.goalkeeper}")

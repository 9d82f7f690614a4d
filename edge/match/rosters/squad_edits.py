"""Single changes to a team, and the difference between two versions of one."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from edge.errors import InputError
from edge.match.rosters.colours import parse_colours
from edge.match.rosters.teams import Member, Team, plain, shirt_number


class Difference(Struct, frozen=True):
    team: str
    is_new: bool
    added: tuple[Member, ...]
    removed: tuple[Member, ...]
    renumbered: tuple[tuple[Member, Member], ...]
    """Each player before and after."""
    kits: dict[str, tuple[str, ...]]
    """Those that change."""


def difference(old: Team | None, new: Team) -> Difference:
    before = old or Team(new.name, ())
    added, removed = _lacking(before.players, new.players), _lacking(new.players, before.players)
    renumbered = []
    for member in list(removed):
        if moved := next((one for one in added if plain(one.name) == plain(member.name)), None):
            renumbered.append((member, moved))
            added.remove(moved)
            removed.remove(member)
    kits = {kit: colours for kit, colours in new.kits.items() if colours != before.kits.get(kit)}
    return Difference(new.name, not old, tuple(added), tuple(removed), tuple(renumbered), kits)


def _lacking(squad: Iterable[Member], others: Iterable[Member]) -> list[Member]:
    known = {(member.number, plain(member.name)) for member in squad}
    return [member for member in others if (member.number, plain(member.name)) not in known]


def with_players(team: Team, players: Iterable[Member]) -> Team:
    return replace(team, players=tuple(sorted(players, key=lambda member: int(member.number))))


def _number(typed: str) -> str:
    if not (number := shirt_number(typed)):
        raise InputError(f"'{typed}' is not a shirt number")
    return number


def with_player(team: Team, number: str, name: str, was: str | None = None) -> Team:
    """The player who `was` another number, or a new one if that is empty, becomes `name` with `number`.

    With no `was`, it is the one player of that name, or else the number's wearer. An empty `name` then frees
    the number.
    """
    wearer = team.wearer(number := _number(number))
    if was is None:
        if not name:
            return with_players(team, (member for member in team.players if member is not wearer))
        namesakes = [member for member in team.players if member.name == name]
        player = namesakes[0] if len(namesakes) == 1 else wearer
    else:
        player = team.wearer(_number(was)) if was else None
        if was and not player:
            raise InputError(f"{team.name} no longer has a number {was}")
        if not name:
            raise InputError("a player needs a name")
    if wearer and wearer is not player:
        raise InputError(f"number {number} is {wearer.name}'s. Give them another first")
    changed = replace(player, number=number, name=name) if player else Member(number, name)
    return with_players(team, [*(member for member in team.players if member is not player), changed])


def with_kit(team: Team, kit: str, typed: str) -> Team:
    """With no colour, the kit is learned from the picture again."""
    kits = team.kits | {kit: parse_colours(typed)}
    return replace(team, kits={name: colours for name, colours in kits.items() if colours})

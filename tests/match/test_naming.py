import numpy as np
import pytest

from edge.match.rosters.roster import parse_colours
from edge.match.rosters.teams import Member, Team, find_team
from edge.vision.kits import palette
from edge.vision.players.naming import Namer


def cloth(colours, light=1.0):
    pixels = np.tile(palette(parse_colours(colours)), (40, 1))
    shaded = (pixels - (0, 128, 128)) * light + (0, 128, 128)
    return (shaded + np.random.default_rng(0).normal(0, 4, shaded.shape)).clip(0, 255).astype(np.uint8)


def team(name, kit, *numbers, **kits):
    kits = {key: parse_colours(colours) for key, colours in {"home": kit, **kits}.items() if colours}
    return Team(name, tuple(Member(number, f"{name} {number}", number == "1") for number in numbers), kits)


@pytest.mark.parametrize("light", [0.6, 1, 1.15])
@pytest.mark.parametrize(
    ("kit", "worn", "rival"),
    [
        ("white", "#e4e4ea", "black"),
        ("black", "#1a1c1c", "white"),
        ("red", "#c01050", "orange"),
        ("red", "#d02a10", "blue"),
        ("green", "#20a040", "yellow"),
        ("red/white", "#b01424/#e8e8e8", "navy"),
    ],
)
def test_a_shared_number_goes_to_the_team_whose_kit_it_is_on(kit, worn, rival, light):
    namer = Namer((team("B", rival, "9"), team("A", kit, "9")))
    assert namer.identify("9", cloth(worn, light)).name == "A 9"


def test_an_unclear_kit_gives_no_name():
    namer = Namer((team("A", "red", "9", "4"), team("B", "blue", "9")))
    assert [namer.identify(number, cloth("yellow")).name for number in "94"] == [None, None]


def test_goalkeepers_have_kits_of_their_own():
    namer = Namer((team("A", "red", "1", goalkeeper="lime"), team("B", "blue", "1", goalkeeper="black")))
    assert namer.identify("1", cloth("lime")).name == "A 1"


def test_kits_are_learned_from_numbers_that_only_one_team_has():
    namer = Namer((team("A", "", "9", "4"), team("B", "", "9", "5")))
    sightings = [("9", "red"), ("4", "red"), ("5", "white"), ("9", "red"), ("9", "white")]
    assert [namer.identify(n, cloth(c)).name for n, c in sightings] == [None, "A 4", "B 5", "A 9", "B 9"]


@pytest.mark.parametrize(
    ("spelled", "meant"),
    [("Man Utd", "Manchester United"), ("ATLETICO MADRID", "Atlético Madrid"), ("Spurs", "Tottenham"),
     ("Manchestr City FC", "Manchester City"), ("Manchester", None), ("Tottenham Women", None)],
)  # fmt: skip
def test_a_team_is_found_by_its_spellings_or_not_at_all(spelled, meant):
    teams = [Team(name, ()) for name in ("Manchester United", "Manchester City", "Atlético Madrid")]
    chosen = find_team(spelled, [*teams, Team("Tottenham", (), aliases=("Spurs",))])
    assert (chosen and chosen.name) == meant

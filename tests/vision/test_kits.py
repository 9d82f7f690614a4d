import msgspec
import numpy as np
import pytest

from edge.match.lineup import LearnedKits
from edge.match.rosters.roster import parse_colours
from edge.match.rosters.teams import Member, Team
from edge.vision.kits import colour_of_shirt, palette, shirt_of
from edge.vision.players.clusters import KitClusters, Wearers
from edge.vision.players.naming import Namer


def cloth(colours, light=1.0):
    pixels = np.tile(palette(parse_colours(colours)), (40, 1))
    shaded = (pixels - (0, 128, 128)) * light + (0, 128, 128)
    return shirt_of(
        (shaded + np.random.default_rng(0).normal(0, 4, shaded.shape)).clip(0, 255).astype(np.uint8)
    )


def team(name, kit, *numbers, **kits):
    kits = {key: parse_colours(colours) for key, colours in {"home": kit, **kits}.items() if colours}
    return Team(name, tuple(Member(number, f"{name} {number}", number == "1") for number in numbers), kits)


def seen(*people):
    """Each is a colour, and after a space the number if one was read."""
    clusters = KitClusters(LearnedKits())
    for colour, _, number in (person.partition(" ") for person in people):
        clusters.see(Wearers(cloth(colour), 1, {number} if number else set()))
    return clusters


def name(teams, person, *others):
    colour, number = person.split()
    return Namer(teams).identify(number, cloth(colour), seen(person, *others).kits()).name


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
    assert namer.identify("9", cloth(worn, light), ()).name == "A 9"


def test_an_unclear_kit_gives_no_name():
    teams = team("A", "red", "9", "4"), team("B", "blue", "9")
    assert [name(teams, f"yellow {number}") for number in "94"] == [None, None]


def test_a_colour_word_only_has_to_tell_the_teams_apart():
    teams = team("A", "turquoise", "9"), team("B", "white/black", "9")
    crowd = ["#123c6c"] * 5 + ["#e0e0e0/#e0e0e0/#202020"] * 5
    assert name(teams, "#123c6c 9", *crowd) == "A 9"


def test_a_referee_with_a_number_is_in_neither_team():
    teams = team("A", "red", "9"), team("B", "blue", "9")
    assert name(teams, "yellow 9", *["red", "blue"] * 6) is None


def test_goalkeepers_have_kits_of_their_own():
    teams = team("A", "red", "1", goalkeeper="lime"), team("B", "blue", "1", goalkeeper="black")
    assert name(teams, "lime 1", *["red", "blue"] * 6) == "A 1"


def test_kits_are_learned_from_numbers_that_only_one_team_has():
    teams = team("A", "", "9", "4"), team("B", "", "9", "5")
    assert name(teams, "red 9") is None
    assert name(teams, "red 4") == "A 4"
    assert [name(teams, f"{colour} 9", "red 4", "white 5") for colour in ("red", "white")] == ["A 9", "B 9"]


@pytest.mark.parametrize("kit", ["red", ""])
def test_with_one_team_on_the_sheet_its_opponents_get_no_names(kit):
    teams, others = [team("A", kit, "6", "7", "14", "23")], ("red 7", "red 23", "white 34")
    assert [name(teams, f"{colour} 14", *others) for colour in ("red", "white")] == ["A 14", None]


def test_learned_kits_survive_being_stored():
    teams = team("A", "", "9", "4"), team("B", "", "9", "5")
    stored = msgspec.json.encode(seen("red 4", "red", "white 5").learned())
    kits = KitClusters(msgspec.json.decode(stored, type=LearnedKits)).kits()
    assert Namer(teams).identify("9", cloth("white"), kits).name == "B 9"


def test_memory_is_bounded_and_numbers_outlast_the_crowd():
    clusters = seen("red 4")
    for _ in range(500):
        clusters.see(Wearers(cloth("grey"), 0.1))
    assert [(round(kit.people), kit.numbers) for kit in clusters.kits()] == [(12, set()), (1, {"4"})]


@pytest.mark.parametrize("colour", ["#c02030", "#2040b0", "#e8e8e8"])
def test_a_team_with_no_colour_is_shown_in_its_shirts_colour(colour):
    np.testing.assert_allclose(palette([colour_of_shirt(cloth(colour))]), palette([colour]), atol=30)

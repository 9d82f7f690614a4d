from edge.demo.match import GOAL_S
from tests.footage import found, touchline


def test_the_demo_match_is_understood(demo):
    events = found(demo[0], None, roster=demo[1], chat=demo[2], live=True)
    assert [event.t for event in events if event.type == "transition"] == [4, 8, 11, 16, 20, 23, 27]
    assert sorted(event.name for event in events if event.type == "player") == [
        "Blue Defender", "Blue Playmaker", "Red Captain", "Red Striker", "Red Winger",
    ]  # fmt: skip
    assert [event.view for event in events if event.type == "view"] == [
        "long", "medium", "closeup", "long", "closeup", "outfield", "medium", "graphic",
    ]  # fmt: skip
    assert [event.t < GOAL_S < event.end for event in events if event.type == "highlight"] == [True]


def test_the_demo_tells_it_in_words():
    result = touchline("demo", "--web", "off")
    assert result.returncode == 0, result.stderr
    assert "cut at frame 100" in result.stdout
    assert "Highlights: 1." in result.stdout

import json

import jinja2
import msgspec

from edge.commands import parse_command
from edge.events import Clock, Excitement, Goal, Match, Programme, Score
from edge.outputs.home_assistant import announcements
from edge.state import Account, fold


def configs(takes_commands=True):
    found = announcements("Pitch 1", "touchline/Pitch 1/", takes_commands)
    return {topic.split("/")[3]: payload and json.loads(payload) for topic, payload in found}


def shown(names, value):
    value_json = json.loads(msgspec.json.encode(value))
    return [
        jinja2.Template(configs()[name]["value_template"]).render(value_json=value_json) for name in names
    ]


def test_the_sensors_show_the_match():
    names, state = ("score", "clock", "match", "programme", "players"), Account()
    assert shown(names, state.state) == ["None", "None", "None", "None", ""]
    for event in (
        Match(t=0, state="started", teams=("Reds", "Blues")),
        Score(t=1, home="RED", away="BLU", home_score=2, away_score=1),
        Clock(t=2, clock_s=600, direction="down"),
        Programme(t=2, title="x" * 300),
        Excitement(t=63, score=0),
    ):
        state = fold(state, event)
    assert shown(names, state.state) == ["2-1", "8:59", "Reds v Blues", "x" * 255, ""]
    assert configs()["excitement"]["state_class"] == "measurement"


def test_a_goal_is_an_event_of_its_side():
    (text,) = shown(
        ["goal"], Goal(t=1, side="away", team='The "Blues"', points=1, home_score=0, away_score=1)
    )
    assert json.loads(text)["event_type"] in configs()["goal"]["event_types"]
    assert json.loads(text)["team"] == 'The "Blues"'


def test_buttons_send_commands_and_are_removed_when_those_are_off():
    names = ("mark", "start_match", "end_match")
    pressed = [type(parse_command(configs()[name]["payload_press"])).__name__ for name in names]
    assert pressed == ["Mark", "StartMatch", "EndMatch"]
    assert [configs(takes_commands=False)[name] for name in names] == ["", "", ""]

"""Announces a box's sensors, its goal event and its buttons by Home Assistant's MQTT discovery."""

import json
import re
from collections.abc import Iterator

# Home Assistant refuses a state of over 255 letters, and shows the text `None` as unknown.
_SENSORS = {
    "view": "{{ value_json.view }}",
    "sport": "{{ value_json.sport }}",
    "audio": "{{ value_json.audio }}",
    "excitement": "{{ value_json.excitement }}",
    "players": "{{ (value_json.names | map(attribute='name') | join(', '))[:255] }}",
    "score": "{% set s = value_json.score %}{{ '%d-%d' % (s.home_score, s.away_score) if s else None }}",
    "clock": (
        "{% set c = value_json.clock %}{% if c %}"
        "{% set pace = {'up': 1, 'down': -1, 'stopped': 0}[c.direction] %}"
        "{% set s = [c.clock_s + pace * (value_json.t - c.t) | int, 0] | max %}"
        "{{ '%d:%02d' % (s // 60, s % 60) }}{% else %}None{% endif %}"
    ),
    "match": "{{ None if value_json.match is none else (value_json.match | join(' v '))[:255] or 'On' }}",
    "programme": "{{ value_json.programme and value_json.programme[:255] }}",
}
_BINARY_SENSORS = {
    "highlight": "{{ 'ON' if value_json.highlight else 'OFF' }}",
    "signal": "{{ 'ON' if value_json.inputs.video == 'up' else 'OFF' }}",
}
_GOAL = (
    "{{ {'event_type': value_json.side, 'team': value_json.team, 'points': value_json.points,"
    " 'home_score': value_json.home_score, 'away_score': value_json.away_score} | tojson }}"
)
_BUTTONS = ("mark", "start_match", "end_match")
Entity = tuple[str, str, dict[str, object] | None]


def _entities(prefix: str, takes_commands: bool) -> Iterator[Entity]:
    for component, templates in (("sensor", _SENSORS), ("binary_sensor", _BINARY_SENSORS)):
        for name, template in templates.items():
            config: dict[str, object] = {"state_topic": f"{prefix}state", "value_template": template}
            if name == "excitement":
                config["state_class"] = "measurement"
            yield component, name, config
    goal = {"state_topic": f"{prefix}event/goal", "event_types": ["home", "away"], "value_template": _GOAL}
    yield "event", "goal", dict(goal)
    for action in _BUTTONS:
        press = {"command_topic": f"{prefix}command", "payload_press": json.dumps({"action": action})}
        yield "button", action, dict(press) if takes_commands else None


def announcements(device: str, prefix: str, takes_commands: bool) -> Iterator[tuple[str, str]]:
    """Topics and their payloads. An empty one removes a button that an earlier run announced."""
    node = "touchline_" + re.sub(r"[^A-Za-z0-9_-]", lambda letter: f"{ord(letter[0]):x}", device)
    online = "{{ 'online' if value == 'online' else 'offline' }}"
    for component, name, config in _entities(prefix, takes_commands):
        shared = {
            "name": name.replace("_", " ").capitalize(),
            "unique_id": f"{node}_{name}",
            "availability": [{"topic": f"{prefix}available", "value_template": online}],
            "device": {"identifiers": [node], "name": f"Touchline {device}", "model": "Touchline"},
        }
        yield f"homeassistant/{component}/{node}/{name}/config", json.dumps(shared | config) if config else ""

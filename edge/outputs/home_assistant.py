"""Announces a box's sensors by Home Assistant's MQTT discovery."""

import json
import re
from collections.abc import Iterator

_SENSORS = {
    "view": "{{ value_json.view }}",
    "sport": "{{ value_json.sport }}",
    "audio": "{{ value_json.audio }}",
    "excitement": "{{ value_json.excitement }}",
    "players": "{{ (value_json.cards | map(attribute='name') | join(', '))[:255] }}",
}
_SWITCHES = {
    "highlight": "{{ 'ON' if value_json.highlight else 'OFF' }}",
    "signal": "{{ 'ON' if value_json.inputs.video == 'up' else 'OFF' }}",
}


def announcements(device: str, prefix: str) -> Iterator[tuple[str, str]]:
    node = "touchline_" + re.sub(r"[^A-Za-z0-9_-]", lambda letter: f"{ord(letter[0]):x}", device)
    for component, templates in (("sensor", _SENSORS), ("binary_sensor", _SWITCHES)):
        for name, template in templates.items():
            config = {
                "name": name.capitalize(),
                "unique_id": f"{node}_{name}",
                "state_topic": f"{prefix}state",
                "value_template": template,
                "availability": [
                    {
                        "topic": f"{prefix}available",
                        "value_template": "{{ 'online' if value == 'online' else 'offline' }}",
                    }
                ],
                "device": {"identifiers": [node], "name": f"Touchline {device}", "model": "Touchline"},
            }
            yield f"homeassistant/{component}/{node}/{name}/config", json.dumps(config)

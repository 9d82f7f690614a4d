from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge.config import load_settings
from edge.errors import InputError
from edge.urls import redact, split_url


def settings_of(tmp_path, text):
    (path := tmp_path / "venue.yaml").write_text(text)
    return load_settings(path)


def test_a_file_changes_only_what_it_names(tmp_path):
    settings = settings_of(
        tmp_path, "\ufeffRoster: a.csv\nweb:\n  address: off\nmqtt:\n  commands: Yes\ndisplay:\n"
    )
    assert (settings.roster, settings.web.address, settings.mqtt.commands) == (
        str(tmp_path / "a.csv"),
        "off",
        True,
    )
    assert settings.players == load_settings().players


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("players:\n  min_confidense: 1", "Did you mean 'players.min_confidence'"),
        ("display:\n  side: rigth", "Did you mean 'right'"),
        ("highlights:\n  sensitivity: 7", "highlights.sensitivity"),
        ("device: a/#", "MQTT topics"),
        ("a: [", "not valid YAML"),
        ("a: &x [1]\nb: *x", "alias"),
        ("- a", "setting: value"),
        ("[" * 5000, "nested|not valid"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        settings_of(tmp_path, text)


@given(st.text("ab@:/%.#!", max_size=8))
def test_d11_any_password_is_understood_and_never_shown(marks):
    password = f"s3cret{marks}hid"
    for typed in (password.replace("%", "%25"), quote(password, safe="")):
        url = f"rtsp://user:{typed}@127.0.0.1:8554/cam?token=s3cret"
        assert (split_url(url).password, split_url(url).port) == (password, 8554)
        assert redact(f"cannot open {url} now") == "cannot open rtsp://127.0.0.1:8554/cam now"

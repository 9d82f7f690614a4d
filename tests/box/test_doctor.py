import threading

import pytest

from edge.box import doctor
from edge.config import load_settings
from edge.errors import InputError
from tests.footage import touchline


def finding(subject, **changes):
    return next(one for one in doctor.examine(load_settings(None, changes)) if one.subject == subject)


def test_no_camera_is_not_an_ok_source(monkeypatch):
    monkeypatch.setattr("edge.sources.v4l2.cameras", list)
    assert (finding("source").grade, "no camera" in finding("source").text) == ("note", True)


def test_a_source_is_ok_once_it_has_given_a_picture(clip):
    found = finding("source", **{"source.video": str(clip)})
    assert (found.grade, found.text) == ("ok", "gives 960x540 pictures: h264")


def test_a_device_that_hangs_is_given_up_on(monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(doctor, "_PATIENCE_S", 0.1)
    with pytest.raises(InputError, match="no answer"):
        doctor._in_time(lambda settings: released.wait(), load_settings(None))
    released.set()


def test_a_box_that_would_name_nobody_is_warned(roster):
    assert (finding("roster").grade, finding("roster", roster=str(roster)).grade) == ("warn", "ok")
    assert touchline("roster", "import", roster).returncode == 0
    assert (finding("roster").grade, "picked" in finding("roster").text) == ("warn", True)

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest
from hypothesis import settings

from edge.demo.match import write_match
from tests.footage import ROSTER, SEVEN, TEN, WIDE, ffmpeg, need, pictures, write_video
from tools.peers import mosquitto

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "data"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "config"))


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    """Six seconds with no sound: number 7 in red, a wide shot, and number 10 in sky blue."""
    return write_video(tmp_path_factory.mktemp("clip") / "clip.mp4", pictures(SEVEN, WIDE, TEN))


@pytest.fixture(scope="session")
def long_look(tmp_path_factory):
    """Number 7 for as long as a test may take."""
    folder = tmp_path_factory.mktemp("look")
    images = pictures(SEVEN, fps=10)
    short = write_video(folder / "short.mp4", images + images[::-1], fps=10)
    return ffmpeg(short, "-c copy", folder / "look.mp4", before="-stream_loop 40")


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    return write_match(tmp_path_factory.mktemp("demo"))


@pytest.fixture
def roster(tmp_path):
    (path := tmp_path / "squad.csv").write_text(ROSTER)
    return path


@pytest.fixture
def broker(tmp_path):
    need("mosquitto")
    with mosquitto(tmp_path) as server:
        yield server

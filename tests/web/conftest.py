import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from edge.demo.scene import Shot
from tests.footage import ffmpeg, need, pictures, write_video
from tests.web.stage import Stage

expect.set_options(timeout=40_000)


@pytest.fixture(scope="session")
def empty_pitch(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pitch")
    images = pictures(Shot("long", 2, (), seed=1), fps=4)
    short = write_video(folder / "short.mp4", images + images[::-1], fps=4)
    small = ffmpeg(short, "-s 320x180", folder / "small.mp4")
    return ffmpeg(small, "-c copy", folder / "pitch.mp4", before="-stream_loop 60")


@pytest.fixture
def start_stage(tmp_path, empty_pitch):
    stages = []

    def start(changes=None, at=None):
        stages.append(Stage(tmp_path, empty_pitch, changes or {}, at))
        return stages[-1]

    yield start
    for stage in stages:
        stage.stop()


@pytest.fixture
def stage(start_stage, roster):
    return start_stage({"roster": roster})


@pytest.fixture(scope="module")
def resolver_rules():
    return "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


@pytest.fixture(scope="module")
def browser(resolver_rules):
    need("chromium")
    with sync_playwright() as playwright:
        flags = [f"--host-resolver-rules={resolver_rules}", "--no-proxy-server"]
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        yield chromium
        chromium.close()


@pytest.fixture
def open_page(browser):
    """Opens tabs of one browser, as wide as a phone unless told. None may raise an error."""
    problems, context = [], browser.new_context(has_touch=True)
    context.set_default_timeout(40_000)

    def open_(url, width=390, height=740, has_own_clock=False):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": height})
        page.on("pageerror", lambda error: problems.append(error.stack))
        page.on("dialog", lambda dialog: problems.append(dialog.message))
        if has_own_clock:
            page.clock.install()
        page.goto(url)
        return page

    yield open_
    context.close()
    assert problems == []

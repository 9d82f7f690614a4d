import json
import os
import re
import shlex
import shutil
import subprocess
import sys

import jsonschema
import pytest

from edge.cli import make_parser
from edge.config import load_settings
from edge.match.rosters.roster import parse_roster
from tests.footage import printed, touchline
from tools.corpus import ROOT
from tools.reference import pages

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("models/*.md"))]


def blocks(language):
    return [
        block for page in PAGES for block in re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.S)
    ]


COMMANDS = [line for block in blocks("sh") for line in block.splitlines() if line.startswith("touchline ")]


@pytest.mark.parametrize("page", pages())
def test_the_reference_is_current(page):
    assert (ROOT / "docs" / page).read_text() == pages()[page], "run `make docs`"


def test_events_fit_the_schema(demo):
    validator = jsonschema.Draft202012Validator(json.loads(pages()["events.schema.json"]))
    assert all(map(validator.is_valid, printed(touchline("analyze", demo[0], "--roster", demo[1]))))


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_in_the_manual_is_understood(command):
    assert callable(
        make_parser().parse_args(shlex.split(command.partition(" > ")[0], comments=True)[1:]).main
    )


def test_the_examples_run_on_the_demo(demo, tmp_path):
    shutil.copytree(demo[0].parent, tmp_path, dirs_exist_ok=True)
    env = os.environ | {"PATH": f"{os.path.dirname(sys.executable)}:{os.environ['PATH']}"}
    offline = [line for line in COMMANDS if re.search(r"demo[.-]|match\.jsonl|roster list", line)]
    script = "\n".join([*offline, *(f"python -c {shlex.quote(block)}" for block in blocks("python"))])
    result = subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=env, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert "10 Red Striker" in result.stdout
    assert "0.0 up" in result.stdout


def test_the_example_files_are_read(tmp_path):
    assert [team.name for team in parse_roster(blocks("csv")[0].encode(), "a.csv").teams] == ["Reds", "Blues"]
    for block in blocks("yaml"):
        (tmp_path / "venue.yaml").write_text(block)
        assert load_settings(tmp_path / "venue.yaml").source.fps == 30


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    assert [
        link for link in re.findall(r"\]\(([^)#]+)", page.read_text()) if not (page.parent / link).exists()
    ] == []

import pytest

from tests.export.counter import write_counter
from tests.export.played import BLUE_SILVA, KANE, SILVA_7, SILVA_9, Played


@pytest.fixture(scope="session")
def counter(tmp_path_factory):
    """90 s. The first 30 are 30 dB quieter than the rest."""
    return write_counter(
        tmp_path_factory.mktemp("counter") / "counter.mp4", 90, loudness="if(lt(t,30),.02,.63)"
    )


@pytest.fixture
def played(counter):
    """Three Silvas; a goal at 50 s that Kane celebrates; a replay; and a lesser highlight."""
    match = Played(counter)
    match.add_match("Reds", "Blues")
    match.score(1, 0, 0)
    match.clock(2, 602)
    match.ids = {"silva": match.see(SILVA_7, 10, 0.16)}
    match.see(SILVA_7, 12, 0.16)
    match.see(SILVA_9, 24)
    match.ids["blue"] = match.see(BLUE_SILVA, 26)
    match.ids["kane"] = match.see(KANE, 52, 2)
    match.ids["goal"] = goal = match.goal(50, "home", 1, 0, [KANE])
    match.ids["crowd"] = match.highlight(22, 28, 0.99, [SILVA_9, BLUE_SILVA])
    match.ids["scored"] = match.highlight(44, 56, 0.5, [KANE], goals=(goal,), label="Goal for Reds, 1-0")
    match.replay(60, 70)
    match.see(KANE, 62, 5)
    match.see(KANE, 80)
    match.cut(20, 30, 44, 56)
    return match


@pytest.fixture
def saved(played, tmp_path):
    """Saves the match as it stands when called."""
    return lambda: played.save(tmp_path / "match.jsonl")

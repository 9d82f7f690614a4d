import shutil
import sqlite3
from contextlib import closing

import pytest

from edge.config import load_settings
from edge.errors import InputError
from edge.events import Excitement, Highlight, Match, Position, Retract
from edge.journal import store
from edge.journal.matches import append_to_match, list_matches, read_match
from edge.journal.outbox import Entry, Opened, Outbox
from edge.journal.writer import Journal
from edge.match.record import MatchRecord
from tools.bench.endurance import waiting_journal


def seconds(times, run="a", **fields):
    return [Excitement(t=t, score=0, run=run, id=f"{run}-{t}", **fields) for t in times]


def write(journal, *items):
    journal.take_all(items)
    journal.finish()


def times(path, match_id=None):
    return [event.t for event in read_match(path, match_id)[1]]


def zero_a_page(path, share=0.5):
    with path.open("r+b") as file:
        content = file.read()
        pages = [at for at in range(0, len(content), 4096) if b'"excitement"' in content[at : at + 4096]]
        file.seek(pages[int(len(pages) * share)])
        file.write(bytes(4096))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "data" / store.FILE_NAME


def test_each_event_belongs_to_one_match_even_if_it_is_decided_late(path):
    journal, started = waiting_journal(path.parent), Match(t=10, state="started", run="a", id="start")
    match = MatchRecord(begun_t=10, started=started)
    late = Highlight(t=15, end=20, score=1, run="a", id="late")
    write(
        journal,
        *seconds([7]),
        match,
        started,
        *seconds([8, 12]),
        Position(t=12, target="", body=(0,) * 4, frame=0),
    )
    write(
        journal, match.following(20), late, *seconds([21]), Retract(t=22, target="late", run="a", id="hide")
    )
    journal.release()
    append_to_match(path, 2, [Highlight(t=1, end=2, score=1, run="edit", id="added")])
    assert [times(path, number) for number in (1, 2, 3)] == [[7, 8], [10, 12, 15, 1, 22], [21, 22]]
    assert [one.is_match for one in list_matches(path)] == [False, True, False]
    assert read_match(path)[0].id == 2


def test_a_disk_that_fills_keeps_what_was_written(path, caplog):
    outbox = Outbox(path)
    journal = Journal(load_settings(None, {"data": path.parent}), outbox)
    journal._file.db.execute("PRAGMA max_page_count = 20")
    for event in seconds(range(2000)):
        write(journal, event)
    journal.release()
    passed_on = [entry for entry in outbox.committed if isinstance(entry, Entry)]
    assert (len(passed_on), caplog.text.count("cannot write the journal")) == (2000, 1)
    assert 0 < len(times(path)) == 2000 - journal.stats()["events_not_journalled"]


def test_the_cap_drops_the_oldest_and_counts_the_undelivered(path):
    journal = waiting_journal(path.parent, limit_mb=1)
    write(journal, *seconds(range(9000), source="x" * 200))
    journal.release()
    assert times(path) == list(range(journal.stats()["undelivered_dropped"], 9000))
    assert 0 < len(times(path)) < 5000


def test_junk_is_set_aside_and_a_newer_journal_is_left_alone(path):
    path.parent.mkdir()
    path.write_bytes(b"junk" * 2000)
    waiting_journal(path.parent).release()
    assert [damaged.read_bytes() for damaged in path.parent.glob("damaged-*.sqlite")] == [b"junk" * 2000]
    sqlite3.connect(path).executescript("PRAGMA user_version = 99").connection.close()
    with pytest.raises(InputError, match="newer Touchline"):
        waiting_journal(path.parent)


def test_a_match_with_a_damaged_page_is_read_without_it(path, caplog):
    journal = waiting_journal(path.parent)
    write(journal, *seconds(range(3000)))
    journal.release()
    zero_a_page(path)
    assert f"{3000 - len(times(path))} events cannot be read" in caplog.text
    assert 2900 < len(times(path)) < 3000


def test_a_deleted_folder_is_made_again_whole(path, caplog):
    journal = waiting_journal(path.parent)
    write(journal, *seconds([1, 2]))
    shutil.rmtree(path.parent)
    write(journal, *seconds([3]))
    with pytest.raises(InputError, match="another run"):
        waiting_journal(path.parent)
    journal.release()
    assert (times(path), caplog.text.count("was deleted")) == ([1, 2, 3], 1)


def test_the_outbox_follows_a_journal_that_takes_its_place(path, tmp_path):
    other = waiting_journal(tmp_path / "other")
    write(other, *seconds(range(5), run="old"))
    other.release()
    journal = Journal(load_settings(None, {"data": path.parent}), outbox := Outbox(path))
    write(journal, *seconds([7]))
    outbox.delivered.append(outbox.committed[-1])
    (tmp_path / "other" / store.FILE_NAME).replace(path)
    write(journal, *seconds([8]))
    journal.release()
    assert [item for item in outbox.committed if isinstance(item, Opened)] == [Opened(0), Opened(5)]
    assert [seq for seq, *_ in store.pending(path, 0, 99, 99)] == [1, 2, 3, 4, 5, 6]
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchone() == ("ok",)


def test_a_journal_that_opens_late_takes_the_match_that_is_on(path, monkeypatch):
    monkeypatch.setattr("edge.journal.writer._RETRY_S", 0)
    path.parent.write_text("a file where the folder should be")
    journal = waiting_journal(path.parent)
    write(journal, MatchRecord(started=Match(t=0, state="started"), teams=("A", "B")), *seconds([1]))
    path.parent.unlink()
    write(journal, *seconds([2]))
    journal.release()
    assert (list_matches(path)[0].teams, times(path), journal.stats()["events_not_journalled"]) == (
        ("A", "B"),
        [2],
        1,
    )

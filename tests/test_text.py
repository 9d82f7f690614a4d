import csv
import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge.errors import InputError
from edge.text import (
    DELIMITERS,
    as_text,
    did_you_mean,
    find_table,
    parse_seconds,
    parse_when,
    read_blocks,
    split_lines,
    split_rows,
)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("utf-8-sig", "Zoë Back"),
        ("utf-16", "Zoë Back"),
        ("utf-16-le", "Tall Centre"),
        ("cp1252", "Zoë Back"),
        ("cp1252", "Iñaki Peña, Sean O’Neill"),
        ("cp1251", "Иван Петров, Сергей Смирнов, Алексей Кузнецов"),
        ("gbk", "王大雷, 张琳芃, 武磊, 吴曦, 蒋光太, 韦世豪"),
    ],
)
def test_text_is_read_as_it_was_saved(encoding, names):
    text = f"number;name\r\n7;{names}\r\n"
    assert as_text(text.encode(encoding), "a.csv") == text


def test_a_stray_byte_spoils_only_itself():
    assert as_text("Zoë Größ".encode() + b"\xff", "a.csv") == "Zoë Größ\ufffd"


def test_a_picture_is_not_text():
    with pytest.raises(InputError, match="not a text file"):
        as_text(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "a.csv")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_a_long_file_may_show_its_encoding_late(tmp_path, encoding):
    text = "what a goal\n" * 20_000 + "Jürgen trifft, schönes Tor für München\n"
    (path := tmp_path / "long.gz").write_bytes(gzip.compress(text.encode(encoding)))
    assert "".join(read_blocks(path, "log", 1)) == text


def test_the_limit_is_on_the_unpacked_size(tmp_path):
    (path := tmp_path / "long.gz").write_bytes(gzip.compress(b"a" * (2**20 + 1)))
    with pytest.raises(InputError, match="over 1 MB"):
        list(read_blocks(path, "log", 1))


@given(st.lists(st.text("ab ", min_size=1)), st.sampled_from(["\n", "\r\n", "\r"]), st.integers(1, 5))
def test_lines_do_not_depend_on_where_blocks_end(lines, end, size):
    text = "".join(line + end for line in lines)
    assert list(split_lines(text[at : at + size] for at in range(0, len(text), size))) == lines


@given(
    st.lists(st.lists(st.text('ab",;|\t\n', max_size=6), min_size=2, max_size=3)), st.sampled_from(DELIMITERS)
)
def test_rows_are_read_as_the_csv_module_writes_them(rows, delimiter):
    csv.writer(file := io.StringIO(), delimiter=delimiter).writerows(rows)
    assert [row for _, row in split_rows(split_lines([file.getvalue()]), delimiter)] == rows


def test_an_open_quote_swallows_no_rows():
    rows = list(split_rows(['1,"oh', "2,goal", '3,wow"', '4,"two', 'lines, really"', "5,end"], ","))
    assert [(line, row[1]) for line, row in rows] == [
        (1, "oh"), (2, "goal"), (3, 'wow"'), (4, "two\nlines, really"), (6, "end"),
    ]  # fmt: skip


def test_a_table_is_found_under_its_title():
    table = find_table(
        ["Start", "", "Start (s);End", "1,5;2", ";", "Start (s);End", "3;4"], ["start", "starts"]
    )
    assert (table.column(["end"]), list(table.rows)) == (1, [(4, ["1,5", "2"]), (7, ["3", "4"])])


@pytest.mark.parametrize("text", ["90", " 90,0", "1:30", "0:01:30.0", "90 s", "1.5m", "1min30s", "9e1"])
def test_lengths_of_time(text):
    assert (parse_seconds(text), parse_seconds("-" + text)) == (90, -90)


@pytest.mark.parametrize("text", ["", "soon", "nan", "1e999", "1:2:3:4", "--1", "1:-5", "1_0"])
def test_what_is_not_a_time(text):
    with pytest.raises(ValueError, match="not a time like"):
        parse_seconds(text)


@pytest.mark.parametrize(
    "text", ["2027-05-29T18:00Z", "2027-05-29 18:00:00 UTC", "2027-05-29T20:00:00.0000000 +0200"]
)
def test_moments(text):
    assert parse_when(text).timestamp() == 1811613600


@pytest.mark.parametrize(
    ("word", "meant"),
    [
        ("rde", "red"),
        ("perisic", "Ivan Perišic"),
        ("guide.chanel", "guide.channel"),
        ("channel", "guide.channel"),
    ],
)
def test_a_near_miss_gets_a_suggestion(word, meant):
    assert did_you_mean(word, ["red", "Ivan Perišic", "guide.channel"]) == f" Did you mean '{meant}'?"


@pytest.mark.parametrize("word", ["Kane", "Rot", ""])
def test_nothing_is_suggested_when_nothing_is_close(word):
    assert did_you_mean(word, ["brown", "red", "Ivan Perišić"]) == did_you_mean(word, []) == ""

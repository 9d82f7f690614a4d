import gzip
import json
import queue
import socket
import tracemalloc
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge.config import ChatSettings
from edge.errors import InputError
from edge.media import Chat
from edge.sources.chat_log import read_chat
from edge.sources.clock import RunClock
from edge.sources.twitch import TwitchChat
from edge.text import parse_when

SAID = [(0, "hello"), (65, "what a goal")]
TRIMMED = [{"content_offset_seconds": 3600 + t, "message": {"body": text}} for t, text in SAID]


def youtube(text):
    runs = [{"text": text[:3]}, {"emoji": {"emojiId": text[3:]}}]
    item = {"liveChatTextMessageRenderer": {"message": {"runs": runs}}}
    return {"actions": [{"addChatItemAction": {"item": item}}, {"removeChatItemAction": {}}]}


FORMS = {
    "corpus": "seconds,user,text\n0,a,hello\n65,b,what a goal\n",
    "spreadsheet": "\ufeffMatch chat\r\n\r\nTime;Message\r\n0:00;hello\r\n\r\n1:05,0;what a goal\r\n",
    "downloader": json.dumps([{"time_in_seconds": t, "message": text} for t, text in SAID]),
    "twitch": json.dumps(
        {"comments": [{"content_offset_seconds": t, "message": {"body": b}} for t, b in SAID]}
    ),
    "irc": "".join(
        f"@id=1;tmi-sent-ts={1_600_000_000_000 + t * 1000} :a!a@a PRIVMSG #c :{b}\r\n" for t, b in SAID
    ),
    "client": "[23:59:30] <a> hello\n[00:00:35] <b> what a goal\n",
    "downloader, lines": "".join(json.dumps({"time_in_seconds": t, "message": b}) + "\n" for t, b in SAID),
    "downloader, live": json.dumps(
        [{"timestamp": (1_600_000_000 + t) * 10**6, "message": b} for t, b in SAID]
    ),
    "downloader, text": "0:00 | (Moderator, Member) a: hello\n1:05 | b: what a goal\n",
    "downloader, table": "author.name,message,time_in_seconds,time_text,timestamp\n"
    "a,hello,0,0:00,1600000000000000\nb,what a goal,65,1:05,1600000065000000\n",
    "twitch, trimmed": json.dumps(
        {"video": {"start": 3600, "end": 3700}, "comments": TRIMMED, "embeddedData": {}}
    ),
    "twitch, keys sorted": json.dumps({"comments": TRIMMED, "video": {"start": 3600.0}}, indent=1),
    "twitch, text": "[2027-03-01 19:45:01.000 UTC] a: hello\n[2027-03-01 19:46:06.000 UTC] b: what a goal\n",
    "yt-dlp": "".join(
        json.dumps({"replayChatItemAction": youtube(b) | {"videoOffsetTimeMsec": f"{t}000"}}) + "\n"
        for t, b in SAID
    ),
    "yt-dlp, live": "".join(
        json.dumps({"replayChatItemAction": youtube(b), "videoOffsetTimeMsec": f"{t}000", "isLive": True})
        + "\n"
        for t, b in SAID
    ),
    "times of day": "Time,Message\n19:45:01,hello\n19:46:06,what a goal\n",
    "newest first": "Date;Time;Text\n02/03/2027;12:00:35 AM;what a goal\n01/03/2027;11:59:30 PM;hello\n",
    "dates": "created_at,text\n2027-03-01T19:45:01Z,hello\n2027-03-01T20:46:06+01:00,what a goal\n",
    "milliseconds": "Time (ms),text\n0,hello\n65000,what a goal\n",
    "open quote": 'seconds,text\n0,"hello\n65,what a goal\n',
    "phone": "[01/03/2027, 19:45:01] Ann Ash: hello\n[01/03/2027, 19:46:06] Bea: what a goal\n",
}


def chat(tmp_path, text, *options):
    (path := tmp_path / "chat").write_bytes(text if isinstance(text, bytes) else text.encode())
    return [(message.t, message.text) for message in read_chat(str(path), *options)]


@pytest.mark.parametrize("pack", [str.encode, lambda text: gzip.compress(text.encode("utf-16"))])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_messages(tmp_path, form, pack):
    assert chat(tmp_path, pack(FORMS[form].lstrip("\ufeff")), 2) == [(t + 2, text) for t, text in SAID]


def test_a_log_of_elapsed_times_keeps_its_quiet_start(tmp_path, caplog):
    assert chat(tmp_path, "[0:01:18] a: time, gentlemen\n[1:00:00] b: bye") == [
        (78, "time, gentlemen"),
        (3600, "bye"),
    ]
    assert chat(tmp_path, "seconds,text,user\n3,well, well,a\n") == [(3, "well, well")]
    assert caplog.text == ""


@pytest.mark.parametrize("text", ["t,text\n,a\n1,b\n", '{"text": "a"} {"t": 1, "text": "b"}'])
def test_messages_with_no_time_are_counted(tmp_path, caplog, text):
    assert chat(tmp_path, text) == [(1, "b")]
    assert "1 of the messages" in caplog.text


@pytest.mark.parametrize("form", ["times of day", "twitch, text"])
def test_the_recordings_date_lines_up_times_of_day(tmp_path, caplog, form):
    at = parse_when("2027-03-01T19:44:51Z")
    assert (chat(tmp_path, FORMS[form], 0, at), caplog.text) == ([(t + 10, text) for t, text in SAID], "")
    assert chat(tmp_path, FORMS[form]) == SAID
    assert "first message is taken as the start" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seconds,text\n1,a\nsoon,b\n", "row 3: 'soon' is not a time"),
        ("time,text\n19:45:01,a\n20,b\n", "row 3: '20' is another kind of time"),
        ("timestamp,text\n1.6E+12,a\n", "rounded by a spreadsheet"),
        ("19:45 <a> hello\n", "line 1: '19:45' has no seconds"),
        ("a: hello\nb: what a goal\n", "no times were found"),
        (FORMS["twitch"][:-30], "damaged or cut short"),
        ('[{"a":' + "[" * 100_000, "damaged or cut short"),
        ("[]", "no timed messages"),
        ('seconds,text\n"1,250",a\n', "thousands or decimals"),
    ],
    ids=range(9),
)
def test_what_cannot_be_read_names_its_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        chat(tmp_path, text)


@pytest.mark.parametrize("form", ["csv", "json"])
def test_memory_does_not_grow_with_the_log(tmp_path, form):
    said = [(8000 - t, f"{t} " + "goal " * 200 + "!") for t in range(8000)]
    texts = {
        "csv": "seconds,text\n" + "".join(f"{t},{text}\n" for t, text in said),
        "json": json.dumps(
            {"comments": [{"content_offset_seconds": t, "message": {"body": b}} for t, b in said]}
        ),
    }
    (path := tmp_path / "chat").write_text(texts[form])
    expected = [Chat(*pair) for pair in reversed(said)]
    tracemalloc.start()
    assert all(one == other for one, other in zip(read_chat(str(path)), expected, strict=True))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2e6


@given(st.sampled_from(sorted(FORMS.values())), st.integers(0, 120), st.binary(max_size=6))
def test_a_spoilt_log_is_read_in_order_or_refused(tmp_path_factory, text, at, junk):
    (path := tmp_path_factory.getbasetemp() / "spoilt").write_bytes(
        text.encode()[:at] + junk + text.encode()[at + 3 :]
    )
    with suppress(InputError):
        times = [message.t for message in read_chat(str(path))]
        assert times == sorted(times)


def test_twitch_chat_is_joined_heard_and_joined_again():
    posted = queue.Queue()
    with socket.create_server(("127.0.0.1", 0)) as server:
        settings = ChatSettings("twitch:Club", 0, f"irc://127.0.0.1:{server.getsockname()[1]}")
        (feed := TwitchChat(settings, RunClock(), posted.put)).start()
        server.settimeout(30)
        for text in ("first", "второй"):
            with server.accept()[0] as client, client.makefile() as lines:
                client.sendall(b":tmi 001 justinfan :Welcome\r\n")
                assert next(line for line in lines if line.startswith("JOIN")).split() == ["JOIN", "#club"]
                client.sendall(f":a!a@a PRIVMSG #club :{text}\r\n".encode())
                heard = (
                    item for item in iter(lambda: posted.get(timeout=30), None) if isinstance(item, Chat)
                )
                assert next(heard).text == text
        feed.close()

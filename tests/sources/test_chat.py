import gzip
import json
import queue
import socket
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

SAID = [(0, "hello"), (65, "what a goal")]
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
}


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_messages(tmp_path, form, pack):
    (path := tmp_path / "chat").write_bytes(pack(FORMS[form].encode()))
    assert read_chat(str(path), 2) == [Chat(t + 2, text) for t, text in SAID]


def test_a_bad_time_names_its_row(tmp_path):
    (path := tmp_path / "chat.csv").write_text("seconds,text\n1,a\nsoon,b\n")
    with pytest.raises(InputError, match="row 3"):
        read_chat(str(path))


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

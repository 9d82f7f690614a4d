import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge import analyze
from edge.errors import InputError
from edge.urls import redact, shown, split_url
from tests.footage import refusal, touchline
from tools.peers import free_port

AWKWARD = st.text(" @:/%.#?&='\"1a", max_size=4)


@given(AWKWARD, AWKWARD)
def test_no_part_of_a_password_or_stream_key_is_shown(before, after):
    url = f"rtmp://user:s3{before}cr{after}et@127.0.0.1:1935/live/k3y?token=t0k"
    assert shown(url) == "rtmp://127.0.0.1:1935/live/"
    assert redact(f"cannot open '{url}' now") == "cannot open 'rtmp://127.0.0.1:1935/live/' now"


@pytest.mark.parametrize(
    ("name", "safe"),
    [
        ("http://127.0.0.1/live.ts?password=two words@x", "http://127.0.0.1/live.ts"),
        ("rtsp://127.0.0.1/user=a&password=two words&n=1", "rtsp://127.0.0.1/user=a&password="),
        ("rtmp://127.0.0.1/live/two words", "rtmp://127.0.0.1/live/"),
        ("rtsp://user:half", "rtsp://"),
        ("rtsp://user:pass@[::1]:554/cam", "rtsp://[::1]:554/cam"),
        ("my match @ home?.mp4", "my match @ home?.mp4"),
    ],
)
def test_what_is_shown_of_a_name(name, safe):
    assert shown(name) == safe


def test_an_example_in_a_message_is_left_whole():
    with pytest.raises(InputError) as refused:
        split_url("rtsp://")
    assert redact(str(refused.value)).endswith("scheme://[USER:PASSWORD@]HOST[:PORT]")


def test_a_password_with_a_space_is_never_printed(clip):
    url = f"rtmp://user:two s3cret@127.0.0.1:{free_port()}/live/s3cret key"
    for arguments in ([url], [clip, "--out-video", url, "--quiet"]):
        assert "s3cret" not in refusal(touchline("analyze", *arguments))
    with pytest.raises(InputError, match="touchline run") as refused:
        list(analyze(url))
    assert "s3cret" not in str(refused.value)

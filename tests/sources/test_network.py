"""HLS and TLS, from servers on loopback."""

import re
import ssl
import subprocess
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge.events import Status
from edge.media import Frame, Samples
from edge.sources.feed import Ended
from edge.sources.hls import with_best_variant
from tests.footage import TINY, ffmpeg, need, read_live, sending
from tools.peers import Server, free_port

SOURCE = "testsrc2=s=640x360:d=2[out0];sine=d=2[out1]"
HEIGHTS = (90, 360, 180)


@contextmanager
def serving(folder, tls=None, on_request=lambda path: None):
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            on_request(self.path)
            if self.path.startswith("/moved/"):
                self.send_response(302)
                self.send_header("Location", "/master.m3u8")
                self.end_headers()
            elif span := re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers.get("Range", "")):
                self.send_response(206)
                self.end_headers()
                self.wfile.write((folder / self.path[1:]).read_bytes()[int(span[1]) : int(span[2]) + 1])
            else:
                super().do_GET()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        if tls:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(*tls)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}", asked
        finally:
            server.shutdown()


@pytest.fixture(scope="module")
def ladder(tmp_path_factory):
    """Three variants, and again as `apart.m3u8` with the sound in a playlist of its own."""
    folder, master, apart = tmp_path_factory.mktemp("ladder"), ["#EXTM3U"], ["#EXTM3U"]
    segments = "-g 10 -hls_time 0.4 -hls_list_size 0"
    ffmpeg(SOURCE, f"-vn {segments}", folder / "sound.m3u8", "-f lavfi")
    apart.append('#EXT-X-MEDIA:TYPE=AUDIO,GROUP-ID="a",NAME="main",DEFAULT=YES,URI="sound.m3u8"')
    for height in HEIGHTS:
        size = f"{height * 16 // 9}x{height}"
        ffmpeg(
            SOURCE, f"{TINY} -preset ultrafast -s {size} {segments}", folder / f"{height}p.m3u8", "-f lavfi"
        )
        variant = f"#EXT-X-STREAM-INF:BANDWIDTH={height * 1000},RESOLUTION={size}"
        master += [variant, f"{height}p.m3u8"]
        apart += [f'{variant},AUDIO="a"', f"{height}p.m3u8"]
    (folder / "master.m3u8").write_text("\r\n".join([*master, ""]))
    (folder / "apart.m3u8").write_text("\n".join([*apart, ""]))
    return folder


def of(kind, items):
    return [item for item in items if isinstance(item, kind)]


@pytest.mark.parametrize(("most_px", "height"), [(1080, 360), (200, 180)])
def test_the_best_variant_is_fetched_alone_and_played_once(ladder, most_px, height):
    with serving(ladder) as (url, asked):
        items = read_live(f"{url}/master.m3u8", height_px=most_px)
    assert ({frame.picture.height for frame in of(Frame, items)}, type(items[-1])) == ({height}, Ended)
    assert of(Frame, items)[-1].index == 49
    assert all(path.startswith((f"/{height}p", "/master")) for path in asked)


@pytest.mark.parametrize("master", ["apart.m3u8", "moved/master.m3u8"])
def test_a_variant_is_found_behind_a_redirect_or_with_its_sound_apart(ladder, master):
    with serving(ladder) as (url, asked):
        items = read_live(f"{url}/{master}", height_px=200)
    assert ({frame.picture.height for frame in of(Frame, items)}, bool(of(Samples, items))) == ({180}, True)
    assert not [path for path in asked if path.startswith(("/90p", "/360p"))]


def test_variants_that_state_no_size_are_chosen_by_their_pictures(ladder):
    (ladder / "bare.m3u8").write_text(re.sub(",RESOLUTION=.*", "", (ladder / "master.m3u8").read_text()))
    with serving(ladder) as (url, asked):
        items = read_live(f"{url}/bare.m3u8", height_px=200)
    assert {frame.picture.height for frame in of(Frame, items)} == {180}
    assert [path for path in asked if path.endswith("p4.ts")] == ["/180p4.ts"]


@pytest.mark.parametrize(
    "packing", ["-hls_segment_type fmp4", "-hls_flags single_file", "-hls_key_info_file {folder}/key.txt"]
)
def test_any_packing_of_segments_is_read(tmp_path, self_signed, packing):
    (tmp_path / "key").write_bytes(bytes(range(16)))
    (tmp_path / "key.txt").write_text(f"key\n{tmp_path}/key\n")
    options = f"{TINY} -t 1.2 -s 160x90 -g 10 -hls_time 0.4 {packing.format(folder=tmp_path)}"
    ffmpeg(SOURCE, options, tmp_path / "all.m3u8", "-f lavfi")
    with serving(tmp_path, self_signed) as (url, _):
        items = read_live(f"{url}/all.m3u8", ca_file=str(self_signed[0]))
    assert [frame.index for frame in of(Frame, items)] == list(range(30))


def test_a_playlist_goes_on_past_a_missing_segment_and_reads_no_files(ladder):
    whole = (ladder / "90p.m3u8").read_text()
    holed = whole.replace("90p2.ts", "gone.ts").replace("90p3.ts", (ladder / "90p3.ts").as_uri())
    (ladder / "holed.m3u8").write_text(holed)
    with serving(ladder) as (url, _):
        assert len(of(Frame, read_live(f"{url}/holed.m3u8"))) == 30


@given(st.lists(st.integers(100, 3000), min_size=1, max_size=6, unique=True), st.integers(120, 2160))
def test_one_variant_is_left_with_its_own_sound(heights, most_px):
    lines = ["#EXTM3U", *(f'#EXT-X-MEDIA:TYPE=AUDIO,GROUP-ID="g{h}",URI="s{h}.m3u8"' for h in heights)]
    for h in heights:
        lines += [f'#EXT-X-STREAM-INF:AUDIO="g{h}",BANDWIDTH=9,RESOLUTION=4x{h}', f"v{h}.m3u8"]
    best = max((h for h in heights if h <= most_px), default=min(heights))
    left = re.findall(r"(\w+)\.m3u8", with_best_variant("\n".join(lines), most_px))
    assert left == [f"s{best}", f"v{best}"]


def test_a_broadcast_that_finishes_is_not_played_again(ladder, monkeypatch):
    monkeypatch.setattr("edge.sources.picture_feed._FINISHED_RETRY_S", 0)
    finished = (ladder / "90p.m3u8").read_text()
    (playlist := ladder / "event.m3u8").write_text(finished.replace("#EXT-X-ENDLIST", ""))

    def finish(path):
        if path == "/90p4.ts":
            playlist.write_text(finished)

    with serving(ladder, on_request=finish) as (url, asked):
        items = read_live(f"{url}/event.m3u8", until=lambda _: asked.count("/90p0.ts") > 1)
    assert (len(of(Frame, items)), [status.state for status in of(Status, items)]) == (30, ["up", "down"])


@pytest.fixture(scope="module")
def self_signed(tmp_path_factory):
    need("openssl")
    folder = tmp_path_factory.mktemp("tls")
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=camera -addext subjectAltName=IP:127.0.0.1"
    files = folder / "camera.pem", folder / "camera.key"
    subprocess.run([*command.split(), "-out", files[0], "-keyout", files[1]], check=True, capture_output=True)
    return files


@pytest.mark.parametrize("name", ["90p0.ts", "master.m3u8"])
def test_a_self_signed_certificate_is_named_and_can_be_trusted(ladder, self_signed, name):
    with serving(ladder, self_signed) as (url, _):
        (refusal,) = read_live(f"{url}/{name}")
        assert ("self-signed" in refusal.reason, "source.ca_file" in refusal.reason) == (True, True)
        assert len(of(Frame, read_live(f"{url}/{name}", ca_file=str(self_signed[0])))) >= 10


def test_an_rtsps_camera_is_trusted_only_by_its_certificate(tmp_path, long_look, self_signed):
    need("mediamtx")
    plain, secure = free_port(), free_port()
    others = "".join(f"{protocol}: no\n" for protocol in ("rtmp", "hls", "webrtc", "srt"))
    (config := tmp_path / "server.yml").write_text(
        f"rtspEncryption: optional\nrtspAddress: 127.0.0.1:{plain}\nrtspsAddress: 127.0.0.1:{secure}\n"
        f"rtspServerCert: {self_signed[0]}\nrtspServerKey: {self_signed[1]}\nrtspTransports: [tcp]\n"
        f"{others}paths:\n  all_others:\n"
    )
    url, publish = f"rtsps://127.0.0.1:{secure}/cam", f"rtsp://127.0.0.1:{plain}/cam"
    with (
        Server(["mediamtx", str(config)], plain, tmp_path),
        sending(long_look, "-f", "rtsp", "-rtsp_transport", "tcp", publish),
    ):
        trusting = {"ca_file": str(self_signed[0])}
        assert of(Frame, read_live(url, until=lambda items: of(Frame, items), **trusting))
        assert "source.ca_file" in read_live(url, until=bool)[0].reason

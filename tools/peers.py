"""Real servers and a real `touchline run`, all on loopback, for the tests and the benchmarks."""

import getpass
import json
import queue
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar
from urllib.request import urlopen

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion

Found = TypeVar("Found")
TOUCHLINE = [sys.executable, "-m", "edge"]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def until(look: Callable[[], Found | None], timeout_s: float = 60) -> Found:
    """The first true answer. The timeout only guards against a hang."""
    deadline_s = time.monotonic() + timeout_s
    while not (found := look()):
        if time.monotonic() > deadline_s:
            raise TimeoutError("the awaited thing never happened")
        time.sleep(0.02)
    return found


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return not probe.connect_ex(("127.0.0.1", port))


class Server:
    """A program that listens on `port`, and can be stopped and started again."""

    def __init__(self, command: list[str], port: int, folder: Path) -> None:
        self._command, self.port, self._folder = command, port, folder
        self.start()

    def start(self) -> None:
        with (self._folder / f"{self.port}.log").open("a") as log:
            self.process = subprocess.Popen(self._command, stdout=log, stderr=log, cwd=self._folder)
        until(lambda: is_listening(self.port))

    def stop(self) -> None:
        self.process.send_signal(signal.SIGCONT)
        self.process.terminate()
        self.process.wait()

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()


def mosquitto(folder: Path, *lines: str) -> Server:
    config = folder / f"mosquitto-{(port := free_port())}.conf"
    usual = [f"user {getpass.getuser()}", "max_queued_messages 0", f"listener {port} 127.0.0.1"]
    config.write_text("\n".join([*usual, *(lines or ["allow_anonymous true"]), ""]))
    return Server(["mosquitto", "-c", str(config)], port, folder)


def mediamtx(folder: Path) -> Server:
    config = folder / f"mediamtx-{(port := free_port())}.yml"
    others = "".join(f"{protocol}: no\n" for protocol in ("rtmp", "hls", "webrtc", "srt"))
    config.write_text(
        f"rtspAddress: 127.0.0.1:{port}\nrtspTransports: [tcp]\n{others}paths:\n  all_others:\n"
    )
    return Server(["mediamtx", str(config)], port, folder)


class Subscriber:
    """Hears every topic. Given a name, the broker keeps its messages while it is away."""

    def __init__(self, port: int, name: str = "") -> None:
        self.messages: list[MQTTMessage] = []
        subscribed: queue.Queue[object] = queue.Queue()
        self.client = Client(CallbackAPIVersion.VERSION2, name, clean_session=not name)
        self.client.on_connect = lambda client, *_: client.subscribe("#", 1)
        self.client.on_subscribe = lambda *_: subscribed.put(True)
        self.client.on_message = lambda client, data, message: self.messages.append(message)
        self.client.reconnect_delay_set(1, 1)
        self.client.connect("127.0.0.1", port)
        self.client.loop_start()
        subscribed.get(timeout=30)

    def on(self, part_of_topic: str) -> list[bytes]:
        return [bytes(message.payload) for message in list(self.messages) if part_of_topic in message.topic]

    def events(self, part_of_topic: str) -> list[dict[str, Any]]:
        return [json.loads(payload) for payload in self.on(part_of_topic)]

    def __enter__(self) -> "Subscriber":
        return self

    def __exit__(self, *_: object) -> None:
        self.client.disconnect()
        self.client.loop_stop()


class Box:
    """`touchline run`, with its events and its log."""

    def __init__(self, folder: Path, *arguments: object, env: Mapping[str, str] | None = None) -> None:
        self.port = free_port()
        self.url, self._log = f"http://127.0.0.1:{self.port}", folder / f"box-{self.port}.log"
        usual = ["run", "--device", "box", "--data", folder / "data", "--web", f"127.0.0.1:{self.port}"]
        with self._log.open("w") as log:
            command = [*TOUCHLINE, *map(str, (*usual, *arguments))]
            self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, env=env)
        self.events: list[dict[str, Any]] = []
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self) -> None:
        assert self.process.stdout
        with self.process.stdout as lines:
            for line in lines:
                self.events.append(json.loads(line))

    @property
    def log(self) -> str:
        return self._log.read_text()

    def all(self, kind: str, /, **fields: object) -> list[dict[str, Any]]:
        return [
            event for event in list(self.events) if event["type"] == kind and fields.items() <= event.items()
        ]

    def wait_for(self, kind: str, /, nth: int = 1, **fields: object) -> dict[str, Any]:
        until(lambda: len(self.all(kind, **fields)) >= nth or not self._reader.is_alive())
        if len(found := self.all(kind, **fields)) < nth:
            raise RuntimeError(f"the run ended with no such {kind} event: {self.log}")
        return found[nth - 1]

    def ask(self, path: str, body: bytes | None = None) -> Any:
        with urlopen(self.url + path, body, timeout=60) as reply:
            return json.load(reply)

    def command(self, action: str, **fields: object) -> None:
        self.ask("/api/command", json.dumps({"action": action, **fields}).encode())

    def end(self, by: int | None = None) -> int:
        if by:
            self.process.send_signal(by)
        status = self.process.wait(120)
        self._reader.join()
        return status

    def __enter__(self) -> "Box":
        return self

    def __exit__(self, *_: object) -> None:
        self.end(signal.SIGKILL)

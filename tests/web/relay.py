"""A relay on loopback that can hold back the bytes without closing a connection, as fading Wi-Fi does."""

import socket
import threading
from contextlib import suppress


class Relay:
    def __init__(self, port):
        self._port = port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        self._flowing = threading.Event()
        self._flowing.set()
        self._sockets = []
        self.held = bytearray()
        """What has arrived during a stall."""
        threading.Thread(target=self._accept, daemon=True).start()

    def stall(self):
        self._flowing.clear()

    def resume(self):
        self._flowing.set()

    def resume_for_new_connections(self):
        """The old ones stay silent for good, as after a power cut or a change of network."""
        self._flowing = threading.Event()
        self._flowing.set()

    def _accept(self):
        with suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                try:
                    far = socket.create_connection(("127.0.0.1", self._port))
                except ConnectionError:
                    near.close()
                    continue
                self._sockets += near, far
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=self._carry, args=(*ends, self._flowing), daemon=True).start()

    def _carry(self, source, target, flowing):
        with suppress(OSError):
            while data := source.recv(65536):
                if not flowing.is_set():
                    self.held += data
                flowing.wait()
                target.sendall(data)
        flowing.wait()
        with suppress(OSError):
            target.shutdown(socket.SHUT_WR)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for one in (self._listener, *self._sockets):
            with one, suppress(OSError):
                one.shutdown(socket.SHUT_RDWR)

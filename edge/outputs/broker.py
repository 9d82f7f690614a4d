"""Connects to an MQTT broker with the user's credentials and TLS settings."""

import hashlib
import os
import socket
import ssl
from pathlib import Path

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from edge.config import MqttSettings
from edge.errors import InputError
from edge.files import read_limited
from edge.host import hardware_address
from edge.text import as_text
from edge.urls import split_url

_PORTS = {"mqtt": 1883, "mqtts": 8883}
_KEEPALIVE_S, _TIMEOUT_S = 15, 3


def client_id(device: str) -> str:
    """The same at each connection, so that the broker drops the old session, and its will, at once.

    It is within the 23 letters and digits that every broker must take. Boxes cloned from one card may
    share a name, but not a network address.
    """
    return "touchline" + hashlib.sha256(f"{device} {hardware_address()}".encode()).hexdigest()[:14]


class Broker:
    def __init__(self, settings: MqttSettings) -> None:
        address = split_url(settings.url if "://" in settings.url else f"mqtt://{settings.url}")
        if address.scheme not in _PORTS or not address.host:
            raise InputError("the broker's address needs the form mqtt://HOST:PORT, or mqtts:// for TLS")
        self.host, self.port = address.host, address.port or _PORTS[address.scheme]
        self._user = address.user or os.environ.get("TOUCHLINE_MQTT_USER")
        self._password = address.password or os.environ.get("TOUCHLINE_MQTT_PASSWORD")
        if settings.password_file:
            saved = read_limited(Path(settings.password_file), "password file", 1)
            self._password = as_text(saved, settings.password_file).rstrip("\r\n")
        if self._password and not self._user:
            raise InputError(
                "the MQTT password needs a user. Write mqtt://USER@HOST or set TOUCHLINE_MQTT_USER"
            )
        if settings.ca_file and address.scheme == "mqtt":
            raise InputError("mqtt.ca_file is set, but mqtt:// is not encrypted. Use mqtts://")
        self._tls = None
        try:
            if address.scheme == "mqtts":
                self._tls = ssl.create_default_context(cafile=settings.ca_file or None)
        except OSError as error:
            raise InputError(f"cannot use {settings.ca_file}: {error.strerror}. Give a PEM file") from None

    def client(self, name: str = "") -> Client:
        """One for each connection, so that paho never resends an old event as a live one."""
        client = Client(CallbackAPIVersion.VERSION2, name, reconnect_on_failure=False)
        client.connect_timeout = _TIMEOUT_S
        client.max_inflight_messages = 0
        if self._user:
            client.username_pw_set(self._user, self._password)
        if self._tls:
            client.tls_set_context(self._tls)
        return client

    def connect(self, client: Client) -> None:
        client.connect(self.host, self.port, _KEEPALIVE_S)
        if isinstance(channel := client.socket(), socket.socket):
            channel.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

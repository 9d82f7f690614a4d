"""Hands messages to the web's clients without ever waiting for one. It lives on the web's thread."""

import asyncio
from collections.abc import Collection, Iterator
from contextlib import contextmanager

import msgspec

MOST_VIEWERS = 1000
# Beyond the viewers, so that a full house cannot lock the operator out.
MOST_CLIENTS = MOST_VIEWERS + 20
_MOST_BEHIND = 500


class Client:
    """Of the messages with one key, only the newest waits."""

    def __init__(self, topics: Collection[str]) -> None:
        self.topics = topics
        self._waiting: dict[str, tuple[str, str]] = {}
        self._has_news = asyncio.Event()
        self.is_far_behind = False

    def put(self, key: str, topic: str, body: str) -> None:
        if len(self._waiting) < _MOST_BEHIND:
            self._waiting[key] = topic, body
        else:
            self.is_far_behind = True
        self._has_news.set()

    async def take(self) -> list[tuple[str, str]]:
        """Waits for messages, each a topic and its JSON."""
        await self._has_news.wait()
        self._has_news.clear()
        messages, self._waiting = list(self._waiting.values()), {}
        return messages


class Hub:
    def __init__(self) -> None:
        self._clients: set[Client] = set()
        self._retained: dict[str, str] = {}

    @property
    def client_count(self) -> int:
        return len(self._clients)

    def is_wanted(self, topic: str) -> bool:
        return any(topic in client.topics for client in self._clients)

    def send(self, topic: str, value: object, key: str = "") -> None:
        if clients := [client for client in self._clients if topic in client.topics]:
            body = msgspec.json.encode(value).decode()
            for client in clients:
                client.put(key or topic, topic, body)

    def retain(self, topic: str, value: object) -> None:
        """Sends `value` if it is news, and keeps it for later clients."""
        body = msgspec.json.encode(value).decode()
        if body != self._retained.get(topic):
            self._retained[topic] = body
            self.send(topic, msgspec.Raw(body))

    def forget(self, topic: str) -> None:
        self._retained.pop(topic, None)

    @contextmanager
    def listening(self, topics: Collection[str]) -> Iterator[Client]:
        client = Client(topics)
        for topic, body in self._retained.items():
            if topic in topics:
                client.put(topic, topic, body)
        self._clients.add(client)
        try:
            yield client
        finally:
            self._clients.discard(client)

"""The streams: server-sent events for programs, and one WebSocket for each page.

Browsers allow a site six plain connections, which open tabs would soon use up. WebSockets do not count.
"""

import asyncio
from collections.abc import Collection
from contextlib import suppress

from aiohttp import web

from edge.errors import InputError
from edge.web.access import Tokens
from edge.web.guard import refusal, role_of
from edge.web.hub import MOST_CLIENTS, MOST_VIEWERS, Client
from edge.web.publisher import OPERATOR_TOPICS, VIEWER_TOPICS, Publisher

_KEEP_ALIVE_S, _PING_S = 10, 20
_UNBUFFERED = {"X-Accel-Buffering": "no"}


def wants_stream(request: web.Request) -> bool:
    return "text/event-stream" in request.headers.get("Accept", "") or "live" in request.query


class Streams:
    def __init__(self, publisher: Publisher, tokens: Tokens | None) -> None:
        self._publisher, self._hub, self._tokens = publisher, publisher.hub, tokens

    def routes(self) -> list[web.RouteDef]:
        return [web.get("/api/socket", self._socket)]

    def _check_room(self, request: web.Request) -> None:
        is_operator = role_of(request, self._tokens) == "operator"
        if self._hub.client_count >= (MOST_CLIENTS if is_operator else MOST_VIEWERS):
            raise web.HTTPServiceUnavailable(text="too many clients are connected")

    async def server_sent(self, request: web.Request, topics: Collection[str]) -> web.StreamResponse:
        self._check_room(request)
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream", **_UNBUFFERED})
        with self._hub.listening(topics) as client:
            await response.prepare(request)
            await response.write(b"retry: 1000\n\n")
            while not client.is_far_behind:
                try:
                    messages = await asyncio.wait_for(client.take(), _KEEP_ALIVE_S)
                except asyncio.TimeoutError:
                    await response.write(b":\n\n")
                else:
                    await response.write("".join(f"data: {body}\n\n" for _, body in messages).encode())
        return response

    async def _socket(self, request: web.Request) -> web.StreamResponse:
        topics = {"beat", *request.query.get("topics", "state").split(",")}
        allowed = OPERATOR_TOPICS if role_of(request, self._tokens) == "operator" else VIEWER_TOPICS
        if not topics.issubset(allowed):
            raise InputError(f"the topics open to this link are {', '.join(allowed)}")
        if self._publisher.is_stalled:
            return refusal(503, "the analysis has stalled")
        self._check_room(request)
        socket = web.WebSocketResponse(heartbeat=_PING_S, compress=False, max_msg_size=1024)
        socket.headers.update(_UNBUFFERED)
        await socket.prepare(request)
        await socket.send_json([["beat", self._publisher.beat()]])
        with self._hub.listening(topics) as client:
            if "moments" in topics:
                self._publisher.want_moments()
            sender = asyncio.create_task(_send_all(client, socket))
            try:
                # Pages send nothing, but reading is how their leaving is noticed.
                async for _ in socket:
                    pass
            finally:
                sender.cancel()
        return socket


async def _send_all(client: Client, socket: web.WebSocketResponse) -> None:
    with suppress(ConnectionError):
        while not client.is_far_behind:
            pairs = (f'["{topic}",{body}]' for topic, body in await client.take())
            await socket.send_str(f"[{','.join(pairs)}]")
        await socket.close()

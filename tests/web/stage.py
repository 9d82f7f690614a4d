"""A real live run on an empty pitch, into which a test sends the players that it needs."""

import json
import threading
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from edge.config import load_settings
from edge.engine.live import Run
from edge.events import Player, PlayerLeft, Position, Transition
from edge.output import Output
from tools.peers import free_port, until

CLOSE = (0.35, 0.2, 0.3, 0.75)


def ask(url, body=None, method=None, **headers):
    data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
    try:
        reply = urlopen(Request(url, data, headers, method=method), timeout=60)
    except HTTPError as error:
        reply = error
    with reply:
        content = reply.read()
        is_json = "json" in reply.headers.get("Content-Type", "")
        return reply.status, json.loads(content) if is_json else content


class Stage(Output):
    def __init__(self, folder, video, changes, at=None):
        self.port, self.events = free_port(), []
        self.url = f"http://127.0.0.1:{self.port}"
        usual = {"source.video": video, "data": folder / "data", "web.address": f"127.0.0.1:{self.port}"}
        self._run = Run(load_settings(None, usual | changes), [self], at=at)
        self._thread = threading.Thread(target=self._run.play)
        self._thread.start()
        self.wait_for("status")

    def take(self, event):
        self.events.append(event)

    def stop(self):
        self._run.stopping.set()
        self._thread.join()

    @property
    def t(self):
        return self._run.state.t

    def all(self, kind):
        return [event for event in list(self.events) if event.type == kind]

    def wait_for(self, kind, nth=1):
        return until(lambda: self.all(kind)[nth - 1 :])[0]

    def send(self, event):
        self._run._input.post(event)
        until(lambda: event.id)
        return event

    def enter(self, name, number="7", team="Reds", body=CLOSE):
        fields = {"name": name, "number": number, "team": team, "colour": "#d01020"}
        return self.send(Player(t=self.t, box=body, body=body, confidence=1, frame=0, **fields))

    def move(self, player, body, t):
        self._run._input.post(Position(t=t, target=player.id, body=body, frame=0))

    def leave(self, player):
        self.send(PlayerLeft(t=self.t, target=player.id))

    def cut(self):
        self.send(Transition(t=self.t, kind="cut", frame=0, last_frame=0))

    def ask(self, path, body=None, method=None, **headers):
        return ask(self.url + path, body, method, **headers)

    def command(self, action, **fields):
        assert self.ask("/api/command", {"action": action, **fields}) == (200, {})

    def today(self):
        return [team["name"] for team in self.ask("/api/teams")[1]["today"]]

    def squad(self, team):
        return {one["number"]: one["name"] for one in self.ask(f"/api/teams/{team}")[1]["players"]}

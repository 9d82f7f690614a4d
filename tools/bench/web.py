"""What a crowd of viewers costs a live run on real football: `python -m tools.bench.web`."""

import asyncio
import time
from collections import Counter
from datetime import datetime
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

import aiohttp

from tools.bench.feeds import feed
from tools.peers import Box

_VIEWERS, _SECONDS, _REACT_EVERY_S = 200, 40, 1.0


class _Crowd:
    """Each viewer follows the state and the tags, and keeps reacting, from an address of its own."""

    def __init__(self, url: str) -> None:
        self._url = url
        self.received: Counter[str] = Counter()
        self.told_s: dict[str, dict[int, float]] = {}
        """For each player's id, when each viewer first heard of it."""

    async def viewer(self, number: int) -> None:
        connector = aiohttp.TCPConnector(local_addr=(f"127.0.1.{number + 1}", 0))
        await asyncio.sleep(number / _VIEWERS * _REACT_EVERY_S)
        async with aiohttp.ClientSession(self._url, connector=connector) as phone:
            await asyncio.gather(self._follow(phone, number), self._react(phone))

    async def _follow(self, phone: aiohttp.ClientSession, number: int) -> None:
        async with phone.ws_connect("/api/socket?topics=state,positions") as socket:
            async for message in socket:
                for topic, value in message.json():
                    self.received[topic] += 1
                    for card in value["players"] if topic == "state" else ():
                        self.told_s.setdefault(card["id"], {}).setdefault(number, time.time())
        raise RuntimeError("a viewer was cut off")

    async def _react(self, phone: aiohttp.ClientSession) -> None:
        while True:
            async with phone.post("/api/react", json={"emoji": "👏"}, raise_for_status=True):
                await asyncio.sleep(_REACT_EVERY_S)


async def _stats_meanwhile(url: str, crowd: _Crowd, viewers: int) -> list[dict[str, Any]]:
    async with aiohttp.ClientSession(url) as operator:
        await (await operator.get("/healthz")).read()
        tasks, stats = [asyncio.create_task(crowd.viewer(number)) for number in range(viewers)], []
        for _ in range(_SECONDS):
            await asyncio.sleep(1)
            stats.append(await (await operator.get("/api/stats")).json())
    for task in tasks:
        if not task.cancel():
            task.result()
    return [one for one in stats if "fps" in one]


def measure(folder: Path, viewers: int) -> str:
    with Box(folder, feed("H.264 1080p25")) as box:
        box.wait_for("status")
        crowd = _Crowd(box.url)
        stats = asyncio.run(_stats_meanwhile(box.url, crowd, viewers))
    load = fmean(one["cpu_percent"] for one in stats)
    line = f"{viewers} viewers: {stats[-1]['frames_shed']} frames shed, {load:.0f}% of a core"
    if not viewers:
        return line
    delays_s = [
        max(told.values()) - datetime.fromisoformat(player["utc"].replace("Z", "+00:00")).timestamp()
        for player in box.all("player")
        if player["t"] > 3 and (told := crowd.told_s.get(player["id"]))
    ]
    return (
        f"{line}; {crowd.received['positions'] / viewers / _SECONDS:.1f} moves of the tags a second each; "
        f"{sum(event['count'] for event in box.all('reaction'))} reactions; "
        f"a player reached all within {1000 * max(delays_s):.0f} ms"
    )


if __name__ == "__main__":
    for count in (0, _VIEWERS):
        with TemporaryDirectory() as scratch:
            print(measure(Path(scratch), count), flush=True)

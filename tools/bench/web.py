"""What a crowd of viewers costs a live run whose tags never rest: `python -m tools.bench.web`."""

import asyncio
import subprocess
from collections import Counter
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

import aiohttp

from edge.demo.match import write_match
from tools.bench.feeds import CODINGS
from tools.peers import Box

_VIEWERS, _SECONDS, _REACT_EVERY_S = 200, 40, 1.0


class _Crowd:
    """Each viewer follows the state and the tags, and keeps reacting, from an address of its own."""

    def __init__(self, url: str) -> None:
        self._url = url
        self.received: Counter[str] = Counter()

    async def viewer(self, number: int) -> None:
        connector = aiohttp.TCPConnector(local_addr=(f"127.0.1.{number + 1}", 0))
        await asyncio.sleep(number / _VIEWERS * _REACT_EVERY_S)
        async with aiohttp.ClientSession(self._url, connector=connector) as phone:
            await asyncio.gather(self._follow(phone), self._react(phone))

    async def _follow(self, phone: aiohttp.ClientSession) -> None:
        async with phone.ws_connect("/api/socket?topics=state,positions") as socket:
            async for message in socket:
                self.received.update(topic for topic, _ in message.json())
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


def _feed(folder: Path) -> tuple[Path, Path]:
    """The demo's shot of two players, again and again as 1080p25, and its roster."""
    demo, roster, _ = write_match(folder)
    shot, looped = folder / "shot.mkv", folder / "looped.mkv"
    for arguments in (
        ["-ss", "4.2", "-t", "3.6", "-i", demo, "-s", "1920x1080", *CODINGS["h264"][1].split(), shot],
        ["-stream_loop", "20", "-i", shot, "-c", "copy", looped],
    ):
        subprocess.run(["ffmpeg", "-v", "error", "-nostdin", *map(str, arguments)], check=True)
    return looped, roster


def measure(folder: Path, video: Path, roster: Path, viewers: int) -> str:
    with Box(folder, video, "--roster", roster) as box:
        box.wait_for("status")
        crowd = _Crowd(box.url)
        stats = asyncio.run(_stats_meanwhile(box.url, crowd, viewers))
    load = fmean(one["cpu_percent"] for one in stats)
    line = f"{viewers} viewers: {stats[-1]['frames_shed']} frames shed, {load:.0f}% of a core"
    if not viewers:
        return line
    return (
        f"{line}; {crowd.received['positions'] / viewers / _SECONDS:.1f} moves of the tags a second each; "
        f"{sum(event['count'] for event in box.all('reaction'))} reactions"
    )


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        inputs = _feed(Path(scratch))
        for count in (0, _VIEWERS):
            print(measure(Path(scratch), *inputs, count), flush=True)

"""Run as a program: reads a source that keeps dropping, with clips on, and prints what each cycle leaves.

Automatic garbage collection is off, so that the result does not depend on when it runs.
"""

import gc
import json
import os
import sys
import threading
from pathlib import Path

from edge.config import load_settings
from edge.events import Highlight, Status
from edge.host import memory_mb
from edge.media import Frame
from edge.outputs.clips import ClipMaker
from edge.sources import feed
from edge.sources.clock import RunClock
from edge.sources.container import Wants
from edge.sources.picture_feed import PictureFeed


def main(source, folder, count):
    settings = load_settings(None, {"source.video": source, "clips.folder": folder})
    clips, frames, usage = ClipMaker(settings.clips), [], []

    def take(item):
        clips.keep(item)
        if isinstance(item, Frame):
            frames[1:] = [item]
        elif isinstance(item, Status) and item.state == "down":
            threads, descriptors = (len(os.listdir(f"/proc/self/{kind}")) for kind in ("task", "fd"))
            usage.append({"mb": memory_mb(), "threads": threads, "descriptors": descriptors})
            if len(usage) == count:
                done.set()

    done, feed._RETRY_S = threading.Event(), 0
    camera = PictureFeed(settings.source, Wants(packets=True, playback=True), RunClock(), take)
    gc.disable()
    camera.start()
    done.wait()
    camera.close(30)
    # These pictures and packets have outlived their sources.
    brightness = [float(frame.thumbnail[..., 0].mean()) for frame in frames]
    clip = Highlight(t=frames[-1].t - 1, end=frames[-1].t, score=1, clip=str(Path(folder, "clip.mp4")))
    clips.order(clip)()
    print(json.dumps({"usage": usage[:count], "brightness": brightness, "frames": frames[-1].index}))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], int(sys.argv[3]))

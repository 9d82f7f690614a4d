"""What one would otherwise assemble for names, beside Touchline: `python -m tools.bench.names_stack`.

DETR finds people twice a second, overlap links them into tracks, and RapidOCR reads each track until it has a
number. It needs the training environment.
"""

import re
import time
from pathlib import Path

import av
import numpy as np
import torch

from edge import analyze
from edge.vision.finder import ious
from tools.bench.feeds import FPS, feed
from tools.train import teachers

_START_S, _END_S, _SEARCH_PX, _SURE, _SAME_IOU = 20, 30, 800, 0.8, 0.3


def _stack_cpu_s(path: Path) -> float:
    engine = teachers.ocr_engine(320)
    teachers.people(np.zeros((360, 640, 3), np.uint8), _SEARCH_PX)
    tracks, numbers = np.zeros((0, 4)), list[str | None]()
    with av.open(str(path)) as file:
        file.seek(_START_S * av.time_base)
        began_s = time.process_time()
        for index, frame in zip(range((_END_S - _START_S) * FPS), file.decode(video=0), strict=False):
            if index % (FPS // 2):
                continue
            image = frame.to_ndarray(format="bgr24")
            found = [
                (x - w / 2, y - h / 2, w, h)
                for x, y, w, h, score in teachers.people(image, _SEARCH_PX)
                if score > _SURE
            ]
            boxes = np.array(found).reshape(-1, 4).clip(0)
            numbers = [
                numbers[row.argmax()] if row.max(initial=0) > _SAME_IOU else None
                for row in ious(boxes, tracks)
            ]
            tracks = boxes
            for person, (x, y, w, h) in enumerate((boxes * np.tile(image.shape[1::-1], 2)).astype(int)):
                if numbers[person] is None:
                    texts = engine(image[y : y + h + 1, x : x + w + 1]).txts or ()
                    numbers[person] = next((text for text in texts if re.fullmatch(r"\d\d?", text)), None)
    return time.process_time() - began_s


if __name__ == "__main__":
    torch.set_num_threads(1)
    theirs_s, before_s = _stack_cpu_s(feed("h264")), time.process_time()
    list(analyze(feed("h264"), start=_START_S, end=_END_S))
    ours_s = time.process_time() - before_s
    print(f"that stack takes {theirs_s / ours_s:.0f} times the CPU of Touchline with every analyzer")

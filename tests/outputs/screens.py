"""What the tests of the display, of annotated video and of drawing share."""

import av
import numpy as np

from edge import events as ev
from edge.config import load_settings
from edge.outputs.drawing.designs import PANEL

CLOSE = (0.35, 0.2, 0.3, 0.8)


def display_settings(**changes):
    return load_settings(changes={f"display.{key}": value for key, value in changes.items()}).display


def player(event_id, body, t=0, name="Silva", team="Reds", number="7"):
    return ev.Player(
        id=event_id, t=t, number=number, name=name, team=team, colour="#c8102e",
        box=body, body=body, confidence=1, frame=0,
    )  # fmt: skip


def walk(event_id, body_at, start_s=0, end_s=2, step_s=0.2, **who):
    """A player's event, and positions from a function of time."""
    first, *times = np.arange(start_s, end_s + 0.001, step_s).round(3).tolist()
    positions = [ev.Position(t=t, target=event_id, body=body_at(t), frame=0) for t in times]
    return [player(event_id, body_at(first), first, **who), *positions]


def grey(width=640, height=360):
    return av.VideoFrame.from_ndarray(np.full((height * 3 // 2, width), 128, np.uint8), format="yuv420p")


def panels(image):
    """Where a BGR picture has the dark ground of our graphics."""
    return np.abs(image.astype(int) - list(bytes.fromhex(PANEL[1:]))[::-1]).max(2) < 16


def has_card(image):
    return panels(image)[len(image) * 3 // 4 :, : image.shape[1] // 2].mean() > 0.02

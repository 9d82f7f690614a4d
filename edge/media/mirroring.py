"""Pictures that are stored mirrored, as a phone's front camera may leave them."""

from contextlib import suppress
from fractions import Fraction

import av
import av.filter
import numpy as np

_EXIF = 31


def _filtered(frame: av.VideoFrame, name: str, arguments: str | None = None) -> av.VideoFrame:
    graph = av.filter.Graph()
    graph.threads = 1
    source = graph.add_buffer(
        width=frame.width, height=frame.height, format=frame.format, time_base=Fraction(1, 90_000)
    )
    graph.link_nodes(source, graph.add(name, arguments), graph.add("buffersink")).configure()
    graph.vpush(frame)
    return graph.vpull()


def is_mirrored(frame: av.VideoFrame) -> bool:
    # av 17 cannot list a frame's side data while EXIF, or any other kind that is new to it, is among them.
    with suppress(ValueError, av.FFmpegError):
        # Side data ties its frame into a cycle that only the garbage collector frees, so the frame is tiny.
        tiny = _filtered(frame, "scale", "16:16:flags=neighbor")
        shown = _filtered(tiny, "sidedata", f"mode=delete:type={_EXIF}")
        if (matrix := shown.side_data.get("DISPLAYMATRIX")) is not None:
            a, b, _, c, d = np.frombuffer(matrix, np.int32)[:5].tolist()  # type: ignore[call-overload]
            return bool(a * d < b * c)
    return False


def unmirrored(frame: av.VideoFrame) -> av.VideoFrame:
    """Upside down, which leaves only the turn that `frame.rotation` gives."""
    # By itself vflip gives rows that run backwards in memory.
    return _filtered(_filtered(frame, "vflip"), "copy")

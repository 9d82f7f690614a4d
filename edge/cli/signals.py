"""What Ctrl-C and SIGTERM do: by default they unwind the command, which removes what is half made."""

import signal
import threading
from types import FrameType

from edge.cli.common import write_line

_STALLED_S = 0.5


def _unwind(number: int, frame: FrameType | None) -> None:
    raise SystemExit(128 + number)


def unwind_on_signals() -> None:
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGTERM, _unwind)


def stop_on_signals(stopping: threading.Event) -> list[int]:
    """The first signal asks for a clean stop, and is noted in the result; a second unwinds.

    So does a reader of stdout who has stalled, since the clean stop would wait for it for ever.
    """
    received: list[int] = []

    def unwind_if_stalled(number: int, frame: FrameType | None) -> None:
        if frame and frame.f_code is write_line.__code__:
            _unwind(received[0], frame)

    def stop(number: int, frame: FrameType | None) -> None:
        signal.signal(number, _unwind)
        received.append(number)
        stopping.set()
        signal.signal(signal.SIGALRM, unwind_if_stalled)
        signal.setitimer(signal.ITIMER_REAL, _STALLED_S, _STALLED_S)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    return received


def stop_watching() -> None:
    """The timer must not outlive its handler, which Python drops as it exits."""
    signal.setitimer(signal.ITIMER_REAL, 0)

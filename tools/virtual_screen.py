"""An X server with no monitor, for the display's tests and its benchmark."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def virtual_screen(width: int, height: int, name: str = "") -> Iterator[str]:
    """Yields the value for DISPLAY: `name`, such as `:7`, or else a free one."""
    command = f"Xvfb {name} -displayfd 1 -nolisten tcp -screen 0 {width}x{height}x24"
    with subprocess.Popen(command.split(), stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()

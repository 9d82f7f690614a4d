"""The machine that Touchline runs on: its memory, temperature, address and service manager."""

import os
import socket
from contextlib import suppress
from datetime import datetime, timezone
from pathlib import Path

# A clock before this was never set: the box has no battery and has seen no network.
EARLIEST_DATE = datetime(2026, 1, 1, tzinfo=timezone.utc)


def temperature_c() -> float | None:
    try:
        return int(Path("/sys/class/thermal/thermal_zone0/temp").read_text()) / 1000
    except (OSError, ValueError):
        return None


def memory_mb() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


def hardware_address() -> str:
    """Of the first built-in network interface, if there is one."""
    devices = sorted(Path("/sys/class/net").glob("*/device"))
    return (devices[0].parent / "address").read_text().strip() if devices else ""


def lan_name() -> str:
    """The name by which phones on the same network reach this box."""
    return f"{socket.gethostname().split('.')[0]}.local"


def tell_systemd(message: str) -> None:
    """See sd_notify(3). Does nothing outside a service."""
    if address := os.environ.get("NOTIFY_SOCKET"):
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel, suppress(OSError):
            channel.sendto(message.encode(), socket.MSG_DONTWAIT, address.replace("@", "\0", 1))

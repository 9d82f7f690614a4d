"""Video must never be what fills the disk, since the journal may be on it too."""

import shutil
from pathlib import Path

RESERVE_MB = 100


def has_room(folder: Path) -> bool:
    return shutil.disk_usage(folder).free >= RESERVE_MB * 2**20

"""Re-reads the guide and the roster library off the loop, since both can be slow."""

import logging
import time
from collections.abc import Callable

from edge.config import Settings
from edge.errors import InputError
from edge.match.guide.xmltv import Schedule, local_copy, read_schedule
from edge.match.roster_editor import RosterEditor
from edge.threads import Worker

log = logging.getLogger(__name__)

_LIBRARY_S, _GUIDE_S = 5, 300


class RosterAndGuidePoller(Worker):
    def __init__(self, settings: Settings, editor: RosterEditor, post: Callable[[object], None]) -> None:
        super().__init__("guide and rosters")
        self._settings, self._editor, self._post = settings, editor, post
        self.schedule = Schedule()
        self._version: float | None = None
        self._due_s, self._complaint = 0.0, ""
        # A mistake in a file is the user's to mend now; a URL may well be out of reach at boot.
        if "://" not in settings.guide.source:
            self._read_guide()

    def work(self) -> None:
        try:
            self._editor.refresh()
            if time.monotonic() >= self._due_s:
                self._read_guide()
        except (InputError, OSError) as error:
            if str(error) != self._complaint:
                log.warning("%s", error)
            self._complaint = str(error)
        self.closing.wait(_LIBRARY_S)

    def _read_guide(self) -> None:
        self._due_s, guide = time.monotonic() + _GUIDE_S, self._settings.guide
        if not guide.source:
            return
        path = local_copy(guide.source, self._settings.data_folder)
        version = path.stat().st_mtime if path.exists() else 0
        if version != self._version:
            self.schedule, self._version = read_schedule(path, guide.channel, guide.timezone), version
            self._post(self.schedule)

"""What the times in a chat log count from."""

import re
from dataclasses import dataclass
from typing import Literal

from edge.errors import InputError
from edge.text import parse_seconds, parse_when

DAY_S = 24 * 3600
# Names of columns and keys, in lower case and without punctuation, in order of preference.
_SECONDS = (
    "seconds", "timeinseconds", "contentoffsetseconds", "offsetseconds", "offset", "times", "timesec",
    "timeseconds", "secs", "sec", "elapsed", "elapsedtime", "videotime", "timetext",
)  # fmt: skip
_MILLISECONDS = ("videooffsettimemsec", "offsetms", "timems", "ms", "milliseconds")
_ANY_TIME = (
    "time", "t", "timestamp", "timestampms", "datetime", "createdat", "publishedat", "sentat", "ts", "date",
    "zeit",
)  # fmt: skip
TIME_NAMES = _SECONDS + _MILLISECONDS + _ANY_TIME
TEXT_NAMES = ("text", "message", "body", "comment", "msg", "content", "messagetext", "chat", "nachricht")
# A number this large is a date, in seconds since 1970 or in thousandths, millionths or billionths of them.
_EPOCH_S = 1e9
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d")
# Whether 01/02 is in January is left open: the time of day is enough to order a match's chat.
_OF_DAY = re.compile(
    r"(?P<date>\d+[-/.]\d+[-/.]\d+,? +)?"
    r"(?P<time>\d\d?:\d\d(?P<seconds>:\d\d(?:[.,]\d+)?)?) ?(?P<half>[ap]\.?m\.?)?"
)

Kind = Literal["elapsed", "date", "of_day"]
Said = tuple[float, str]


@dataclass
class Stamps:
    """Reads one log's times as seconds. The first decides their kind, and the rest must be of it too."""

    kind: Kind | None = None
    start_s: float = 0
    """Where the log says that its recording begins, in the video that both were cut from."""
    untimed: int = 0
    """How many messages were left out for want of a time."""
    _previous: float | None = None

    def seconds(self, typed: str | float, column: str = "time") -> float:
        """Raises ValueError, with the cause."""
        kind, t = self._read(str(typed).strip().replace("\u202f", " "), column)
        if kind != (self.kind or kind):
            raise ValueError(f"'{typed}' is another kind of time than the first message has")
        if kind == "of_day" and self._previous is not None:
            # On through midnight, whichever way the log is sorted.
            t = self._previous + (t - self._previous + DAY_S / 2) % DAY_S - DAY_S / 2
        self.kind, self._previous = kind, t
        return t

    def _read(self, text: str, column: str) -> tuple[Kind, float]:
        if ":" in text and (moment := self._moment(text, column)):
            return moment
        t = parse_seconds(text)
        if t < _EPOCH_S:
            return "elapsed", t / 1000 if column in _MILLISECONDS else t
        if "e" in text.lower():
            raise ValueError(f"'{text}' was rounded by a spreadsheet, and is too coarse to line up")
        while t >= 100 * _EPOCH_S:
            t /= 1000
        return "date", t

    def _moment(self, text: str, column: str) -> tuple[Kind, float] | None:
        if _ISO_DATE.match(text) and not text.lower().endswith("m"):
            try:
                return "date", parse_when(text).timestamp()
            except InputError:
                raise ValueError(f"'{text}' is not a date and time") from None
        if not (found := _OF_DAY.fullmatch(text.lower())):
            return None
        is_marked = found["date"] or found["half"]
        if not found["seconds"]:
            if is_marked:
                raise ValueError(f"'{text}' has no seconds, and is too coarse to line up")
            return None
        t = parse_seconds(found["time"])
        if found["half"]:
            t = t % (DAY_S / 2) + (DAY_S / 2 if found["half"].startswith("p") else 0)
        # 0:01:15 is 75 s into the recording. A log that opens with 19:45:01 is not 19 hours into one.
        opens_late = self.kind is None and column in _ANY_TIME and t >= 3600
        return ("of_day", t) if is_marked or opens_late or self.kind == "of_day" else None

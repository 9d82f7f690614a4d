"""Chooses the feeds that the settings ask for."""

from collections.abc import Callable

from edge.config import Settings
from edge.errors import InputError
from edge.sources.clock import RunClock
from edge.sources.container import Wants
from edge.sources.feed import Feed
from edge.sources.picture_feed import PictureFeed


def make_feeds(
    settings: Settings, shown: bool, clock: RunClock, post: Callable[[object], None]
) -> tuple[PictureFeed, list[Feed]]:
    """The main feed, and any others. `shown` says that people will watch every picture."""
    source, chat, clips = settings.source, settings.chat, bool(settings.clips.folder)
    wants = Wants(
        sound=not source.microphone,
        packets=clips,
        every_picture=shown,
        playback=(shown or clips) and not source.microphone,
        hardware_decoder=source.hardware_decoder,
    )
    others: list[Feed] = []
    if source.microphone:
        from edge.sources.microphone import Microphone

        others.append(Microphone(source, clock, post))
    if chat.source.startswith("twitch:"):
        from edge.sources.twitch import TwitchChat

        others.append(TwitchChat(chat, clock, post))
    if chat.source == "mqtt" and not settings.mqtt.url:
        raise InputError("--chat mqtt needs a broker. Give --mqtt too")
    return PictureFeed(source, wants, clock, post), others

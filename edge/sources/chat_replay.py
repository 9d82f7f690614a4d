"""Plays saved chat in step with a recording or a feed."""

from collections.abc import Iterable, Iterator

from edge.media import Chat, Tick


def with_chat(media: Iterable[object], messages: Iterable[Chat]) -> Iterator[object]:
    """`media`, with each message before the first tick that passes it."""
    later = iter(messages)
    waiting = next(later, None)
    for item in media:
        while isinstance(item, Tick) and waiting and waiting.t < item.t:
            yield waiting
            waiting = next(later, None)
        yield item

"""Reads the channels and programmes out of an XMLTV file, however carelessly it was written."""

import html
import logging
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from edge.errors import InputError
from edge.text import read_blocks

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

log = logging.getLogger(__name__)

LIMIT_MB = 1024
_LONGEST_TEXT = 2**20
_ROOT = re.compile(r"<tv[\s>/]")
# Declarations and root tags go, so that guides that were joined end to end are one.
_FRAME = re.compile(r"<\?xml[^<>]*>|<!DOCTYPE[^<>]*>|</?tv(?:\s[^<>]*)?>")
_HTML = re.compile(r"</?(?:br|p|hr|img|b|i|em|strong|span|font)(?:\s[^<>]*)?/?>", re.IGNORECASE)
_LONE_BRACKET = re.compile(r"<(?![A-Za-z/!?])")
_CONTROLS = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# Stands in for & while parsing, since libxml2 drops every entity that follows a fault. Unicode reserves it.
_AMPERSAND = "\ufdd0"
_ENTITY = re.compile(r"&#?\w{1,31};")


def text_of(value: str | None) -> str:
    """An attribute or a text of an element that `elements` gave, with XML's and HTML's entities resolved."""
    text = (value or "").replace(_AMPERSAND, "&")
    # Twice, since many grabbers escape what was escaped already.
    for _ in range(2):
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return " ".join(text.split())


def _whole_tags(blocks: Iterable[str]) -> Iterator[str]:
    """The same text, cut only just before a tag."""
    rest = ""
    for block in blocks:
        text = rest + block
        cut = text.rfind("<")
        if cut < 0 or len(text) - cut > _LONGEST_TEXT:
            cut = len(text)
        yield text[:cut]
        rest = text[cut:]
    yield rest


def _mended(path: Path) -> Iterator[str]:
    """The guide from its root on. The parser sees no entity at all, so it neither expands nor drops one."""
    has_begun = has_ended = False
    for text in _whole_tags(read_blocks(path, "guide", LIMIT_MB)):
        if not has_begun:
            root = _ROOT.search(text)
            has_begun, start = bool(root), root.start() if root else len(text)
            if "<!ENTITY" in text[:start]:
                raise InputError(
                    f"the guide {path} declares entities, which are never expanded. Use plain XMLTV"
                )
            text = "\n" * text.count("\n", 0, start) + text[start:]
        if "<" in text:
            end = max(text.rfind("</tv"), text.rfind("<tv/>"))
            last_programme = max(text.rfind("<programme"), text.rfind("<channel"))
            has_ended = has_ended if end == last_programme else end > last_programme
        text = _HTML.sub(" ", _FRAME.sub("", _CONTROLS.sub("", text)))
        yield _LONE_BRACKET.sub("&lt;", text).replace("&", _AMPERSAND)
    if not has_begun:
        raise InputError(f"{path} is not an XMLTV guide: it has no <tv> element")
    if not has_ended:
        raise InputError(f"the guide {path} is cut short. Fetch it again")


def elements(path: Path) -> Iterator["Element"]:
    """Each <channel> and <programme> in turn. Only one is in memory at a time."""
    from lxml import etree

    parser = etree.XMLPullParser(
        tag=("channel", "programme"), recover=True, resolve_entities=False, remove_comments=True
    )
    parser.feed("<tv>")
    for text in _mended(path):
        parser.feed(text)
        yield from _finished(parser.read_events())
    parser.feed("</tv>")
    parser.close()
    yield from _finished(parser.read_events())
    if faults := parser.feed_error_log.filter_from_fatals():  # type: ignore[attr-defined]
        log.warning(
            "the guide %s is damaged at line %d (%s), so programmes may be missing",
            path,
            faults[0].line,
            faults[0].message.strip(),
        )


def _finished(events: Iterable[tuple[str, Any]]) -> Iterator["Element"]:
    for _, element in events:
        yield element
        if (parent := element.getparent()) is not None:
            element.clear()
            while (earlier := element.getprevious()) is not None and earlier.tag in ("channel", "programme"):
                parent.remove(earlier)

"""Teams in the corpus's programme guides, with no roster library to help.

`guide_labels.json` is model-labelled. It holds checksums, of each programme that names two teams
and of those teams, since the guides' text may not be copied.
"""

import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from edge.match.guide.fixtures import teams_in
from edge.match.guide.xmltv import Listing, read_schedule
from tools.corpus import CORPUS


def checksum(*texts: str) -> str:
    return f"{zlib.crc32('|'.join(texts).encode()):08x}"


def listings() -> Iterator[tuple[str, Listing]]:
    for path in sorted(CORPUS.glob("formats/xmltv_*.xml")):
        for channel in sorted({item.attrib["channel"] for item in ElementTree.parse(path).iter("programme")}):
            for listing in read_schedule(path, channel, "UTC").listings:
                yield checksum(listing.title, listing.subtitle, listing.description), listing


def figures() -> dict[str, float]:
    labels = json.loads(Path(__file__).with_name("guide_labels.json").read_text())
    right = [checksum(*teams_in(listing)) == labels[key] for key, listing in listings() if key in labels]
    wrong = [bool(teams_in(listing)) for key, listing in listings() if key not in labels]
    return {"matches": len(right), "right": sum(right), "others": len(wrong), "taken for one": sum(wrong)}

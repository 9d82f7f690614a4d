"""Names the players in a single picture."""

from collections.abc import Iterator

from edge.media import Frame
from edge.vision.finder import Finder
from edge.vision.players.announcer import Announcer, Said, player_event, said
from edge.vision.players.clusters import Wearers
from edge.vision.players.numbers import NumberReader
from edge.vision.players.people import bodies_in_still
from edge.vision.players.shirts import cloth_around, torso_shirt

# A still has no later frame to put a misreading right.
_CONFIDENCE_SHARE = 1.07
_UNNUMBERED_WEIGHT = 0.3


def players_in_still(
    frame: Frame, finder: Finder, reader: NumberReader, announcer: Announcer, min_confidence: float
) -> Iterator[Said]:
    picture = frame.picture
    bodies = bodies_in_still(finder, picture)
    wearers = {body: Wearers(torso_shirt(picture, body), _UNNUMBERED_WEIGHT) for body in bodies}
    readings = reader.numbers_in_still(picture, bodies)
    readings = [pair for pair in readings if pair[0].confidence >= _CONFIDENCE_SHARE * min_confidence]
    for reading, body in readings:
        shirt = 0.4 * wearers[body].shirt + 0.6 * cloth_around(picture, reading.box)
        wearers[body] = Wearers(shirt, 1, {reading.number})
    for wearer in wearers.values():
        announcer.kits.see(wearer)
    named = set()
    for reading, body in readings:
        who = announcer.namer.identify(
            reading.number, wearers[body].shirt, announcer.kits.kits(), is_still=True
        )
        if who.name and (who.team, reading.number) in named:
            continue
        named.add((who.team, reading.number))
        yield from said(player_event(frame, reading.number, who, reading.box, body, reading.confidence), who)

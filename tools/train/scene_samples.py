"""Labels the scene model's pictures, varies them as a broadcast would, and describes each variant."""

import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from edge.inference import Network
from edge.vision.shots.scene_model import scene_features
from tools.corpus import DATA, MODELS, cached
from tools.train import graphics, scene_teacher
from tools.train.lettering import chance, print_caption, spoil, uniform
from tools.train.scene_pictures import ScenePicture, catalogue
from tools.train.shot_samples import WHOLE, any_window, cut, drawings

CRESTS = "luukhopman+football-logos/logos"
NO_SPORT = "none"
_DRAWN_GRAPHICS, _AT_A_GROUND = 1500, 900
_SUBJECT_OF_VIEW = {"long": "play", "medium": "play", "closeup": "play"}
_TEAM_PHOTOS = ("football", "basketball", "hockey", "cricket", "baseball", "kabaddi", "tennis")


@dataclass
class Labels:
    """An empty label is one that is not known."""

    sport: str
    subject: str


Variant = tuple[np.ndarray, str, str, Labels]
"""A YCrCb picture, its origin's name, its source, and its labels."""


def _taught(picture: ScenePicture, belief: dict[str, float]) -> Labels:
    """A sport needs less proof from the teacher when the picture's source is about that sport."""
    best = max(belief, key=belief.__getitem__)
    playing = sum(belief[sport] for sport in scene_teacher.SPORT_WORDS)
    sport = ""
    if belief.get(picture.sport, 0) > 0.3 or (picture.sport in ("rugby", "handball") and playing > 0.6):
        sport = picture.sport
    elif not picture.sport and best in scene_teacher.SPORT_WORDS and belief[best] > 0.7:
        sport = best
    elif playing + belief["team"] < 0.08:
        sport = NO_SPORT
    if belief["graphic"] > 0.7:
        return Labels(NO_SPORT if playing < 0.1 else "", "graphic")
    if belief["crowd"] + belief["people"] > 0.7 or belief["crowd"] > 0.3:
        return Labels(sport, "outfield")
    is_team_game = sport in (*_TEAM_PHOTOS, "rugby", "handball")
    return Labels(sport, "play" if is_team_game and playing > 0.7 else "")


def _given(picture: ScenePicture) -> Labels:
    if picture.view in ("graphic", "outfield"):
        return Labels("", picture.view)
    if picture.sport == "chess":
        return Labels(NO_SPORT, "outfield")
    is_play = picture.kind == "frame" or picture.sport in _TEAM_PHOTOS
    return Labels(picture.sport, "play" if is_play else "")


def labelled() -> list[tuple[ScenePicture, Labels]]:
    pictures = catalogue()
    mixed = [picture for picture in pictures if picture.kind == "mixed"]
    pairs = [(p, _taught(p, belief)) for p, belief in zip(mixed, scene_teacher.beliefs(mixed), strict=True)]
    pairs += [(picture, _given(picture)) for picture in pictures if picture.kind != "mixed"]
    return [(picture, labels) for picture, labels in pairs if labels.sport or labels.subject]


def _reframed(image: np.ndarray) -> np.ndarray:
    """Most of the picture, or its upper middle as in a close-up, or a strip as on a phone."""
    if chance(0.6):
        return cut(image, any_window(0.7))
    width = uniform(0.35, 0.65)
    height = width if chance(0.7) else 1
    return cut(image, ((1 - width) * uniform(0.3, 0.7), (1 - height) * uniform(0, 0.6), width, height))


def _televised(image: np.ndarray) -> np.ndarray:
    """Every class gets score bugs and compression alike, so that video does not mean football."""
    image = np.ascontiguousarray(image[:, ::-1]) if chance(0.5) else image.copy()
    if chance(0.35):
        print_caption(image, (uniform(20, 200), random.choice((9, 116))), uniform(4, 7))
    return spoil(image, 1.6)


def _at_a_ground(person: np.ndarray, ground: np.ndarray) -> np.ndarray:
    """A portrait cut from its white backdrop, or else by an outline, in front of a ground out of focus."""
    height, width = ground.shape[:2]
    wide = min(width, round(height * person.shape[1] / person.shape[0]))
    person = cv2.resize(person, (wide, height), interpolation=cv2.INTER_AREA)
    mask = (person.min(2) < 235).astype(np.uint8)
    if mask.mean() > 0.8:
        mask = cv2.ellipse(0 * mask, (wide // 2, height), (wide * 2 // 5, height), 0, 0, 360, 1, -1)
    cover = cv2.blur(cv2.erode(mask, np.ones((3, 3), np.uint8)).astype(np.float32), (3, 3))
    image, left = cv2.GaussianBlur(ground, (0, 0), uniform(0.5, 3)), random.randint(0, width - wide)
    place = image[:, left : left + wide]
    place[:] = cv2.blendLinear(cv2.convertScaleAbs(person, alpha=uniform(0.6, 1)), place, cover, 1 - cover)
    return image


def _outfield_variants(pairs: list[tuple[ScenePicture, Labels]]) -> Iterator[Variant]:
    """Few pictures show coaches or stands, so more are made from portraits and from wide shots."""
    frames = [picture for picture, _ in pairs if picture.kind == "frame"]
    people = [p for p, labels in pairs if p.kind == "mixed" and labels == Labels(NO_SPORT, "outfield")]
    arenas = [p for p, labels in pairs if p.source.startswith("Po-Shin") and labels.subject == "play"]
    outfield = Labels("", "outfield")
    for index in range(_AT_A_GROUND):
        ground = cut(random.choice(frames).read(), (uniform(0, 0.6), 0, 0.4, uniform(0.25, 0.5)))
        image = _at_a_ground(random.choice(people).read(), ground)
        yield _televised(image), f"coach {index}", "drawn:coaches", outfield
    for picture in arenas:
        image = cut(picture.read(), (uniform(0, 0.6), 0, 0.4, 0.25))
        yield _televised(image), f"stands {picture.name}", "drawn:stands", outfield


def _variants() -> Iterator[Variant]:
    pairs = labelled()
    counts = Counter((labels.sport, picture.kind == "frame") for picture, labels in pairs)
    for picture, labels in pairs:
        image, source = picture.read(), f"{picture.kind}:{picture.source}"
        yield cv2.cvtColor(cut(image, WHOLE), cv2.COLOR_BGR2YCrCb), picture.name, source, labels
        is_rare = picture.kind != "photo" and counts[labels.sport, picture.kind == "frame"] < 200
        is_rare = is_rare or (picture.kind != "photo" and labels.subject == "outfield")
        for _ in range(5 if is_rare else 2):
            yield _televised(_reframed(image)), picture.name, source, labels
    yield from _outfield_variants(pairs)
    crests = [cv2.imread(str(path), cv2.IMREAD_UNCHANGED) for path in sorted((DATA / CRESTS).rglob("*.png"))]
    crests = [crest for crest in crests if crest is not None and crest.shape[2:] == (4,)]
    frames = [picture for picture, _ in pairs if picture.kind == "frame"]
    for index in range(_DRAWN_GRAPHICS):
        play = _reframed(random.choice(frames).read())
        image = graphics.card(play) if index % 2 else graphics.crest_wipe(play, random.choice(crests))
        yield spoil(image, 2.5), f"card {index}", "drawn:graphics", Labels(NO_SPORT, "graphic")
    for index, (image, view) in enumerate(drawings() * 3):
        subject = _SUBJECT_OF_VIEW.get(view, view)
        labels = Labels("football" if subject == "play" else "", subject)
        yield _televised(cut(image, any_window(0.85))), f"demo {index}", "drawn:demo", labels


def samples() -> dict[str, np.ndarray]:
    """For each variant: `features`, `origin`, `source`, `sport` and `subject`."""
    path = cached("scene-samples.npz")
    if not path.exists():
        random.seed(0)
        np.random.seed(0)
        shots, scenes, found = Network(MODELS / "shots.tflite"), Network(MODELS / "scene.tflite"), []
        for image, origin, source, labels in _variants():
            features = scene_features(scenes, image, shots(image)[1].ravel()).astype(np.float16)
            found.append((features, origin, source, labels.sport, labels.subject))
        names = ("features", "origin", "source", "sport", "subject")
        columns = dict(zip(names, map(np.array, zip(*found, strict=True)), strict=True))
        np.savez(path, allow_pickle=False, **columns)
    return dict(np.load(path))

"""Pictures for the shot model, framed and labelled from the teachers' people and embeddings."""

import random
from collections import defaultdict
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

from edge.demo import scene as drawn
from edge.events import SPORTS, VIEWS
from edge.vision.shots.shot_model import INPUT_SIZE
from tools.train import graphics, teachers
from tools.train.lettering import chance, print_caption, spoil, uniform
from tools.train.pictures import Picture, catalogue

UNKNOWN = -100
Window = tuple[float, float, float, float]
WHOLE: Window = (0, 0, 1, 1)


@dataclass
class Example:
    picture: Picture
    image: np.ndarray
    sport: str
    people: np.ndarray
    embedding: np.ndarray


def _clean_sports(pictures: list[Picture], embeddings: np.ndarray) -> list[str]:
    """Folders of web photos hold much junk: keep a label where a probe on the teacher agrees."""
    given = np.array([picture.sport for picture in pictures])
    from_site = np.array([picture.origin == "site" for picture in pictures])
    probe = LogisticRegression(C=0.02, class_weight="balanced", max_iter=200)
    beliefs = np.zeros((len(given), len(SPORTS)))
    beliefs[~from_site] = cross_val_predict(
        probe, embeddings[~from_site], given[~from_site], cv=3, method="predict_proba"
    )
    beliefs[from_site] = probe.fit(embeddings[~from_site], given[~from_site]).predict_proba(
        embeddings[from_site]
    )
    own = beliefs[np.arange(len(given)), np.searchsorted(probe.classes_, given)]
    return [
        picture.sport if belief > 0.3 or picture.origin not in ("photo", "site") else ""
        for picture, belief in zip(pictures, own, strict=True)
    ]


@cache
def examples() -> list[Example]:
    pictures, people, found = catalogue(), teachers.labels("people"), teachers.labels("embedding")
    embeddings = np.array([found[picture.name] for picture in pictures], np.float32)
    made = []
    for picture, sport, embedding in zip(
        pictures, _clean_sports(pictures, embeddings), embeddings, strict=True
    ):
        image = picture.read()
        scale = min(1.0, 640 / max(image.shape))
        image = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        boxes = np.reshape(people.get(picture.name, []), (-1, 4))
        made.append(Example(picture, image, sport, boxes, embedding))
    return made


def _framing(example: Example, window: Window) -> str:
    """The view that a window of a picture shows, judged by its tallest person; "" if unclear."""
    left, top, width, height = window
    x, y, _, h = example.people.T
    inside = example.people[
        (abs(x - left - width / 2) < width / 2)
        & (y - h / 2 > top - 0.1 * height)
        & (y - h / 2 < top + 0.7 * height)
    ]
    if not len(inside):
        return ""
    _, y, w, h = inside[inside[:, 3].argmax()]
    tall, slim = h / height, h * example.image.shape[0] / (w * example.image.shape[1])
    legless = y + h / 2 > 0.97 and slim < 2.0
    indoor = example.picture.origin == "nba"
    if example.picture.group == "chess":
        return "outfield" if tall > 0.5 else ""
    if tall > 1.15 or (legless and tall > 0.62):
        return "closeup"
    if y + h / 2 > top + height * 0.99:
        return "closeup" if tall > 1 or (legless and tall > 0.5) else ""
    if (0.42 if indoor else 0.2) < tall < 0.9:
        return "medium"
    return "long" if tall < (0.33 if indoor else 0.15) and (indoor or len(inside) > 1) else ""


def _is_artwork(example: Example) -> bool:
    small = cv2.resize(example.image, (64, 48), interpolation=cv2.INTER_NEAREST).astype(int)
    flat = (np.abs(np.diff(small, axis=1)).sum(2) < 2).mean()
    return bool(
        flat > 0.6
        and not len(example.people)
        and example.sport in ("", "other")
        and example.picture.origin in ("photo", "site")
    )


@cache
def _pools() -> dict[str, list[Example]]:
    pools = defaultdict(list)
    for example in examples():
        picture = example.picture
        pools[example.sport].append(example)
        pools["all"].append(example)
        if picture.view in VIEWS:
            pools[f"labelled {picture.view}"].append(example)
        if picture.origin == "everyday":
            pools["everyday"].append(example)
        if len(example.people) and example.sport:
            pools[f"people {picture.group if picture.group in ('football', 'chess') else 'others'}"].append(
                example
            )
            pools[f"framed {_framing(example, WHOLE)}"].append(example)
        if picture.origin == "nba" and _framing(example, WHOLE) == "long":
            pools["stands"].append(example)
        if _is_artwork(example):
            pools["artwork"].append(example)
    return pools


def any_window(least: float) -> Window:
    width, height = uniform(least, 1), uniform(least, 1)
    return uniform(0, 1 - width), uniform(0, 1 - height), width, height


def _window_on_person(example: Example) -> Window:
    x, y, _, h = example.people[example.people[:, 3].argmax()]
    rows, columns = example.image.shape[:2]
    height = min(1.0, max(70 / rows, h * (uniform(0.4, 0.8) if chance(0.45) else uniform(1.1, 4))))
    width = min(1.0, height * rows / columns * uniform(1.2, 1.9))
    top = y - h / 2 - uniform(0.02, max(0.15, 1 - h / height)) * height
    return (
        float(np.clip(x - width * uniform(0.25, 0.75), 0, 1 - width)),
        float(np.clip(top, 0, 1 - height)),
        width,
        height,
    )


def _drawn() -> tuple[np.ndarray, str]:
    view, seed = random.choice(VIEWS), random.randrange(10_000)
    first, second = (tuple(np.random.randint(0, 255, 3).tolist()) for _ in range(2))
    sizes = {"medium": [uniform(0.35, 0.7)] * random.randint(1, 3), "closeup": [uniform(1.3, 2)]}.get(
        view, []
    )
    figures = tuple(
        drawn.Figure(uniform(0.2, 0.8), uniform(0.45, 0.65), size, first, str(seed % 30)) for size in sizes
    )
    shot = drawn.Shot(view, 0, drawn.scatter(seed, (first, second)) if view == "long" else figures, seed)
    return cv2.resize(drawn.draw_shot(shot, 0), (320, 180), interpolation=cv2.INTER_AREA), view


@cache
def drawings() -> list[tuple[np.ndarray, str]]:
    return [_drawn() for _ in range(150)]


def cut(image: np.ndarray, window: Window) -> np.ndarray:
    x, y, w, h = np.round(np.multiply(window, image.shape[1::-1] * 2)).astype(int)
    return cv2.resize(image[y : y + h, x : x + w], INPUT_SIZE, interpolation=cv2.INTER_AREA)


def _at_a_ground(image: np.ndarray, example: Example, window: Window) -> np.ndarray:
    """Put a football picture round the tallest person, so that grass nearby does not mean play."""
    x, y, w, h = example.people[example.people[:, 3].argmax()]
    left, right = (np.array([x - w / 2, x + w / 2]) - window[0]) / window[2] * INPUT_SIZE[0]
    top = (y - h / 2 - window[1]) / window[3] * INPUT_SIZE[1]
    outline = [(left, 200), (left, top + 55), (0.7 * left + 0.3 * right, top - 4)]
    outline += [(left + right - px, py) for px, py in reversed(outline)]
    mask = cv2.fillPoly(np.zeros(image.shape[:2], np.float32), [np.array(outline, np.int32)], 1)
    ground = cut(random.choice(_pools()["labelled long"]).image, any_window(0.15))
    return cv2.blendLinear(image, ground, mask := cv2.blur(mask, (7, 7)), 1 - mask)


def sample(sport: str = "") -> tuple[np.ndarray, int, int, np.ndarray | None]:
    """A YCrCb picture, its view, its sport, and the teacher's embedding if that still applies."""
    kinds = {
        "sport": 42,
        "all": 10,
        "labelled": 15,
        "people": 22,
        "framed": 5,
        "stands": 3,
        "card": 7,
        "artwork": 1,
        "drawn": 2,
    }
    kind = "sport" if sport else random.choices(list(kinds), list(kinds.values()))[0]
    pool = {
        "sport": sport or random.choice((*SPORTS, "other", "other", "football")),
        "labelled": "labelled "
        + random.choices(("long", "medium", "closeup", "outfield"), (30, 36, 32, 2))[0],
        "people": "people " + random.choices(("football", "others", "chess"), (45, 27, 28))[0],
        "framed": "framed " + random.choice(("long", "medium")),
        "card": "football",
        "drawn": "football",
    }.get(kind, kind)
    if pool == "other" and chance(0.5):
        pool = "everyday"
    example = random.choice(_pools()[pool])
    window = (
        _window_on_person(example) if kind == "people" else any_window(0.78 if example.picture.view else 0.6)
    )
    if sport and len(example.people) and chance(0.4):
        window = _window_on_person(example)
    if pool == "everyday":
        window = any_window(0.35)
    view, sport = example.picture.view or _framing(example, window), example.sport
    if kind == "stands":
        width = uniform(0.2, 0.45)
        window, view, sport = (
            (uniform(0, 1 - width), uniform(0, 0.04), width, uniform(0.17, 0.25)),
            "outfield",
            "",
        )
    image = cut(example.image, window)
    if view == "outfield" and kind == "people" and chance(0.6):
        image, sport = _at_a_ground(image, example, window), ""
    if kind == "card":
        image, view, sport = graphics.card(image), "graphic", "other"
    elif kind == "artwork":
        view, sport = "graphic", "other"
    elif kind == "drawn":
        image, view = random.choice(drawings())
        image, sport = (
            cut(image, any_window(0.85)),
            "football" if view in ("long", "medium", "closeup") else "",
        )
    if chance(0.5):
        image = np.ascontiguousarray(image[:, ::-1])
    if chance(0.25):
        # Score bugs on every sport, so that a caption does not come to mean football.
        print_caption(image, (uniform(20, 200), random.choice((9, 116))), uniform(4, 7))
    whole = window[2] * window[3] > 0.45 and kind not in ("card", "drawn")
    return (
        spoil(image, 1.6),
        VIEWS.index(view) if view in VIEWS else UNKNOWN,
        SPORTS.index(sport) if sport else UNKNOWN,
        example.embedding if whole else None,
    )

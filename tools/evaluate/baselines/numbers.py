"""The paper's pipeline (kit colour, blobs, isolated digits) and RapidOCR, for accuracy and for cost."""

import re
import time
from collections.abc import Callable, Sequence

import av
import cv2
import numpy as np

from edge.files import MODELS
from edge.media import Picture
from edge.vision.kits import closeness, palette
from edge.vision.players.digits import DigitModel, likeliest
from edge.vision.players.numbers import NumberReader
from edge.vision.players.people import bodies_in_still, load_people_finder
from tools.bench.feeds import feed
from tools.evaluate.numbers import frames, score
from tools.train.teachers import ocr_engine


def by_kit_colour(image: np.ndarray, kits: Sequence[str], digits: DigitModel) -> set[str]:
    """Digits are the holes in a blob of kit colour. It is given the true colours, and our digit model."""
    height, width = image.shape[:2]
    pixels, numbers = cv2.cvtColor(image, cv2.COLOR_BGR2YCrCb).reshape(-1, 3), set()
    for kit in kits:
        shirt = (closeness(pixels, palette([kit])) > 0.4).reshape(height, width).astype(np.uint8)
        outlines, family = cv2.findContours(shirt, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
        read: dict[int, list[tuple[int, str]]] = {}
        for index, outline in enumerate(outlines):
            (x, y, w, h), blob = cv2.boundingRect(outline), family[0, index, 3]
            if blob >= 0 and h >= 10 and 0.2 < w / h < 1.5:
                alone = np.full_like(image, tuple(bytes.fromhex(kit[1:]))[::-1])
                alone[y : y + h, x : x + w] = image[y : y + h, x : x + w]
                box = x / width, y / height, w / width, h / height
                digit, chance = likeliest(digits.read(Picture.of_bgr(alone), box).chances)
                if chance > 0.7:
                    read.setdefault(blob, []).append((x, digit))
        numbers |= {"".join(digit for _, digit in sorted(parts)) for parts in read.values()}
    return {number for number in numbers if len(number) <= 2}


def _cost_ms(work: Callable[[av.VideoFrame], object], pictures: Sequence[av.VideoFrame]) -> float:
    work(pictures[0])
    began_s = time.process_time()
    for picture in pictures:
        work(picture)
    return 1000 * (time.process_time() - began_s) / len(pictures)


def figures() -> dict[str, float]:
    labels, digits, engine = frames(tuning=False), DigitModel(MODELS), ocr_engine(2000)
    images = {path: cv2.imread(str(path)) for path in labels}
    kits = {path: sorted({box["shirt_hex"] for box in boxes} - {""}) for path, boxes in labels.items()}
    blobs = {path: by_kit_colour(images[path], kits[path], digits) for path in labels}
    texts = {path: engine(image).txts or () for path, image in images.items()}
    read = {path: {text for text in texts[path] if re.fullmatch(r"\d\d?", text)} for path in texts}
    with av.open(str(feed("h264"))) as file:
        pictures = [frame for index, frame in enumerate(file.decode(video=0)) if index % 60 == 0]
    finder, reader = load_people_finder(MODELS), NumberReader(MODELS)

    def search(frame: av.VideoFrame) -> object:
        picture = Picture.of_frame(frame)
        return reader.numbers_in_still(picture, bodies_in_still(finder, picture))

    return {
        **score(blobs, labels).figures("kit colour"),
        **score(read, labels).figures("RapidOCR"),
        "Touchline ms for a 1080p still": _cost_ms(search, pictures),
        "RapidOCR ms for a 1080p still": _cost_ms(lambda p: engine(p.to_ndarray(format="bgr24")), pictures),
    }

"""Model-labels the training pictures: people, text, faces and a general embedding.

Each teacher's labels are cached, one JSON line per picture, so a stopped run carries on.
"""

import json
import sys
from collections.abc import Callable
from functools import cache
from typing import Any

import cv2
import numpy as np

from tools.corpus import cached
from tools.train.pictures import Picture, catalogue

Teacher = Callable[[np.ndarray], Any]
TEAM_SPORTS = ("football", "basketball", "hockey", "ice_hockey", "baseball", "cricket", "kabaddi")
COCO_PERSON = 1


def _fast_type() -> Any:
    from tools.train.nets import fast_type

    return fast_type()


def _tensor(image: np.ndarray, size: tuple[int, int]) -> Any:
    import torch

    rgb = cv2.resize(image, size, interpolation=cv2.INTER_AREA)[..., ::-1] / 255
    standard = (rgb - (0.485, 0.456, 0.406)) / (0.229, 0.224, 0.225)
    return torch.from_numpy(standard[None]).permute(0, 3, 1, 2).to(_fast_type())


@cache
def _detr() -> Any:
    import torch

    # DETR's backbone imports torchvision, whose operators the CPU build of torch does not declare.
    for operator in ("nms", "qnms"):
        torch.library.define(f"torchvision::{operator}", "(Tensor dets, Tensor scores, float iou) -> Tensor")
    from transformers import DetrForObjectDetection

    model: Any = DetrForObjectDetection.from_pretrained("facebook/detr-resnet-50")
    return model.eval().requires_grad_(False).to(_fast_type()).to(memory_format=torch.channels_last)


def people(image: np.ndarray, longest_side_px: int) -> list[list[float]]:
    """Centre x, centre y, width and height as fractions, then the score, of whatever may be a person."""
    scale = longest_side_px / max(image.shape)
    size = (32 * round(image.shape[1] * scale / 32), 32 * max(round(image.shape[0] * scale / 32), 2))
    found = _detr()(_tensor(image, size))
    scores = found.logits[0].float().softmax(-1)[:, COCO_PERSON].tolist()
    boxes = found.pred_boxes[0].float().tolist()
    return [[*box, score] for box, score in zip(boxes, scores, strict=True) if score > 0.4]


def _people() -> Teacher:
    """Boxes as fractions: centre x, centre y, width, height."""
    return lambda image: [box[:4] for box in people(image, 448) if box[4] > 0.8]


def _embedding() -> Teacher:
    from transformers import AutoModel

    model = AutoModel.from_pretrained("facebook/dinov2-small")
    model = model.eval().requires_grad_(False).to(_fast_type())
    return lambda image: model(_tensor(image, (196, 140))).pooler_output[0].float().tolist()


def ocr_engine(longest_side_px: int) -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(
        params={
            "Global.use_cls": False,
            "Global.log_level": "error",
            "Det.limit_type": "max",
            "Det.limit_side_len": longest_side_px,
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
        }
    )


def _text() -> Teacher:
    """Corners in pixels, the text and its score."""
    engine = ocr_engine(736)

    def label(image: np.ndarray) -> Any:
        found = engine(image)
        if not found.txts:
            return []
        return list(zip(found.boxes.tolist(), found.txts, map(float, found.scores), strict=True))

    return label


def _faces() -> Teacher:
    """Boxes in pixels, from OpenCV 4's frontal cascade."""
    opencv4: Any = cv2
    cascade = opencv4.CascadeClassifier(opencv4.data.haarcascades + "haarcascade_frontalface_alt2.xml")

    def label(image: np.ndarray) -> Any:
        grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
        side = max(20, min(grey.shape) // 16)
        return np.asarray(cascade.detectMultiScale(grey, 1.2, 3, minSize=(side, side))).tolist()

    return label


def _has_shirts(picture: Picture) -> bool:
    return picture.origin == "nba" or picture.group in TEAM_SPORTS


TEACHERS: dict[str, tuple[Callable[[], Teacher], Callable[[Picture], bool]]] = {
    "people": (_people, lambda p: _has_shirts(p) or p.group in ("tennis", "chess")),
    "text": (_text, lambda p: _has_shirts(p) or p.group == "tennis"),
    "faces": (_faces, lambda p: _has_shirts(p) or p.group in ("tennis", "chess")),
    "embedding": (_embedding, lambda p: True),
}


def labels(name: str) -> dict[str, Any]:
    """One teacher's labels by picture name, making those that are missing."""
    path = cached(f"{name}.jsonl")
    path.touch()
    known = dict(json.loads(line) for line in path.read_text().splitlines())
    make, wanted = TEACHERS[name]
    missing = [picture for picture in catalogue() if wanted(picture) and picture.name not in known]
    if missing:
        teacher = make()
        with path.open("a", buffering=1) as file:
            for picture in missing:
                known[picture.name] = teacher(picture.read())
                print(json.dumps([picture.name, known[picture.name]]), file=file)
    return known


if __name__ == "__main__":
    for teacher_name in sys.argv[1:] or TEACHERS:
        print(teacher_name, len(labels(teacher_name)))

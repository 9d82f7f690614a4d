"""Model-labels pictures from words, with SigLIP. Its embeddings are cached, so a stopped run carries on."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np

from tools.corpus import cached
from tools.train.scene_pictures import ScenePicture

TEACHER = "google/siglip-base-patch16-224"
# Less than half of the patches that it was trained on, which is enough to tell these subjects apart.
_SIZE, _WIDTH, _BATCH = (160, 128), 768, 8
SPORT_WORDS = {
    "football": ("a soccer match", "a soccer player", "a soccer goalkeeper"),
    "basketball": ("a basketball game", "a basketball player"),
    "tennis": ("a tennis match", "a tennis player"),
    "beach_volley": ("a beach volleyball game",),
    "water_sports": ("a surfer on a wave", "a swimmer", "a rowing race", "kayaking", "a surfing lesson"),
    "formula1": ("a formula 1 car",),
    "cycling": ("a cycling race", "a cyclist riding a bicycle"),
    "snowboard": ("a snowboarder",),
    "rugby": ("a rugby match", "a rugby player"),
    "handball": ("a handball game", "an indoor sports hall"),
    "other": ("yoga", "a gym workout", "golf", "indoor volleyball", "american football", "runners"),
}
WORDS = SPORT_WORDS | {
    "crowd": ("a crowd of fans in a stadium", "spectators watching", "cheering supporters"),
    "people": (
        "a man in a suit", "a coach in a jacket", "a portrait of a woman", "a portrait of a man",
        "people in casual clothes", "an interview", "business people",
    ),
    "team": ("a sports team posing for a photo", "a referee", "an empty sports field", "a ball"),
    "graphic": (
        "a logo", "a poster with text", "a table of results", "a screenshot of a website",
        "a tv title graphic", "a cartoon illustration", "an abstract background", "a flag",
    ),
    "things": (
        "a building", "a room", "food", "a landscape", "an empty beach", "a street", "an animal",
        "a product", "a car", "a plant", "clothing for sale", "a laptop on a desk",
    ),
}  # fmt: skip


def _embeddings(model: Any, pictures: Sequence[ScenePicture]) -> np.ndarray:
    import torch

    path = cached("scenes.siglip")
    path.touch()
    with path.open("ab", buffering=0) as file:
        for first in range(path.stat().st_size // (2 * _WIDTH), len(pictures), _BATCH):
            batch = [picture.read() for picture in pictures[first : first + _BATCH]]
            small = np.stack([cv2.resize(image, _SIZE, interpolation=cv2.INTER_AREA) for image in batch])
            x = torch.from_numpy(small[..., ::-1] / 127.5 - 1).permute(0, 3, 1, 2).bfloat16()
            seen = model.vision_model(x, interpolate_pos_encoding=True).pooler_output
            file.write(seen.half().numpy().tobytes())
    return np.fromfile(path, np.float16).reshape(-1, _WIDTH).astype(np.float32)


def _teach(pictures: Sequence[ScenePicture]) -> np.ndarray:
    from transformers import AutoTokenizer, SiglipModel

    model: Any = SiglipModel.from_pretrained(TEACHER).eval().requires_grad_(False).bfloat16()
    phrases = [f"a photo of {words}." for group in WORDS.values() for words in group]
    tokens = AutoTokenizer.from_pretrained(TEACHER)(phrases, padding="max_length", return_tensors="pt")
    texts = model.text_model(tokens.input_ids).pooler_output.float().numpy()
    images = _embeddings(model, pictures)
    images, texts = (x / np.linalg.norm(x, axis=1, keepdims=True) for x in (images, texts))
    return np.asarray(images @ texts.T * float(model.logit_scale.exp()))


def beliefs(pictures: Sequence[ScenePicture]) -> list[dict[str, float]]:
    """For each picture, the probability of each key of `WORDS`."""
    path = cached("scenes.words.npy")
    if not path.exists():
        np.save(path, _teach(pictures))
    odds = np.exp(np.load(path))
    starts = np.cumsum([0, *map(len, WORDS.values())])[:-1]
    shares = np.add.reduceat(odds, starts, axis=1) / odds.sum(1, keepdims=True)
    return [dict(zip(WORDS, row.tolist(), strict=True)) for row in shares]

"""Trains the sport model, after the shot model and the finder: `python -m tools.train.sport`."""

import cv2
import numpy as np

from edge.config import load_settings
from edge.events import SPORTS
from edge.inference import save_arrays
from edge.media import Frame, Picture
from edge.training.sport import describe_media, fit_sport
from edge.vision.shots.descriptors import FEATURES
from edge.vision.shots.sport import Described
from edge.wiring import Wiring
from tools.corpus import MODELS
from tools.train.shot_samples import sample

_EXAMPLES = dict.fromkeys(SPORTS, 450) | {"football": 1400, "basketball": 700, "other": 2000}


def examples() -> tuple[np.ndarray, np.ndarray]:
    """Every sport is framed, captioned and compressed alike, so that video does not mean football."""
    wiring = Wiring(load_settings(), [Described])
    labels, features = np.repeat(list(_EXAMPLES), list(_EXAMPLES.values())), []
    for sport in labels:
        picture = Picture.of_bgr(cv2.cvtColor(sample(sport)[0], cv2.COLOR_YCrCb2BGR))
        features += describe_media([Frame(0, 0, picture, is_still=True)], wiring)
    return np.array(features), labels


if __name__ == "__main__":
    rows, sports = examples()
    save_arrays(MODELS / "sport.npz", FEATURES, fit_sport(rows, sports, np.arange(len(rows))).to_arrays())

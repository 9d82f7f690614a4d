"""Rebuilds the scene model: `python -m tools.train.scene`."""

from collections import Counter

import cv2
import numpy as np
import torch
from torch import nn
from torch.nn import functional

from edge.events import SPORTS
from edge.inference import save_arrays
from edge.vision.shots.scene_model import FEATURES, SUBJECTS
from edge.vision.shots.shot_model import EMBEDDING_SIZE
from tools.corpus import MODELS
from tools.train.nets import export, pixels
from tools.train.scene_network import SceneNet
from tools.train.scene_pictures import catalogue
from tools.train.scene_samples import NO_SPORT, samples
from tools.train.shot_samples import UNKNOWN, WHOLE, cut

Samples = dict[str, np.ndarray]
# How much of each batch a label fills, where not 1. Sports outside the eight are `other`, but count apart.
SPORT_SHARES = {"football": 2.5, NO_SPORT: 2.0, "rugby": 0.7, "american_football": 0.4, "cricket": 0.4}
OTHER_SPORT_SHARE = 0.15
SUBJECT_SHARES = {"play": 3.0, "outfield": 1.0, "graphic": 1.0}
HIDDEN, STEPS, BATCH = 256, 700, 256
# The shot model has seen many of these pictures, so its embedding deserves less trust than it seems to.
EMBEDDING_DROPOUT = 0.5


def without_junk(data: Samples) -> Samples:
    """Folders of web photos hold much junk: keep a photo if a probe that never saw it nearly agrees."""
    _, firsts, origins = np.unique(data["origin"], return_index=True, return_inverse=True)
    x = data["features"][firsts, :-EMBEDDING_SIZE].astype(np.float32)
    x = (x - x.mean(0)) / x.std(0).clip(1e-3)
    sports = np.unique(data["sport"][firsts], return_inverse=True)[1]
    truth = np.eye(sports.max() + 1, dtype=np.float32)[sports]
    # Ridge regression gives each example's leave-one-out prediction in closed form.
    solved = x @ np.linalg.inv(x.T @ x + 1000 * np.eye(x.shape[1], dtype=np.float32))
    leverage = (solved * x).sum(1, keepdims=True)
    scores = (solved @ (x.T @ truth) - leverage * truth) / (1 - leverage)
    is_junk = scores[np.arange(len(x)), sports] < 0.6 * scores.max(1)
    is_junk &= np.char.startswith(data["source"][firsts], "photo:")
    return {name: column[~is_junk[origins]] for name, column in data.items()}


def _chances(labels: np.ndarray, sources: np.ndarray, shares: dict[str, float]) -> torch.Tensor:
    """Each label gets its share, and inside it a large source counts only by the root of its size."""
    counts = Counter(zip(labels, sources, strict=True))
    weights = np.array([counts[pair] ** -0.5 for pair in zip(labels, sources, strict=True)])
    for label in np.unique(labels):
        weights[labels == label] *= shares.get(label, 0) / weights[labels == label].sum()
    return torch.from_numpy(weights)


def fit_heads(data: Samples) -> dict[str, np.ndarray]:
    torch.manual_seed(0)
    x = torch.from_numpy(data["features"]).float()
    mean, spread = x.mean(0), x.std(0).clamp(0.02)
    x = (x - mean) / spread
    named = set(data["sport"]) - {""}
    shares = dict.fromkeys(named, OTHER_SPORT_SHARE) | dict.fromkeys(SPORTS[:-1], 1.0) | SPORT_SHARES
    sports = [SPORTS.index(name if name in SPORTS else "other") for name in data["sport"]]
    subjects = [SUBJECTS.index(name) if name else UNKNOWN for name in data["subject"]]
    tasks = (
        (slice(len(SPORTS)), torch.tensor(sports), _chances(data["sport"], data["source"], shares)),
        (
            slice(len(SPORTS), None),
            torch.tensor(subjects),
            _chances(data["subject"], data["source"], SUBJECT_SHARES),
        ),
    )
    hidden, output = nn.Linear(x.shape[1], HIDDEN), nn.Linear(HIDDEN, len(SPORTS) + len(SUBJECTS))
    head = nn.Sequential(nn.Dropout(0.4), hidden, nn.ReLU(), nn.Dropout(0.3), output)
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=0.3, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 1.5e-3, total_steps=STEPS, pct_start=0.1)
    draws = [torch.multinomial(chances, STEPS * BATCH, True).view(STEPS, BATCH) for *_, chances in tasks]
    for step in range(STEPS):
        optimiser.zero_grad()
        for (columns, truth, _), rows in zip(tasks, draws, strict=True):
            batch = x[rows[step]]
            batch[torch.rand(BATCH) < EMBEDDING_DROPOUT, -EMBEDDING_SIZE:] = 0
            logits = head(batch)[:, columns]
            torch.autograd.backward(functional.cross_entropy(logits, truth[rows[step]], label_smoothing=0.03))
        optimiser.step()
        schedule.step()
    first = (hidden.weight / spread).detach().half()
    return {
        "hidden": first.T.numpy(),
        "hidden_bias": (hidden.bias - first.float() @ mean).detach().numpy(),
        "output": output.weight.T.detach().numpy(),
        "output_bias": output.bias.detach().numpy(),
    }


def export_network() -> None:
    images = [cv2.cvtColor(cut(picture.read(), WHOLE), cv2.COLOR_BGR2YCrCb) for picture in catalogue()[::80]]
    export(SceneNet().requires_grad_(False), pixels(np.stack(images)), MODELS / "scene.tflite")


if __name__ == "__main__":
    export_network()
    save_arrays(MODELS / "scene.npz", FEATURES, fit_heads(without_junk(samples())))

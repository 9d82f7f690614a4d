"""Trains the finder, and the number reader's two models.

python -m tools.train.numbers finder  # afresh, with rounds of mining in between
python -m tools.train.numbers torso   # on from its own weights
python -m tools.train.numbers digits  # likewise

A number after the name sets the CPU minutes of a round.
"""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from edge.vision.players.digits import MEND_GAIN
from tools.corpus import MODELS
from tools.train.mine import mine
from tools.train.nets import Residual, conv, export, fit, pixels, resume
from tools.train.number_samples import finder_sample
from tools.train.reader_samples import digit_sample, loose_crop, torso_sample


class Finder(nn.Module):
    """Per 16-pixel cell: a score and a box for each kind of object."""

    def __init__(self, kinds: int) -> None:
        super().__init__()
        self.body = nn.Sequential(
            conv(3, 24, stride=4, size=6),
            conv(24, 48, stride=2),
            Residual(conv(48, 48)),
            conv(48, 80, stride=2),
            Residual(conv(80, 80)),
            Residual(conv(80, 80)),
            Residual(conv(80, 80, size=5, groups=80), conv(80, 80, size=1)),
        )
        self.scores, self.boxes = nn.Conv2d(80, kinds, 1), nn.Conv2d(80, 4 * kinds, 1)
        nn.init.constant_(self.scores.bias, -4)  # type: ignore[arg-type]

    def forward(self, x: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        features = self.body(x)
        return self.scores(features), self.boxes(features)


class Digits(nn.Module):
    """Whether a whole number is legible, its tens (or none), its units, and how to mend its box."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            conv(3, 32, stride=2, size=4),
            conv(32, 64, stride=2),
            Residual(conv(64, 64)),
            Residual(conv(64, 64)),
            conv(64, 112, stride=2),
            Residual(conv(112, 112)),
            conv(112, 128, stride=2),
            nn.Conv2d(128, 192, 3),
            nn.BatchNorm2d(192),
            nn.ReLU(),
            nn.Conv2d(192, 25, 1),
        )

    def forward(self, x: torch.Tensor) -> tuple[torch.Tensor]:
        return (self.body(x),)


class Replay:
    """Shows each sample a few times, since making one costs about as much as learning from it."""

    def __init__(self, make: Callable[[], tuple[np.ndarray, Any]], capacity: int) -> None:
        self._make, self._count = make, 0
        # One block each: many small arrays among a training step's large ones fragment the heap.
        self._images, self._targets = (
            np.zeros((capacity, *np.shape(part)), np.asarray(part).dtype) for part in make()
        )
        self.batch(2000, 2000)

    def batch(self, size: int, fresh: int) -> tuple[np.ndarray, np.ndarray]:
        slots = np.arange(self._count, self._count + fresh) % len(self._images)
        for slot in slots:
            self._images[slot], self._targets[slot] = self._make()
        self._count += fresh
        slots = np.append(slots, np.random.randint(min(self._count, len(self._images)), size=size - fresh))
        return self._images[slots], self._targets[slots]


def _recolour(x: torch.Tensor) -> torch.Tensor:
    """Turn or drop the hue and change the contrast, so that a replayed sample is not the same picture."""
    count = len(x)
    angle = torch.randn(count) * (torch.rand(count) < 0.4) * 1.5
    mix = torch.zeros(count, 3, 3)
    mix[:, 0, 0] = 1
    mix[:, 1, 1] = mix[:, 2, 2] = angle.cos()
    mix[:, 1, 2], mix[:, 2, 1] = angle.sin(), -angle.sin()
    mix[torch.rand(count) < 0.1, :, 1:] = 0
    mix *= torch.empty(count, 1, 1).uniform_(0.75, 1.15)
    flat = x.permute(0, 2, 3, 1).reshape(count, -1, 3)
    return (flat @ mix).reshape(count, *x.shape[2:], 3).permute(0, 3, 1, 2)


def _finder_loss(
    model: Finder, images: np.ndarray, cells: np.ndarray, kind_weights: list[float]
) -> torch.Tensor:
    targets = torch.from_numpy(cells).float()
    scores, boxes = (output.float() for output in model(_recolour(pixels(images))))
    heat, weight = targets[:, :, 0], targets[:, :, 1] * torch.tensor(kind_weights)[:, None, None]
    focus = (scores.sigmoid() - heat).abs().detach() + 0.05
    missed = functional.binary_cross_entropy_with_logits(scores, heat, reduction="none")
    misplaced = (boxes.unflatten(1, (-1, 4)) - targets[:, :, 2:]).abs().sum(2)
    return (weight * (missed * focus + 0.6 * heat * misplaced)).sum() / 50


def train_finder(minutes: float = 8) -> None:
    for _ in range(3):
        model, replay = Finder(2), Replay(finder_sample, 25_000)
        fit("finder", model, partial(_numbers_and_faces_loss, model, replay), minutes, 4e-3)
        export(model, pixels(replay.batch(300, 0)[0]), MODELS / "finder.tflite")
        mine()


def _numbers_and_faces_loss(model: Finder, replay: Replay) -> torch.Tensor:
    return _finder_loss(model, *replay.batch(32, fresh=8), [1, 0.3])


def train_torso(minutes: float = 15) -> None:
    model, replay = Finder(1), Replay(torso_sample, 30_000)

    def loss() -> torch.Tensor:
        images, cells = replay.batch(64, fresh=14)
        return _finder_loss(model, images, cells[:, None], [1])

    path = MODELS / "torso.tflite"
    resume(model, path, pixels(replay.batch(500, 0)[0]))
    fit("torso", model, loss, minutes, 1.2e-3)
    export(model, pixels(replay.batch(300, 0)[0]), path)


def train_digits(minutes: float = 30) -> None:
    model, replay = Digits(), Replay(digit_sample, 60_000)

    def batch(size: int, fresh: int) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        images, labels = replay.batch(size, fresh)
        crops, views = zip(*map(loose_crop, images, labels), strict=True)
        return pixels(np.stack(crops)), torch.from_numpy(labels[:, :2]).long(), torch.tensor(views).float()

    def loss() -> torch.Tensor:
        crops, digits, views = batch(128, fresh=20)
        logits = model(_recolour(crops))[0].flatten(1).float()
        legible = views[:, 0]
        judged, readable, present = legible != 0.5, legible > 0, digits[:, 0] >= 0
        return (
            functional.binary_cross_entropy_with_logits(logits[judged, 0], legible[judged] * 0.99 + 0.005)
            + functional.cross_entropy(logits[readable, 1:12], digits[readable, 0], label_smoothing=0.01)
            + functional.cross_entropy(logits[readable, 12:22], digits[readable, 1], label_smoothing=0.01)
            + 0.25 * functional.smooth_l1_loss(logits[present, 22:], views[present, 1:] * MEND_GAIN, beta=0.3)
        )

    resume(model, MODELS / "digits.tflite", batch(1000, 0)[0])
    fit("digits", model, loss, minutes, 7e-4)
    export(model, batch(400, 0)[0], MODELS / "digits.tflite")


if __name__ == "__main__":
    trainers: dict[str, Callable[..., None]] = {
        "finder": train_finder,
        "torso": train_torso,
        "digits": train_digits,
    }
    trainers[sys.argv[1]](*map(float, sys.argv[2:]))

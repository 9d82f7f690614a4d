"""Trains the finder and the digit model.

python -m tools.train.numbers            # both, with rounds of mining in between
python -m tools.train.numbers finder 20  # one step, for so many CPU minutes
"""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from edge.vision.players.digits import NO_TENS
from tools.corpus import MODELS
from tools.train.nets import Residual, conv, export, fit, pixels
from tools.train.number_samples import digit_sample, finder_sample


class Finder(nn.Module):
    """Per 16-pixel cell: a score and a box for a number, and the same for a face."""

    def __init__(self) -> None:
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
        self.scores, self.boxes = nn.Conv2d(80, 2, 1), nn.Conv2d(80, 8, 1)
        nn.init.constant_(self.scores.bias, -4)  # type: ignore[arg-type]

    def forward(self, x: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        features = self.body(x)
        return self.scores(features), self.boxes(features)


class Digits(nn.Module):
    """Whether a whole number is legible, its tens (or none) and its units."""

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
            nn.Conv2d(192, 22, 1),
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

    def batch(self, size: int, fresh: int) -> tuple[torch.Tensor, np.ndarray]:
        slots = np.arange(self._count, self._count + fresh) % len(self._images)
        for slot in slots:
            self._images[slot], self._targets[slot] = self._make()
        self._count += fresh
        slots = np.append(slots, np.random.randint(min(self._count, len(self._images)), size=size - fresh))
        return pixels(self._images[slots]), self._targets[slots]


def _digit_example() -> tuple[np.ndarray, tuple[int, int]]:
    """A crop with its tens and units, which are -1 where no number is legible."""
    crop, text = digit_sample()
    return crop, (int(text[0]) if len(text) == 2 else NO_TENS, int(text[-1])) if text else (-1, -1)


def _recolour(x: torch.Tensor) -> torch.Tensor:
    """Turn the hue and change the contrast, so that a replayed sample is not the same picture."""
    count = len(x)
    angle = torch.randn(count) * (torch.rand(count) < 0.4) * 1.5
    mix = torch.zeros(count, 3, 3)
    mix[:, 0, 0] = 1
    mix[:, 1, 1] = mix[:, 2, 2] = angle.cos()
    mix[:, 1, 2], mix[:, 2, 1] = angle.sin(), -angle.sin()
    mix *= torch.empty(count, 1, 1).uniform_(0.75, 1.15)
    flat = x.permute(0, 2, 3, 1).reshape(count, -1, 3)
    return (flat @ mix).reshape(count, *x.shape[2:], 3).permute(0, 3, 1, 2)


def train_finder(minutes: float) -> None:
    model, replay = Finder(), Replay(finder_sample, 25_000)

    def loss() -> torch.Tensor:
        images, batch = replay.batch(32, fresh=8)
        targets = torch.from_numpy(batch).float()
        scores, boxes = (output.float() for output in model(_recolour(images)))
        heat, weight = targets[:, :, 0], targets[:, :, 1] * torch.tensor([1, 0.3])[:, None, None]
        focus = (scores.sigmoid() - heat).abs().detach() + 0.05
        missed = functional.binary_cross_entropy_with_logits(scores, heat, reduction="none")
        misplaced = (boxes.unflatten(1, (2, 4)) - targets[:, :, 2:]).abs().sum(2)
        return (weight * (missed * focus + 0.6 * heat * misplaced)).sum() / 50

    fit("finder", model, loss, minutes, 4e-3)
    export(model, replay.batch(300, 0)[0], MODELS / "finder.tflite")


def train_digits(minutes: float) -> None:
    model, replay = Digits(), Replay(_digit_example, 250_000)

    def loss() -> torch.Tensor:
        images, digits = replay.batch(128, fresh=40)
        logits = model(_recolour(images))[0].flatten(1).float()
        legible = torch.from_numpy(digits[:, 0] >= 0)
        tens, units = torch.from_numpy(digits)[legible].T
        return (
            functional.binary_cross_entropy_with_logits(logits[:, 0], legible.float() * 0.99 + 0.005)
            + functional.cross_entropy(logits[legible, 1:12], tens, label_smoothing=0.01)
            + functional.cross_entropy(logits[legible, 12:], units, label_smoothing=0.01)
        )

    fit("digits", model, loss, minutes, 3e-3)
    export(model, replay.batch(400, 0)[0], MODELS / "digits.tflite")


def main() -> None:
    from tools.train.mine import mine

    steps: dict[str, Callable[[float], None]] = {"finder": train_finder, "digits": train_digits}
    if sys.argv[1:]:
        steps[sys.argv[1]](float(sys.argv[2]))
        return
    train_finder(6)
    train_digits(6)
    mine()
    train_digits(20)
    mine()
    train_finder(16)
    train_digits(28)
    mine()
    train_digits(54)


if __name__ == "__main__":
    main()

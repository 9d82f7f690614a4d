"""Trains the sound model, on from its file if there is one: `python -m tools.train.sound [CPU_MINUTES]`."""

import random
import sys

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from edge.audio.features import FeatureStream
from edge.audio.model import BOUNDARY, FRAMES_PER_STEP, WINDOW_STEPS
from tools.corpus import MODELS
from tools.train.nets import Residual, conv, export, fit, pixels, resume
from tools.train.programmes import programme


def _over_time(channels: int, dilation: int) -> Residual:
    layer = nn.Conv2d(channels, channels, (3, 1), padding=(dilation, 0), dilation=(dilation, 1), bias=False)
    return Residual(layer, nn.BatchNorm2d(channels), nn.ReLU())


class SoundNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            nn.Conv2d(1, 32, (7, 6), (FRAMES_PER_STEP, 2), (1, 2), bias=False),
            nn.BatchNorm2d(32),
            nn.ReLU(),
            conv(32, 32, stride=(1, 2)),  # type: ignore[arg-type]
            conv(32, 48, stride=(1, 2)),  # type: ignore[arg-type]
            conv(48, 48, stride=(1, 2)),  # type: ignore[arg-type]
            nn.Conv2d(48, 96, (1, 4), bias=False),
            nn.BatchNorm2d(96),
            nn.ReLU(),
            *(_over_time(96, dilation) for dilation in (1, 2, 4, 8, 3, 1)),
            nn.Conv2d(96, BOUNDARY + 3, 1),
        )

    def forward(self, x: torch.Tensor) -> tuple[torch.Tensor]:
        return (self.body(x),)


def _mixed() -> tuple[np.ndarray, np.ndarray]:
    samples, truth = programme()
    return np.concatenate(
        [run.mel_bytes() for run in FeatureStream(FRAMES_PER_STEP * 20).push(samples)]
    ), truth


def main(minutes: float) -> None:
    model, pool = SoundNet(), [_mixed() for _ in range(100)]

    def batch() -> tuple[torch.Tensor, torch.Tensor]:
        if random.random() < 0.35:
            pool.append(_mixed())
        windows, truths = [], []
        for mel, truth in random.choices(pool, k=64):
            step = random.randint(0, len(mel) // FRAMES_PER_STEP - WINDOW_STEPS)
            windows.append(mel[step * FRAMES_PER_STEP : (step + WINDOW_STEPS) * FRAMES_PER_STEP, :, None])
            truths.append(truth[step : step + WINDOW_STEPS])
        return pixels(np.stack(windows)), torch.from_numpy(np.stack(truths))

    def loss() -> torch.Tensor:
        windows, truth = batch()
        logits = model(windows)[0][..., 0].transpose(1, 2).float()
        beliefs = logits[..., :BOUNDARY].log_softmax(-1)
        right = (beliefs + (truth[..., :BOUNDARY] - 1) * 50).logsumexp(-1)
        marks = truth[..., BOUNDARY:]
        missed = functional.binary_cross_entropy_with_logits(
            logits[..., BOUNDARY:], marks.clamp(2e-4, 1), reduction="none"
        )
        return (
            -right.mean()
            - 0.02 * beliefs.mean()
            + (missed * (marks >= 0) * torch.tensor([5, 3, 1.5])).sum(-1).mean()
        )

    if is_resumed := (path := MODELS / "sound.tflite").exists():
        resume(model, path, torch.cat([batch()[0] for _ in range(4)]))
    fit("sound", model, loss, minutes, 7e-4 if is_resumed else 3e-3)
    export(model, torch.cat([batch()[0] for _ in range(4)]), path)


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 26)

"""Trains the scoreboard's word finder and word reader: python -m tools.train.boards"""

import argparse
import random

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from edge.vision.scoreboard.strips import ALPHABET, CELL_PX, FARTHEST_EDGE_PX, Role
from tools.corpus import MODELS
from tools.train.board_samples import IGNORED, Examples
from tools.train.nets import Residual, conv, export, fit, pixels

_CROPS, _LINES, _DRAWN = 18, 10, 5
"""For each step."""
_LARGEST_LOGIT = 14


def _dilated(channels: int, rows: int, columns: int) -> Residual:
    layer = nn.Conv2d(channels, channels, 3, padding=(rows, columns), dilation=(rows, columns), bias=False)
    return Residual(layer, nn.BatchNorm2d(channels), nn.ReLU(inplace=True))


class WordFinder(nn.Module):
    """Each output position answers for 2 x 2 cells: upsampling would fix the size of the input."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            conv(1, 16, 2),
            conv(16, 32, 2),
            conv(32, 48, 2),
            _dilated(48, 1, 1),
            _dilated(48, 1, 3),
            _dilated(48, 2, 7),
            _dilated(48, 1, 2),
            _dilated(48, 2, 4),
            _dilated(48, 1, 1),
            conv(48, 80, size=1),
        )
        self.cores, self.roles, self.edges = (nn.Conv2d(80, 4 * count, 1) for count in (1, len(Role), 4))
        nn.init.constant_(self.cores.get_parameter("bias"), -3)

    def forward(self, x: torch.Tensor) -> tuple[torch.Tensor, ...]:
        features = self.body(x)
        return self.cores(features), self.roles(features), self.edges(features)


class WordReader(nn.Module):
    """Each output position holds the odds of two steps along the strip."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            conv(1, 16, 2),
            conv(16, 32),
            conv(32, 64, 2),
            Residual(conv(64, 64)),
            nn.Conv2d(64, 80, 3, (2, 1), 1, bias=False),
            nn.BatchNorm2d(80),
            nn.ReLU(inplace=True),
            nn.Conv2d(80, 128, 3, padding=(0, 1), bias=False),
            nn.BatchNorm2d(128),
            nn.ReLU(inplace=True),
            Residual(nn.Conv2d(128, 128, (1, 3), padding=(0, 1), bias=False), nn.BatchNorm2d(128), nn.ReLU()),
            nn.Conv2d(128, 2 * len(ALPHABET), 1),
        )

    def forward(self, x: torch.Tensor) -> tuple[torch.Tensor, ...]:
        return (self.body(x),)


def _grey(images: list[np.ndarray]) -> torch.Tensor:
    return pixels(np.stack(images)[..., None])


def _finder_loss(finder: WordFinder, examples: Examples) -> torch.Tensor:
    crops = random.choices(examples.crops, k=_CROPS)
    targets = torch.from_numpy(np.stack([each for _, each in crops])).float()
    outputs = finder(_grey([crop for crop, _ in crops]))
    cores, roles, edges = (functional.pixel_shuffle(output.float(), 2) for output in outputs)
    is_core, is_known = targets[:, 0] == 1, targets[:, 0] != IGNORED
    # A score is a cell or two, and would count for nothing beside a long name.
    weight = torch.where(targets[:, 1] == Role.SCORE, 3.0, 1.0)
    found = functional.binary_cross_entropy_with_logits(cores[:, 0], is_core.float(), reduction="none")
    named = functional.cross_entropy(roles, targets[:, 1].long(), reduction="none", label_smoothing=0.01)
    errors = functional.smooth_l1_loss(edges * CELL_PX, targets[:, 2:], reduction="none", beta=0.5)
    placed = (errors * torch.where(targets[:, 2:] < FARTHEST_EDGE_PX * 0.6, 1, 0.25)).mean(1)
    total = (found * weight * is_known).sum() + ((0.6 * named + 0.6 * placed) * weight * is_core).sum()
    return total / (_CROPS * 50)


def _reader_loss(reader: WordReader, examples: Examples) -> torch.Tensor:
    lines = [examples.line() for _ in range(_LINES)]
    logits = reader(_grey([line for line, _ in lines]))[0].float()
    steps = logits[:, :, 0].permute(2, 0, 1).unflatten(2, (2, -1)).permute(0, 2, 1, 3).flatten(0, 1)
    characters = torch.tensor([character for _, text in lines for character in text])
    lengths = [len(text) for _, text in lines]
    total = functional.ctc_loss(
        steps.log_softmax(2), characters, [len(steps)] * _LINES, lengths, reduction="sum", zero_infinity=True
    )
    # Logits that stay small keep their precision in int8.
    return total / len(characters) + 0.01 * functional.softshrink(logits, _LARGEST_LOGIT).square().mean()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=45, help="of CPU time; 0 only exports")
    parser.add_argument("--rate", type=float, default=4e-3)
    options = parser.parse_args()
    torch.set_num_threads(1)
    finder, reader, examples = WordFinder(), WordReader(), Examples()
    for _ in range(300):
        examples.draw()

    def loss() -> torch.Tensor:
        for _ in range(_DRAWN):
            examples.draw()
        return _finder_loss(finder, examples) + _reader_loss(reader, examples)

    fit("boards", nn.ModuleList([finder, reader]), loss, options.minutes, options.rate)
    export(finder, _grey([crop for crop, _ in examples.crops[-200:]]), MODELS / "board-finder.tflite")
    export(reader, _grey([examples.line()[0] for _ in range(200)]), MODELS / "board-reader.tflite")


if __name__ == "__main__":
    main()

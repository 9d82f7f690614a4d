"""Trains the people detector: `python -m tools.train.people [CPU_MINUTES]`."""

import sys
from functools import cache
from itertools import pairwise
from typing import Any

import cv2
import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import nn
from torch.nn import functional

from edge.vision.finder import CELL_PX
from tools.corpus import MODELS
from tools.train.nets import Residual, conv, export, fit, pixels
from tools.train.people_samples import SURE, Samples

BACKBONE = "timm/tf_mobilenetv3_small_minimal_100.in1k"
YCRCB_TO_RGB = torch.tensor([[1, 1.402, 0], [1, -0.714, -0.344], [1, 0, 1.772]])
# Width, height and count of the pictures in a batch, in turn.
BATCHES = ((256, 160, 24), (256, 160, 24), (224, 288, 16))
# The sizes of the people that each level answers for, in pixels. They overlap.
LEVEL_SIZES_PX = ((0, 88), (64, 10_000))
FROZEN = 4
CALIBRATION_CONTRAST = 0.75
# What the teacher is unsure of is mostly a spectator or a limb.
UNSURE_WEIGHT = 0.25
QUARTERS = np.array([(-0.25, -0.25), (0.25, -0.25), (-0.25, 0.25), (0.25, 0.25)])


class Halving(nn.Conv2d):
    """A depthwise convolution of stride 2. Torch finds its gradient 20 times faster at stride 1."""

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        if not self.training:
            return super().forward(x)
        whole = functional.conv2d(x, self.weight, padding=1, groups=self.groups)
        return functional.avg_pool2d(whole, 1, 2)


def backbone() -> tuple[nn.Sequential, nn.Sequential, nn.Sequential]:
    """MobileNetV3-small from its published weights, taking YCrCb: the layers to strides 8, 16 and 32."""
    weights = load_file(hf_hub_download(BACKBONE, "model.safetensors"))
    weights["conv_stem.weight"] = torch.einsum("oikl,ij->ojkl", weights["conv_stem.weight"], YCRCB_TO_RGB)

    def layer(name: str, norm: str, stride: int = 1, relu: bool = True) -> nn.Sequential:
        outputs, inputs, size, _ = weights[f"{name}.weight"].shape
        groups = outputs if inputs == 1 else 1
        made = conv(inputs * groups, outputs, stride, size, groups, relu)
        if groups > 1 and stride == 2:
            made[0] = Halving(outputs, outputs, 3, 2, 1, groups=groups, bias=False)
        for module, prefix in ((made[0], name), (made[1], norm)):
            module.load_state_dict({key: weights[f"{prefix}.{key}"] for key in module.state_dict()})
        return made

    def block(name: str, stride: int = 1) -> nn.Sequential:
        at = f"blocks.{name}"
        layers = (
            layer(f"{at}.conv_pw", f"{at}.bn1"),
            layer(f"{at}.conv_dw", f"{at}.bn2", stride),
            layer(f"{at}.conv_pwl", f"{at}.bn3", relu=False),
        )
        return nn.Sequential(*layers) if name.endswith("0") else Residual(*layers)

    stem = (
        layer("conv_stem", "bn1", 2),
        layer("blocks.0.0.conv_dw", "blocks.0.0.bn1", 2),
        layer("blocks.0.0.conv_pw", "blocks.0.0.bn2", relu=False),
    )
    return (
        nn.Sequential(*stem, block("1.0", 2), block("1.1")),
        nn.Sequential(block("2.0", 2), *map(block, ("2.1", "2.2", "3.0", "3.1"))),
        nn.Sequential(block("4.0", 2), block("4.1"), block("4.2")),
    )


class Head(nn.Module):
    """A score and a box for each quarter of a cell. Nothing is enlarged, so any size of picture will do."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.mix = nn.Sequential(
            conv(inputs, width, size=1), conv(width, width, groups=width), conv(width, 96, size=1)
        )
        self.scores, self.boxes = nn.Conv2d(96, 4, 1), nn.Conv2d(96, 16, 1)
        self.scores.bias = nn.Parameter(torch.full((4,), -3.5))
        self.boxes.bias = nn.Parameter(torch.tensor([[*at, -0.5, 0.2] for at in QUARTERS]).float().ravel())
        nn.init.normal_(self.boxes.weight, std=0.01)

    def forward(self, x: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        mixed = self.mix(x)
        return self.scores(mixed), self.boxes(mixed)


class PeopleNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.early, self.middle, self.late = backbone()
        self.early[:FROZEN].requires_grad_(False)
        self.detail = conv(24, 32, 2)
        self.small, self.large = Head(80, 96), Head(96, 160)

    def forward(self, x: torch.Tensor) -> tuple[torch.Tensor, ...]:
        self.early[:FROZEN].eval()
        early = self.early(x)
        middle = self.middle(early)
        return *self.small(torch.cat([self.detail(early), middle], 1)), *self.large(self.late(middle))


@cache
def anchors(width: int, height: int) -> np.ndarray:
    """For each output: its own x and y, its cell's x, y and side, and the sizes that it answers for."""
    return np.array(
        [
            ((x + 0.5 + dx) * cell, (y + 0.5 + dy) * cell, (x + 0.5) * cell, (y + 0.5) * cell, cell, *sizes)
            for cell, sizes in zip((CELL_PX, 2 * CELL_PX), LEVEL_SIZES_PX, strict=True)
            for y in range(height // cell)
            for x in range(width // cell)
            for dx, dy in QUARTERS
        ],
        np.float32,
    )


def targets(boxes: np.ndarray, points: np.ndarray) -> np.ndarray:
    """For each output: the box that it should give, that box's weight, and its score's weight."""
    wanted = np.zeros((len(points), 6), np.float32)
    wanted[:, 2:4] = wanted[:, 5] = 1
    if not len(boxes):
        return wanted
    left, top, right, bottom, score = boxes.T[:, :, None]
    x, y, _, _, cell, least, most = points.T
    size = np.maximum(bottom - top, right - left)
    across = (x - (left + right) / 2) / np.maximum(0.22 * (right - left), 0.3 * cell)
    down = (y - (top + bottom) / 2) / np.maximum(0.16 * (bottom - top), 0.4 * cell)
    distance = across**2 + down**2
    at_level = (least <= size) & (size < most)
    is_sure = score >= SURE
    claims = np.where(at_level & is_sure, distance, np.inf)
    owner, nearest = claims.argmin(0), claims.min(0)
    is_person = nearest < 1.2
    weight = np.exp(-nearest) * is_person
    totals = np.bincount(owner, weight, len(boxes))
    wanted[is_person, :4] = boxes[owner[is_person], :4]
    wanted[:, 4] = weight / np.sqrt(totals[owner] + 1e-6)
    wanted[~is_person & ((distance < 2) & at_level & ~is_sure).any(0), 5] = UNSURE_WEIGHT
    return wanted


def detection_loss(
    outputs: tuple[torch.Tensor, ...], wanted: torch.Tensor, points: np.ndarray
) -> torch.Tensor:
    """Generalised IoU for the boxes, and a focal loss that makes each score its box's IoU."""
    flat = [output.float().permute(0, 2, 3, 1).flatten(1) for output in outputs]
    logits, raw = torch.cat(flat[::2], 1), torch.cat(flat[1::2], 1).unflatten(1, (-1, 4))
    is_person = wanted[..., 4] > 0
    cells = torch.from_numpy(points[:, 2:5]).expand(len(logits), -1, -1)[is_person]
    raw, true, weight = raw[is_person], wanted[is_person][:, :4], wanted[is_person][:, 4]
    centre, half = cells[:, :2] + raw[:, :2] * cells[:, 2:], raw[:, 2:].clamp(max=4).exp() * cells[:, 2:]
    low, high = centre - half, centre + half
    both = (high.minimum(true[:, 2:]) - low.maximum(true[:, :2])).clamp(min=0).prod(1)
    either = 4 * half.prod(1) + (true[:, 2:] - true[:, :2]).prod(1) - both
    hull = (high.maximum(true[:, 2:]) - low.minimum(true[:, :2])).prod(1)
    box_loss = ((2 - both / either - either / hull) * weight).sum() / (weight.sum() + 1)
    quality = torch.zeros_like(logits).masked_scatter(is_person, (both / either).detach())
    focus = torch.where(is_person, 1.0, 2 * logits.detach().sigmoid() ** 1.5) * wanted[..., 5]
    score_loss = functional.binary_cross_entropy_with_logits(logits, quality, focus, reduction="sum")
    return 2 * box_loss + score_loss / (is_person.sum() + 1)


@torch.no_grad()
def equalise(model: PeopleNet, images: torch.Tensor) -> None:
    """Rescale channels so that each fills its layer's int8 range. What the model computes does not change."""
    blocks: list[Any] = [*model.early[3:], *model.middle, *model.late, model.small.mix, model.large.mix]
    pairs = [pair for chain in ([*model.early[:3], blocks[0][0]], *blocks) for pair in pairwise(chain)]
    peaks: dict[nn.Module, torch.Tensor] = {}
    hooks = [
        layer.register_forward_hook(lambda layer, _, out: peaks.update({layer: out.abs().amax((0, 2, 3))}))
        for layer, _ in pairs
    ]
    model.eval()(images)
    for hook in hooks:
        hook.remove()
    for layer, following in pairs:
        # A layer that mixes channels has one scale for all of their weights, so it takes only part of this.
        is_depthwise = following[0].groups > 1
        shares = (peaks[layer] / peaks[layer].max()).clamp(min=0.03) ** (1 if is_depthwise else 0.6)
        layer[1].weight /= shares
        layer[1].bias /= shares
        following[0].weight *= shares.view(-1, 1, 1, 1) if is_depthwise else shares.view(1, -1, 1, 1)


def save(model: PeopleNet, samples: Samples) -> None:
    # The ranges come from pictures of less contrast: clipping a rare peak costs less than coarse steps do.
    images = CALIBRATION_CONTRAST * pixels(np.stack([samples.draw(256, 160)[0] for _ in range(48)]))
    equalise(model, images)
    export(model, images, MODELS / "people.tflite")


def main(minutes: float) -> None:
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    model, samples, rng = PeopleNet(), Samples(), np.random.default_rng(0)

    def loss() -> torch.Tensor:
        width, height, count = BATCHES[rng.integers(len(BATCHES))]
        images, boxes = zip(*(samples.draw(width, height) for _ in range(count)), strict=True)
        points = anchors(width, height)
        wanted = torch.from_numpy(np.stack([targets(each, points) for each in boxes]))
        return detection_loss(model(pixels(np.stack(images))), wanted, points)

    fit("people", model, loss, minutes, 2e-3)
    save(model, samples)


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 45)

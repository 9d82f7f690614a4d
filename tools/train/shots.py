"""Trains the shot model: `python -m tools.train.shots [CPU_MINUTES]`."""

import sys

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import nn
from torch.nn import functional

from edge.events import SPORTS, VIEWS
from edge.vision.shots.shot_model import EMBEDDING_SIZE
from tools.corpus import MODELS
from tools.train.nets import Residual, conv, export, fit, pixels
from tools.train.shot_samples import sample

BACKBONE = "timm/mobilenetv4_conv_small.e2400_r224_in1k"
STRIDED = (
    "conv_stem",
    "blocks.0.0.conv",
    "blocks.1.0.conv",
    "blocks.2.0.dw_mid.conv",
    "blocks.3.0.dw_mid.conv",
)
YCRCB_TO_RGB = torch.tensor([[1, 1.402, 0], [1, -0.714, -0.344], [1, 0, 1.772]])


def weights_for_ycrcb(name: str) -> dict[str, torch.Tensor]:
    """A timm network's published weights, with its first layer changed to take our pixels."""
    weights = load_file(hf_hub_download(name, "model.safetensors"))
    to_standard = 128 / 255 / torch.tensor([0.229, 0.224, 0.225])
    offset = to_standard - torch.tensor([0.485, 0.456, 0.406]) / torch.tensor([0.229, 0.224, 0.225])
    stem = weights["conv_stem.weight"]
    weights["bn1.running_mean"] -= torch.einsum("oikl,i->o", stem, offset)
    weights["conv_stem.weight"] = torch.einsum("oikl,ij->ojkl", stem, to_standard[:, None] * YCRCB_TO_RGB)
    return weights


def backbone() -> tuple[nn.Sequential, nn.Sequential]:
    """MobileNetV4-small: the early layers and the rest."""
    weights = weights_for_ycrcb(BACKBONE)

    def layer(name: str, norm: str, relu: bool = True) -> nn.Sequential:
        outputs, inputs, size, _ = weights[f"{name}.weight"].shape
        groups = outputs if inputs == 1 else 1
        made = conv(inputs * groups, outputs, 1 + (name in STRIDED), size, groups, relu)
        for module, prefix in ((made[0], name), (made[1], norm)):
            module.load_state_dict({key: weights[f"{prefix}.{key}"] for key in module.state_dict()})
        return made

    def bottleneck(stage: int, index: int) -> nn.Sequential:
        parts = [f"blocks.{stage}.{index}.{part}" for part in ("dw_start", "pw_exp", "dw_mid", "pw_proj")]
        layers = [
            layer(f"{p}.conv", f"{p}.bn", p.endswith(("exp", "mid")))
            for p in parts
            if f"{p}.conv.weight" in weights
        ]
        return Residual(*layers) if index else nn.Sequential(*layers)

    def plain(name: str) -> nn.Sequential:
        return layer(f"blocks.{name}.conv", f"blocks.{name}.bn1")

    early = nn.Sequential(layer("conv_stem", "bn1"), *map(plain, ("0.0", "0.1", "1.0", "1.1")))
    return early, nn.Sequential(*(bottleneck(stage, i) for stage in (2, 3) for i in range(6)), plain("4.0"))


class ShotNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.early, self.late = backbone()
        self.early.requires_grad_(False)
        self.embed = conv(960, EMBEDDING_SIZE, size=1, relu=False)
        self.views = nn.Conv2d(960, len(VIEWS), 1)
        # These two only shape the embedding, and are not exported.
        self.sports = nn.Linear(EMBEDDING_SIZE, len(SPORTS))
        self.teacher = nn.Linear(EMBEDDING_SIZE, 384)

    def forward(self, x: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        self.early.eval()
        pooled = self.late(self.early(x)).mean((2, 3), keepdim=True)
        return self.views(pooled), self.embed(pooled)


def main(minutes: float) -> None:
    model = ShotNet()

    def loss() -> torch.Tensor:
        images, views, sports, taught = zip(*(sample() for _ in range(48)), strict=True)
        view_logits, embedding = (output.flatten(1) for output in model(pixels(np.stack(images))))
        known = torch.tensor([vector is not None for vector in taught])
        targets = torch.from_numpy(np.stack([vector for vector in taught if vector is not None]))
        return (
            functional.cross_entropy(view_logits.float(), torch.tensor(views), label_smoothing=0.05)
            + 0.5
            * functional.cross_entropy(
                model.sports(embedding).float(), torch.tensor(sports), label_smoothing=0.1
            )
            + 6 * (1 - functional.cosine_similarity(model.teacher(embedding[known]).float(), targets)).mean()
        )

    sample()
    fit("shots", model, loss, minutes, 1e-3)
    export(model, pixels(np.stack([sample()[0] for _ in range(200)])), MODELS / "shots.tflite")


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 50)

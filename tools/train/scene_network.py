"""EfficientNet-Lite0 as published, without its classifier: general features of a picture."""

import torch
from torch import nn

from tools.train.nets import Residual, conv
from tools.train.shots import weights_for_ycrcb

BACKBONE = "timm/efficientnet_lite0.ra_in1k"
# Each stage's stride and number of blocks, after the first.
STAGES = ((2, 2), (2, 2), (2, 3), (1, 3), (2, 4), (1, 1))


class SceneNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        weights = weights_for_ycrcb(BACKBONE)

        def layer(block: str, name: str, norm: str, stride: int = 1, relu: bool = True) -> nn.Sequential:
            outputs, inputs, size, _ = weights[f"{block}{name}.weight"].shape
            groups = outputs if inputs == 1 else 1
            made = conv(inputs * groups, outputs, stride, size, groups, relu=False)
            for module, part in ((made[0], name), (made[1], norm)):
                module.load_state_dict({key: weights[f"{block}{part}.{key}"] for key in module.state_dict()})
            return made.append(nn.ReLU6()) if relu else made

        self.layers = nn.Sequential(
            layer("", "conv_stem", "bn1", 2),
            layer("blocks.0.0.", "conv_dw", "bn1"),
            layer("blocks.0.0.", "conv_pw", "bn2", relu=False),
        )
        for stage, (stride, count) in enumerate(STAGES, 1):
            for index in range(count):
                block = f"blocks.{stage}.{index}."
                parts = (
                    layer(block, "conv_pw", "bn1"),
                    layer(block, "conv_dw", "bn2", 1 if index else stride),
                    layer(block, "conv_pwl", "bn3", relu=False),
                )
                self.layers.append(Residual(*parts) if index else nn.Sequential(*parts))
        self.layers.append(layer("", "conv_head", "bn2"))
        self.eval()

    def forward(self, x: torch.Tensor) -> tuple[torch.Tensor]:
        return (self.layers(x).mean((2, 3), keepdim=True),)

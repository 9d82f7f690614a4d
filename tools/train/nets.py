"""What the picture and sound networks share: a layer, a training loop and the int8 export."""

import math
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from torch import nn

from tools.corpus import cached


def conv(
    inputs: int, outputs: int, stride: int = 1, size: int = 3, groups: int = 1, relu: bool = True
) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, size, stride, (size - 1) // 2, groups=groups, bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True) if relu else nn.Identity(),
    )


class Residual(nn.Sequential):
    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return x + super().forward(x)


def pixels(images: np.ndarray) -> torch.Tensor:
    """A batch of 8-bit pictures on the scale that `edge.inference.Network` feeds them."""
    return (torch.from_numpy(images).permute(0, 3, 1, 2).float() - 128) / 128


def fit(name: str, model: nn.Module, loss: Callable[[], torch.Tensor], minutes: float, rate: float) -> None:
    """Train for a span of CPU time, from the checkpoint of this name if there is one."""
    checkpoint = cached(f"{name}.pt")
    if checkpoint.exists():
        model.load_state_dict(torch.load(checkpoint))
    model.to(memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    optimiser = torch.optim.AdamW(model.parameters(), rate, weight_decay=0.03, fused=True)
    began, saved, losses = time.process_time(), 0.0, []
    while (spent := (time.process_time() - began) / 60) < minutes:
        share = spent / minutes
        optimiser.param_groups[0]["lr"] = rate * min(share * 25 + 0.02, 0.5 + 0.5 * math.cos(math.pi * share))
        with torch.autocast("cpu", torch.bfloat16):
            value = loss()
        optimiser.zero_grad()
        value.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 5)
        optimiser.step()
        losses.append(value.item())
        if spent > saved + 1:
            print(f"{name}: minute {spent:.0f}, {len(losses)} steps, loss {np.mean(losses):.4f}", flush=True)
            torch.save(model.state_dict(), checkpoint)
            saved, losses = spent, []
    torch.save(model.state_dict(), checkpoint)
    model.eval()


class _ChannelsLast(nn.Module):
    def __init__(self, model: nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, x: torch.Tensor) -> torch.Tensor | tuple[torch.Tensor, ...]:
        outputs = self.model(x.permute(0, 3, 1, 2))
        return tuple(output.permute(0, 2, 3, 1) for output in outputs)


def export(model: nn.Module, samples: Iterable[torch.Tensor], path: Path) -> None:
    """Write `model`, which returns a tuple of feature maps, as int8 calibrated on `samples`."""
    import litert_torch
    from ai_edge_quantizer import calibrator, quantizer, recipe, recipe_manager
    from ai_edge_quantizer.utils import qsv_utils

    inputs = [sample[None].permute(0, 2, 3, 1).contiguous() for sample in samples]
    # Pin the range of the input, so that its int8 form is a byte with the top bit flipped.
    inputs = [x.clamp(-1, 127 / 128) for x in inputs]
    inputs[0].view(-1)[:2] = torch.tensor([-1, 127 / 128])
    plain = _ChannelsLast(model.to(memory_format=torch.contiguous_format)).eval()  # type: ignore[call-overload]
    with TemporaryDirectory() as folder:
        floats = f"{folder}/float.tflite"
        litert_torch.convert(plain, (inputs[0],)).export(floats)
        recipes = recipe_manager.RecipeManager()
        recipes.load_quantization_recipe(recipe.static_wi8_ai8())
        # The default moving average of ranges clips the logits.
        ranges = calibrator.Calibrator(floats, num_threads=1, qsv_update_func=qsv_utils.min_max_update)
        ranges.calibrate({"serving_default": [{"args_0": x.numpy()} for x in inputs]}, recipes)
        quantised = quantizer.Quantizer(floats)
        quantised.load_quantization_recipe(recipe.static_wi8_ai8())
        quantised.quantize(ranges.get_model_qsvs()).export_model(str(path), overwrite=True)

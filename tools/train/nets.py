"""What the picture and sound networks share: a layer, a training loop and the int8 export."""

import math
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from torch import nn

from tools.corpus import cached

_FILTER_RMS = 0.07


def fast_type() -> torch.dtype:
    """Where the processor has no bfloat16, torch emulates it a hundred times slower."""
    return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32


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


def _stored_convolutions(path: Path) -> list[tuple[torch.Tensor, torch.Tensor]]:
    """The weights and biases of an int8 model, as floats, in the order that they run."""
    from ai_edge_litert.interpreter import Interpreter, OpResolverType

    plain = OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
    interpreter = Interpreter(str(path), experimental_op_resolver_type=plain)
    scales = {
        tensor["index"]: tensor["quantization_parameters"]["scales"]
        for tensor in interpreter.get_tensor_details()
    }
    layers = []
    for operator in interpreter._get_ops_details():
        if operator["op_name"] in ("CONV_2D", "DEPTHWISE_CONV_2D"):
            weight, bias = operator["inputs"][1:]
            order = (0, 3, 1, 2) if operator["op_name"] == "CONV_2D" else (3, 0, 1, 2)
            weights = interpreter.get_tensor(weight).transpose(order) * scales[weight][:, None, None, None]
            layers.append((torch.tensor(weights), torch.tensor(interpreter.get_tensor(bias) * scales[bias])))
    return layers


@torch.no_grad()
def resume(model: nn.Module, path: Path, samples: torch.Tensor) -> None:
    """Start `model` from an int8 one with the same layers. A head may have more or fewer outputs.

    Export folded each batch norm into its convolution; `samples` give the statistics to unfold them.
    """
    stored = _stored_convolutions(path)
    layers = [layer for layer in model.modules() if isinstance(layer, nn.Conv2d | nn.BatchNorm2d)]
    hooks = []
    for layer, following in zip(layers, [*layers[1:], None], strict=True):
        if not isinstance(layer, nn.Conv2d):
            continue
        weights, bias = stored.pop(0)
        if isinstance(following, nn.BatchNorm2d):
            # The norm undoes any scale, which only decides how far a step of the optimiser turns a filter.
            gain = (weights.square().mean((1, 2, 3)).sqrt() / _FILTER_RMS).clamp(min=1e-6)
            layer.weight.copy_(weights / gain[:, None, None, None])
            if layer.bias is not None:
                layer.bias.zero_()
            hooks.append(following.register_forward_pre_hook(partial(_unfold, gain, bias)))
        else:
            assert layer.bias is not None
            count = min(len(bias), len(layer.bias))
            layer.weight.zero_()[:count], layer.bias.zero_()[:count] = weights[:count], bias[:count]
    model.eval()(samples)
    for hook in hooks:
        hook.remove()


def _unfold(gain: torch.Tensor, bias: torch.Tensor, norm: Any, inputs: tuple[torch.Tensor]) -> None:
    variance, mean = torch.var_mean(inputs[0], (0, 2, 3))
    norm.running_mean.copy_(mean)
    norm.running_var.copy_(variance)
    norm.weight.copy_(gain * (variance + norm.eps).sqrt())
    norm.bias.copy_(gain * mean + bias)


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
        with torch.autocast("cpu", torch.bfloat16, enabled=fast_type() == torch.bfloat16):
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

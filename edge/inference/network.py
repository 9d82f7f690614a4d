"""Runs a quantised LiteRT model on one thread."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from edge.files import quiet_libraries, read_limited

# Enough for the levels of a pyramid and a tile; an interpreter holds buffers for one input size.
_SIZES_KEPT = 4


def softmax(logits: np.ndarray) -> np.ndarray:
    odds = np.exp(logits - logits.max(-1, keepdims=True))
    return odds / odds.sum(-1, keepdims=True)


@dataclass
class _Sized:
    interpreter: Any
    input_index: int
    outputs: list[tuple[int, np.float32, np.float32]]


class Network:
    """One input, any outputs. Bytes go into an int8 model; floats into one with int8 weights."""

    def __init__(self, model: Path | bytes) -> None:
        self._model = read_limited(model, "model", 100) if isinstance(model, Path) else model
        self._sized: dict[tuple[int, ...], _Sized] = {}

    def __call__(self, x: np.ndarray) -> list[np.ndarray]:
        sized = self._sized.get(x.shape) or self._prepare(x.shape)
        if x.dtype == np.uint8:
            np.bitwise_xor(x, 128, out=sized.interpreter.tensor(sized.input_index)()[0].view(np.uint8))
        else:
            sized.interpreter.set_tensor(sized.input_index, x[None])
        sized.interpreter.invoke()
        return [
            (sized.interpreter.get_tensor(index)[0] - zero) * scale for index, scale, zero in sized.outputs
        ]

    def _prepare(self, shape: tuple[int, ...]) -> _Sized:
        with quiet_libraries():
            from ai_edge_litert.interpreter import Interpreter

        interpreter = Interpreter(model_content=self._model, num_threads=1)
        input_index = interpreter.get_input_details()[0]["index"]
        interpreter.resize_tensor_input(input_index, (1, *shape))
        with quiet_libraries():
            interpreter.allocate_tensors()
        outputs = [
            (
                output["index"],
                np.float32(output["quantization"][0] or 1),
                np.float32(output["quantization"][1]),
            )
            for _, output in sorted(interpreter.get_signature_runner().get_output_details().items())
        ]
        if len(self._sized) == _SIZES_KEPT:
            del self._sized[next(iter(self._sized))]
        self._sized[shape] = _Sized(interpreter, input_index, outputs)
        return self._sized[shape]

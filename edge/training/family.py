"""The highlight paper's models from one definition, and their export as quantised LSTM steps.

STIM has an LSTM over seconds for each input. MTIM adds one over half-minutes. With both chat and
sound they are M-STIM and M-MTIM. MLP, with no memory, is the paper's baseline.
"""

from collections.abc import Sequence
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from edge.files import quiet_libraries
from edge.highlights.features import BUCKETS, SHAPE_SIZE, SOUND_SIZE
from edge.highlights.model import FEATURES, LONG_S, bag_weight
from edge.inference import save_arrays
from edge.training.matches import Example

EMBEDDING, HIDDEN = 16, 32
WIDTHS = {"chat": SHAPE_SIZE + EMBEDDING, "sound": SOUND_SIZE}
DELAYS_S = {"chat": 20, "sound": 4}
_BATCH, _WORD_DROPOUT = 24, 0.8


class Tower(nn.Module):
    """Reads a match in one direction."""

    def __init__(self, kind: str, inputs: Sequence[str]) -> None:
        super().__init__()
        self.widths, self.intervals = (
            [WIDTHS[name] for name in inputs],
            {"mlp": 0, "stim": 1, "mtim": 2}[kind],
        )
        self.lstms = nn.ModuleList(
            nn.LSTM(width, HIDDEN, batch_first=True) for width in self.widths for _ in range(self.intervals)
        )
        self.head = nn.Sequential(
            nn.Dropout(0.15),
            nn.Linear(len(self.lstms) * HIDDEN or sum(self.widths), 32),
            nn.ReLU(),
            nn.Linear(32, 1),
        )
        self.state_size = 2 * HIDDEN * len(self.lstms) + sum(self.widths)

    def own_input(self, lstm: int, x: torch.Tensor) -> torch.Tensor:
        source = lstm // self.intervals
        return x.narrow(-1, sum(self.widths[:source]), self.widths[source])

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        states = []
        for index, lstm in enumerate(self.lstms):
            part = self.own_input(index, x)
            if index % self.intervals:
                # An interval's state is known from its last second on.
                means = functional.avg_pool1d(
                    functional.pad(part.transpose(1, 2), (0, LONG_S)), LONG_S
                ).transpose(1, 2)
                held = lstm(means)[0].repeat_interleave(LONG_S, 1)
                states.append(functional.pad(held, (0, 0, LONG_S - 1, 0))[:, : x.shape[1]])
            else:
                states.append(lstm(part)[0])
        return self.head(torch.cat(states, -1) if states else x)[..., 0]


class _Step(nn.Module):
    """One second of a tower, in the form that `edge.highlights.model` runs."""

    def __init__(self, tower: Tower) -> None:
        super().__init__()
        self.tower = tower

    def forward(self, packed: torch.Tensor) -> torch.Tensor:
        tower, width = self.tower, sum(self.tower.widths)
        x, tick, total, *memory = packed.split([width, 1, width, *[HIDDEN] * (2 * len(tower.lstms))], -1)
        total = total + x
        for index, lstm in enumerate(tower.lstms):
            is_long, (h, c) = index % tower.intervals, memory[2 * index : 2 * index + 2]
            part = tower.own_input(index, total / LONG_S if is_long else x)
            gates = functional.linear(part, lstm.weight_ih_l0, lstm.bias_ih_l0) + functional.linear(
                h, lstm.weight_hh_l0, lstm.bias_hh_l0
            )
            admit, keep, new, show = gates.chunk(4, -1)
            cell = keep.sigmoid() * c + admit.sigmoid() * new.tanh()
            share = tick if is_long else 1
            memory[2 * index : 2 * index + 2] = (
                h + share * (show.sigmoid() * cell.tanh() - h),
                c + share * (cell - c),
            )
        return torch.cat(
            [tower.head(torch.cat(memory[::2], -1) if memory else x), total * (1 - tick), *memory], -1
        )


class Family(nn.Module):
    """A live tower, which answers for a few seconds ago, and a pair that reads the match both ways."""

    def __init__(self, kind: str, inputs: Sequence[str], examples: Sequence[Example]) -> None:
        super().__init__()
        self.inputs, self.delay_s = inputs, min(DELAYS_S[name] for name in inputs)
        self.towers = nn.ModuleDict(
            {f"{name}_tower": Tower(kind, inputs) for name in ("live", "forward", "backward")}
        )
        # A subword from only a few matches is a team or a name, and teaches nothing about the next.
        matches = sum(
            np.bincount(np.concatenate(example.tokens), minlength=BUCKETS) > 0 for example in examples
        )
        self.known = torch.from_numpy(np.asarray(matches >= max(1, round(len(examples) * 0.25))))
        self.table = nn.Parameter(torch.randn(BUCKETS, EMBEDDING) * 0.02)

    def rows(self, windows: Sequence[tuple[Example, int, int]]) -> torch.Tensor:
        parts = []
        if "chat" in self.inputs:
            seconds = [tokens for example, start, end in windows for tokens in example.tokens[start:end]]
            tokens, counts = (
                torch.from_numpy(np.concatenate(seconds)).long(),
                torch.tensor([len(second) for second in seconds]),
            )
            weights = self.known[tokens] * functional.dropout(
                torch.ones(len(tokens)), _WORD_DROPOUT, self.training
            )
            bags = functional.embedding_bag(
                tokens, self.table, counts.cumsum(0) - counts, mode="sum", per_sample_weights=weights
            )
            words = (bags * bag_weight(counts[:, None])).unflatten(0, (len(windows), -1))
            if self.training:
                # Some windows go without words, as chat in an unknown language will.
                words = (
                    words * (torch.rand(len(windows), 1, 1) > 0.15)
                    + torch.randn(len(windows), 1, EMBEDDING) * 0.03
                )
            parts += [
                torch.from_numpy(np.stack([example.shape[start:end] for example, start, end in windows])),
                words,
            ]
        if "sound" in self.inputs:
            parts.append(
                torch.from_numpy(np.stack([example.sound[start:end] for example, start, end in windows]))
            )
        return torch.cat(parts, -1)

    def forward(self, x: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Logits for each second: as decided live, and with the whole match known."""
        live, forward, backward = self.towers.values()
        return live(functional.pad(x, (0, 0, 0, self.delay_s)))[:, self.delay_s :], forward(x) + backward(
            x.flip(1)
        ).flip(1)

    @torch.no_grad()
    def score(self, example: Example) -> tuple[np.ndarray, np.ndarray]:
        live, whole = self(self.rows([(example, 0, len(example.labels))]))
        return live[0].numpy(), whole[0].numpy()

    def fit(self, examples: Sequence[Example], steps: int, window_s: int = 100) -> None:
        """On short windows, so that nothing is learned from the position in a match."""
        rng, lengths = np.random.default_rng(0), np.array([len(example.labels) for example in examples])
        length = min(window_s, int(lengths.min()))
        groups = [{"params": self.towers.parameters()}, {"params": [self.table], "weight_decay": 0.3}]
        optimiser = torch.optim.AdamW(groups, weight_decay=0.1, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(
            optimiser, [6e-3, 8e-3], total_steps=steps, pct_start=0.1
        )
        self.train()
        for _ in range(steps):
            chosen = [examples[i] for i in rng.choice(len(examples), _BATCH, p=lengths / lengths.sum())]
            starts = [
                int(
                    np.clip(
                        rng.integers(-length // 2, len(one.labels) - length // 2), 0, len(one.labels) - length
                    )
                )
                for one in chosen
            ]
            windows = [(one, start, start + length) for one, start in zip(chosen, starts, strict=True)]
            labels = torch.from_numpy(
                np.stack([one.labels[start:end] for one, start, end in windows])
            ).float()
            logits = torch.stack(self(self.rows(windows)))
            loss = 2 * functional.binary_cross_entropy_with_logits(logits, labels.expand_as(logits))
            optimiser.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(self.parameters(), 1)
            optimiser.step()
            schedule.step()
        self.eval()

    @torch.no_grad()
    def save(self, path: Path) -> None:
        arrays = {
            name.removesuffix("_tower"): quantised(_Step(tower), sum(tower.widths) + 1 + tower.state_size)
            for name, tower in self.towers.items()
        }
        if "chat" in self.inputs:
            table = (self.table * self.known[:, None]).numpy()
            scale = np.abs(table).max() / 127 + 1e-9
            arrays |= {"table": np.round(table / scale).astype(np.int8), "table_scale": scale}
        save_arrays(
            path,
            FEATURES,
            {
                **arrays,
                "inputs": self.inputs,
                "delay_s": self.delay_s,
                "state_size": self.towers["live_tower"].state_size,
            },
        )


def quantised(step: nn.Module, width: int) -> np.ndarray:
    """The bytes of a TFLite graph with int8 weights. States stay float: in int8 they drift by 3%."""
    import litert_torch
    from ai_edge_quantizer import quantizer, recipe

    with TemporaryDirectory() as folder, redirect_stdout(StringIO()), quiet_libraries():
        litert_torch.convert(step.eval(), (torch.zeros(1, width),)).export(f"{folder}/step.tflite")
        made = quantizer.Quantizer(f"{folder}/step.tflite")
        made.load_quantization_recipe(recipe.dynamic_wi8_afp32())
        return np.frombuffer(made.quantize().quantized_model, np.uint8)

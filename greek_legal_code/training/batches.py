"""Batches of examples, for training and for inference. An example is a dict of sequences of ids."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from accelerate import PartialState
from accelerate.utils import gather_object
from transformers import is_torch_xla_available

from greek_legal_code.parallel import batched
from greek_legal_code.training.hardware import autocast

Example = dict[str, Any]
IGNORED = -100
_GROUPED_BATCHES = 50


@dataclass(frozen=True)
class Padder:
    """Pads to the longest example; on XLA, which compiles for each shape, to one of a few widths."""

    pad_id: int
    max_length: int

    def __call__(self, examples: Sequence[Example]) -> dict[str, torch.Tensor]:
        lengths = np.array([len(example["input_ids"]) for example in examples])
        width = int(lengths.max())
        if is_torch_xla_available():
            width = min(max(64, 1 << (width - 1).bit_length()), self.max_length)
        filled = np.arange(width) < lengths[:, None]
        batch = {"attention_mask": filled.astype(np.int64)}
        for name in examples[0]:
            if name == "labels":
                batch[name] = np.array([example[name] for example in examples], np.int64)
            else:
                batch[name] = np.full(filled.shape, {"input_ids": self.pad_id, "tags": IGNORED}.get(name, 0), np.int64)
                batch[name][filled] = np.concatenate([example[name] for example in examples])
        return {name: torch.from_numpy(array) for name, array in batch.items()}


class LengthSampler(torch.utils.data.Sampler[int]):
    """Batches of like length in a random order. Trainer's own draws on the global generator, and so cannot resume."""

    def __init__(self, lengths: Sequence[int], batch_size: int, seed: int) -> None:
        self._lengths, self._batch_size, self._seed, self._epoch = np.array(lengths), batch_size, seed, 0

    def __len__(self) -> int:
        return len(self._lengths)

    def set_epoch(self, epoch: int) -> None:
        self._epoch = epoch

    def __iter__(self) -> Iterator[int]:
        random, size = np.random.default_rng([self._seed, self._epoch]), self._batch_size
        groups = batched(random.permutation(len(self)).tolist(), size * _GROUPED_BATCHES)
        order = np.array([index for group in groups for index in sorted(group, key=self._lengths.__getitem__)])
        whole = len(order) // size * size
        yield from [*random.permutation(order[:whole].reshape(-1, size)).ravel().tolist(), *order[whole:].tolist()]


def infer(
    model: torch.nn.Module,
    run: Callable[..., torch.Tensor],
    examples: Sequence[Example],
    collate: Callable[[Sequence[Example]], dict[str, torch.Tensor]],
    batch_size: int = 32,
    shared: bool = False,
) -> list[np.ndarray]:
    """`run`'s row for each example, in order. With `shared`, every process must call this, and each does its part."""
    device = next(model.parameters()).device
    order = sorted(range(len(examples)), key=lambda index: len(examples[index]["input_ids"]))
    state = PartialState() if shared and device.type != "xla" and torch.distributed.is_initialized() else None
    if device.type == "cpu" and examples:  # Small batches stay in the processor's cache.
        batch_size = min(batch_size, max(1, 2048 // len(examples[order[len(order) // 2]]["input_ids"])))
    batches = list(batched(order, batch_size))
    rows: list[tuple[int, np.ndarray]] = []
    model.eval()
    for indices in batches[state.process_index :: state.num_processes] if state else batches:
        filler = [indices[-1]] * (batch_size - len(indices)) if device.type == "xla" else []
        inputs = {name: each.to(device) for name, each in collate([examples[n] for n in indices + filler]).items()}
        with torch.no_grad(), autocast(device):
            rows += zip(indices, run(**inputs).float().cpu().numpy(), strict=False)
    return [row for _, row in sorted(gather_object(rows) if state else rows, key=lambda pair: pair[0])]

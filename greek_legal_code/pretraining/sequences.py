"""Packed, masked sequences. Each is a function of the seed and its index, so a run resumes exactly on any worker.

Every sequence is full and has the same number of prediction slots: there is no padding, and XLA sees one shape.
"""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch

from greek_legal_code.pretraining.settings import Pretraining
from greek_legal_code.training.batches import IGNORED, Example

_LONGEST_WORD = 16  # tokens


class Sequences(torch.utils.data.Dataset[Example]):
    def __init__(self, file: tuple[Path, str], tokenizer: Any, settings: Pretraining, length: int, seed: int) -> None:
        self._file, self._settings, self._seed = file, settings, seed
        self._cls, self._sep, self._mask = tokenizer.cls_token_id, tokenizer.sep_token_id, tokenizer.mask_token_id
        self._width = length - 2 - settings.next_sentence
        self._slots = max(1, min(round(settings.mask_rate * self._width), settings.max_predictions or length))
        pieces = [piece or "" for piece in tokenizer.convert_ids_to_tokens(list(range(len(tokenizer))))]
        if any(piece.startswith("##") and piece[2:].isalpha() for piece in pieces):  # WordPiece marks what continues,
            self._opens_word = np.array([not piece.startswith("##") for piece in pieces])
        else:  # and the others what opens.
            self._opens_word = np.array([piece.startswith(("▁", "Ġ")) or not piece[:1].isalnum() for piece in pieces])
        self._is_ordinary = ~np.isin(np.arange(len(pieces)), tokenizer.all_special_ids)
        self._ordinary = np.flatnonzero(self._is_ordinary)
        self.per_pass = max(1, len(self.tokens) // self._width)
        self.count = self.per_pass
        """How many the run reads; past `per_pass`, further passes follow with fresh cuts, order and masks."""
        self._pass: tuple[int, np.ndarray] = -1, np.zeros(0)

    @cached_property
    def tokens(self) -> np.ndarray:
        return np.asarray(np.memmap(self._file[0], self._file[1], "r"))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "tokens"}

    def __len__(self) -> int:
        return self.count

    def __getitem__(self, index: int) -> Example:
        number, place = divmod(index, self.per_pass)
        if self._pass[0] != number:
            shuffler = np.random.default_rng([self._seed, 0, number])
            self._pass = number, shuffler.permutation(self.per_pass) * self._width + shuffler.integers(self._width)
        random = np.random.default_rng([self._seed, 1, index])
        body = self._read(self._pass[1][place], self._width)
        if not self._settings.next_sentence:
            return self._masked(np.concatenate([[self._cls], body, [self._sep]]), random)
        cuts = np.flatnonzero(self._opens_word[body[4:-4]]) + 4
        cut, is_random = random.choice(cuts) if len(cuts) else self._width // 2, int(random.integers(2))
        second = self._read(int(random.integers(len(self.tokens))), self._width - cut) if is_random else body[cut:]
        ids = np.concatenate([[self._cls], body[:cut], [self._sep], second, [self._sep]])
        return self._masked(ids, random) | {
            "token_type_ids": (np.arange(len(ids)) > cut + 1).astype(np.int64),
            "is_random": is_random,
        }

    def _read(self, start: int, count: int) -> np.ndarray:
        """From the first word that opens at `start` or later. The stream's end joins its beginning."""
        ids = self.tokens[np.arange(start, start + count + _LONGEST_WORD) % len(self.tokens)]
        first = self._opens_word[ids[:_LONGEST_WORD]].argmax()
        return ids[first : first + count].astype(np.int64)

    def _masked(self, ids: np.ndarray, random: np.random.Generator) -> Example:
        candidates = np.flatnonzero(self._is_ordinary[ids])
        words = self._opens_word[ids].cumsum()[candidates] if self._settings.whole_words else candidates
        ranks = random.permutation(len(ids) + 1)[words]
        order = np.argsort(ranks, kind="stable")
        chosen = order[: self._slots]
        if len(order) > self._slots and ranks[order[0]] != ranks[order[self._slots]]:
            chosen = chosen[ranks[chosen] != ranks[order[self._slots]]]  # The word that does not fit stays whole.
        masked = candidates[chosen]
        positions, labels = np.zeros(self._slots, np.int64), np.full(self._slots, IGNORED, np.int64)
        positions[: len(masked)], labels[: len(masked)] = masked, ids[masked]
        draws, others = (
            random.random(len(masked)),
            self._ordinary[random.integers(len(self._ordinary), size=len(masked))],
        )
        ids[masked] = np.where(draws < 0.8, self._mask, np.where(draws < 0.9, others, ids[masked]))
        return {"input_ids": ids, "positions": positions, "labels": labels}


def stack(examples: Sequence[Example]) -> dict[str, torch.Tensor]:
    return {name: torch.from_numpy(np.array([example[name] for example in examples])) for name in examples[0]}

"""A fine-tuned model that judges pairs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import softmax
from transformers import AutoModelForSequenceClassification

from greek_legal_code.dataset.held_out import for_scoring
from greek_legal_code.dataset.sources import Source
from greek_legal_code.errors import TooLargeError, UserError
from greek_legal_code.nli.pairs import LABELS, Pair, read_pairs
from greek_legal_code.parallel import batched
from greek_legal_code.scoring.classes import score_labels
from greek_legal_code.text.greek import repair
from greek_legal_code.training.batches import Example
from greek_legal_code.training.encoders import Encoder

KIND = "NLI model"


@dataclass(frozen=True)
class EntailmentModel:
    encoder: Encoder

    @classmethod
    def load(cls, folder: Source) -> "EntailmentModel":
        return cls(Encoder.exported(AutoModelForSequenceClassification, Path(folder), KIND))

    def predict(self, pairs: Iterable[Sequence[str]]) -> list[dict[str, Any]]:
        """For each (premise, hypothesis), its `label` and the `probabilities` of all three."""
        pairs = list(pairs)
        if any(
            isinstance(pair, str) or len(pair) != 2 or not all(isinstance(n, str) and n.strip() for n in pair)
            for pair in pairs
        ):
            raise UserError("Each pair needs a premise and a hypothesis that are not empty; give a list of such pairs.")
        examples = self.examples(pairs, cut=False)
        for number, example in enumerate(examples, 1):
            if len(example["input_ids"]) > self.encoder.max_length:
                raise TooLargeError(f"Pair {number} is over the model's {self.encoder.max_length} tokens; shorten it.")
        rows = (softmax(logits).tolist() for logits in self.encoder.predict(examples))
        return [
            {
                "label": LABELS[np.argmax(row)],
                "probabilities": {n: round(p, 4) for n, p in zip(LABELS, row, strict=True)},
            }
            for row in rows
        ]

    def examples(self, pairs: Sequence[Sequence[str]], cut: bool = True) -> list[Example]:
        examples = []
        for batch in batched(pairs, 4096):
            sides = ([repair(pair[side]) for pair in batch] for side in (0, 1))
            encoded = self.encoder.tokenizer(*sides, truncation=cut, return_attention_mask=False, verbose=False)
            examples += [
                {name: np.array(rows[n], np.int32) for name, rows in encoded.items()} for n in range(len(batch))
            ]
        return examples

    def score(self, pairs: Sequence[Pair]) -> dict[str, Any]:
        return score_logits(pairs, self.encoder.predict(self.examples(pairs)))


def score_logits(pairs: Sequence[Pair], logits: Sequence[np.ndarray]) -> dict[str, Any]:
    return score_labels([pair.label for pair in pairs], [LABELS[row.argmax()] for row in logits])


def evaluate_entailment(model: Source, data: Source, split: str) -> dict[str, Any]:
    return EntailmentModel.load(model).score(for_scoring(read_pairs(data), split, data))

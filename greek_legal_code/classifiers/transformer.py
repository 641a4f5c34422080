"""Any BERT-like encoder, fine-tuned for every level at once."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import torch
from transformers import AutoModelForSequenceClassification

from greek_legal_code.acts import Act
from greek_legal_code.classifiers.levels import LevelHeads
from greek_legal_code.classifiers.method import Method, Task
from greek_legal_code.classifiers.methods import Transformer
from greek_legal_code.parallel import batched
from greek_legal_code.taxonomy import Taxonomy
from greek_legal_code.text.layout import Layout
from greek_legal_code.training.arguments import described, training_arguments
from greek_legal_code.training.batches import Example, infer
from greek_legal_code.training.encoders import Encoder
from greek_legal_code.training.fine_tuning import DEFAULTS, fine_tune

_ACTS_PER_MEAN = 4
_CHARACTERS_PER_TOKEN = 12  # More than any tokenizer manages, so that what is never tokenized would have been cut.
log = logging.getLogger(__name__)


@dataclass
class TransformerMethod(Method):
    heads: LevelHeads
    encoder: Encoder
    windows: int

    @property
    def prior(self) -> list[float]:
        return self.heads.prior

    @classmethod
    def fit(cls, task: Task, settings: Transformer) -> Self:
        heads, arguments = LevelHeads(task.taxonomy), training_arguments(task.trainer_options, DEFAULTS, task.output)
        encoder = Encoder.pretrained(AutoModelForSequenceClassification, settings, heads.names(), arguments.seed)
        encoder.loss = heads.loss
        method = cls(heads, encoder, settings.windows)
        (train, cut), (validation, _) = (method.examples(task, acts) for acts in (task.train, task.validation))
        log.info("%d of %d training acts are cut short; --windows reads more of them.", cut, len(task.train))
        task.notes.update({"Training acts cut short": cut, **described(arguments)})
        if settings.head_start == "means":
            method._start_from_means(train, arguments.device)
        labels = np.array([example["labels"] for example in validation])

        def validate() -> dict[str, float]:
            return heads.validation_scores(np.array(encoder.predict(validation, shared=True)), labels)

        fine_tune(encoder, settings, arguments, (train, validation), validate, "f1")
        return method

    def examples(self, task: Task, acts: Sequence[Act]) -> tuple[list[Example], int]:
        """One for each window, and the number of acts that are longer than their windows."""
        read = [each for batch in batched(acts, 512) for each in self._read(task.layouts(batch))]
        labelled = zip(read, self.heads.labels(task, acts), strict=True)
        examples = [{"input_ids": ids, "labels": labels} for (windows, _), labels in labelled for ids in windows]
        return examples, sum(cut for _, cut in read)

    def _read(self, layouts: Sequence[Layout]) -> list[tuple[list[np.ndarray], bool]]:
        width = self.encoder.max_length - 2
        most = width * self.windows
        return [
            (
                [self.encoder.framed(ids[at : at + width]) for at in range(0, min(len(ids), most) or 1, width)],
                len(ids) > most,
            )
            for ids in self.encoder.pieces([layout.prose[: most * _CHARACTERS_PER_TOKEN] for layout in layouts])
        ]

    def _start_from_means(self, train: list[Example], device: torch.device) -> None:
        """Point each class's weights at its acts, which a rare class's few steps would never manage."""
        by_path: dict[bytes, list[Example]] = {}
        for example in train:
            by_path.setdefault(example["labels"].tobytes(), []).append(example)
        chosen = [example for examples in by_path.values() for example in examples[:_ACTS_PER_MEAN]]
        head, seen = self.encoder.to(device).last_layer(), []

        def pooled(**batch: torch.Tensor) -> torch.Tensor:
            with head.register_forward_pre_hook(lambda _, inputs: seen.append(inputs[0])):
                self.encoder.logits(**batch)
            return seen.pop()  # type: ignore[no-any-return]

        vectors = torch.from_numpy(np.array(infer(self.encoder, pooled, chosen, self.encoder.collate, shared=True)))
        centre, sums = vectors.mean(dim=0), torch.zeros(head.weight.shape)
        for classes in (np.array([each["labels"] for each in chosen]) + np.cumsum([0, *self.heads.sizes[:-1]])).T:
            sums.index_add_(0, torch.from_numpy(classes), vectors - centre)
        self.encoder.cpu()
        head.weight.data = torch.nn.functional.normalize(sums, dim=1)
        head.bias.data = -head.weight.data @ centre

    def evidence(self, layouts: Sequence[Layout]) -> list[np.ndarray]:
        acts = [windows for windows, _ in self._read(layouts)]
        logits = np.array(self.encoder.predict([{"input_ids": ids} for windows in acts for ids in windows]))
        counts = np.array([len(windows) for windows in acts])
        return self.heads.evidence(np.add.reduceat(logits, np.cumsum(counts) - counts) / counts[:, None])

    def save(self, folder: Path) -> None:
        self.encoder.save(folder)

    @classmethod
    def load(cls, folder: Path, taxonomy: Taxonomy, settings: Transformer) -> Self:
        return cls(LevelHeads(taxonomy), Encoder.saved(AutoModelForSequenceClassification, folder), settings.windows)

"""The BiGRUs as methods."""

from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar, Self

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from transformers import set_seed

from greek_legal_code.classifiers.bigru.network import PADDING, UNKNOWN, Network
from greek_legal_code.classifiers.bigru.vectors import word_vectors, words_of
from greek_legal_code.classifiers.levels import LevelHeads
from greek_legal_code.classifiers.method import Method, Task
from greek_legal_code.classifiers.methods import Bigru
from greek_legal_code.storage import read_json, write_json
from greek_legal_code.taxonomy import Taxonomy
from greek_legal_code.text.layout import Layout
from greek_legal_code.training.arguments import described, training_arguments
from greek_legal_code.training.batches import Example, Padder, infer
from greek_legal_code.training.core import Core
from greek_legal_code.training.encoders import fingerprint
from greek_legal_code.training.hardware import inference_device

_DEFAULTS = {"per_device_train_batch_size": 16, "learning_rate": 2e-3, "num_train_epochs": 20}


class BigruMethod(Method):
    pooling: ClassVar[str]

    def __init__(self, taxonomy: Taxonomy, settings: Bigru, words: list[str], dimensions: int) -> None:
        self.heads, self.words = LevelHeads(taxonomy), words
        self.network = Network(
            (len(words) + 2, dimensions), sum(self.heads.sizes), self.pooling, settings, self.heads.loss
        )
        self._ids = {word: number for number, word in enumerate(words, 2)}
        self._collate = Padder(PADDING, settings.max_length)

    @property
    def prior(self) -> list[float]:
        return self.heads.prior

    @classmethod
    def fit(cls, task: Task, settings: Bigru) -> Self:
        arguments, layouts = training_arguments(task.trainer_options, _DEFAULTS, task.output), task.layouts(task.train)
        words, vectors = word_vectors([words_of(each.words) for each in layouts], settings.word_vectors, arguments.seed)
        set_seed(arguments.seed)
        method = cls(task.taxonomy, settings, words, vectors.shape[1])
        method.network.embedding.weight.data = torch.from_numpy(np.pad(vectors, ((2, 0), (0, 0))))
        labelled = zip(method._examples(layouts), method.heads.labels(task, task.train), strict=True)
        train = [example | {"labels": labels} for example, labels in labelled]
        validation, gold = method._examples(task.layouts(task.validation)), method.heads.labels(task, task.validation)
        cut = sum(len(example["input_ids"]) == settings.max_length for example in train)
        task.notes.update({"Training acts cut short": cut, **described(arguments)})

        def validate() -> dict[str, float]:
            return method.heads.validation_scores(method._logits(validation, shared=True), gold)

        identity = cls.pooling, settings, fingerprint(train + validation)
        Core(method.network, arguments, train, method._collate, validate, identity, "f1", settings.patience).fit()
        return method

    def _examples(self, layouts: Sequence[Layout]) -> list[Example]:
        texts = (words_of(layout.words)[: self._collate.max_length] or [""] for layout in layouts)
        return [{"input_ids": np.array([self._ids.get(word, UNKNOWN) for word in text], np.int32)} for text in texts]

    def _logits(self, examples: list[Example], shared: bool = False) -> np.ndarray:
        return np.array(infer(self.network, self.network.logits, examples, self._collate, shared=shared))

    def evidence(self, layouts: Sequence[Layout]) -> list[np.ndarray]:
        return self.heads.evidence(self._logits(self._examples(layouts)))

    def save(self, folder: Path) -> None:
        # cuDNN keeps a GRU's weights in one block, which safetensors takes for shared memory.
        save_file(
            {name: each.cpu().clone() for name, each in self.network.state_dict().items()}, folder / "bigru.safetensors"
        )
        write_json(folder / "words.json", self.words)

    @classmethod
    def load(cls, folder: Path, taxonomy: Taxonomy, settings: Bigru) -> Self:
        weights = load_file(folder / "bigru.safetensors")
        method = cls(taxonomy, settings, read_json(folder / "words.json"), weights["embedding.weight"].shape[1])
        method.network.load_state_dict(weights)
        method.network.to(inference_device())
        return method


class MaxPooling(BigruMethod):
    pooling = "max"


class SelfAttention(BigruMethod):
    pooling = "att"


class LabelWiseAttention(BigruMethod):
    pooling = "lwan"

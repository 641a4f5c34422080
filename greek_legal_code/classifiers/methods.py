"""The methods by name, with their settings and search spaces. Importing this loads none of them."""

import importlib
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple

from annotated_types import Ge, Gt, Lt

from greek_legal_code.errors import UserError, require_extra
from greek_legal_code.training.settings import FineTuning
from greek_legal_code.tuning.runs import DEFAULT_SEED, Space

if TYPE_CHECKING:
    from greek_legal_code.classifiers.method import Method

Count = Annotated[int, Gt(0)]
Positive = Annotated[float, Gt(0)]
Rate = Annotated[float, Ge(0), Lt(1)]
Seed = Annotated[int, Ge(0), Lt(2**32)]


@dataclass(frozen=True)
class Linear:
    cost: Positive = 4.0
    margin: Rate = 0.12
    passes: Count = 5
    seed: Seed = DEFAULT_SEED


@dataclass(frozen=True)
class BagOfWords:
    ngrams: Count = 2
    max_features: Count = 200_000
    seed: Seed = DEFAULT_SEED


@dataclass(frozen=True)
class Svm(BagOfWords):
    max_features: Count = 2_000_000
    cost: Positive = 1.0


@dataclass(frozen=True)
class Svc(BagOfWords):
    cost: Positive = 1.0
    kernel: Literal["linear", "rbf"] = "linear"


@dataclass(frozen=True)
class Xgboost(BagOfWords):
    trees: Count = 800
    max_depth: Count = 5
    min_child_weight: Annotated[float, Ge(0)] = 0.2
    learning_rate: Positive = 0.3
    colsample: Positive = 1.0
    patience: Count = 10


@dataclass(frozen=True)
class Bigru:
    word_vectors: str | None = None
    max_length: Count = 512
    hidden_size: Count = 300
    layers: Count = 1
    dropout: Rate = 0.3
    word_dropout: Rate = 0.01
    freeze_vectors: bool = False
    patience: Count = 3


@dataclass(frozen=True)
class Transformer(FineTuning):
    windows: Count = 1
    head_start: Literal["means", "random"] = "means"


@dataclass(frozen=True)
class Ensemble:
    members: tuple[str, ...] = ()
    seed: Seed = DEFAULT_SEED


class Entry(NamedTuple):
    where: str
    settings: type
    space: Space
    needs: tuple[str, ...] = ()
    """An extra, and its modules."""
    stops_early: bool = False
    """It reads the validation split while it trains."""

    @property
    def neural(self) -> bool:
        return "torch" in self.needs

    def load(self) -> "type[Method]":
        if self.needs:
            require_extra(*self.needs)
        module, name = self.where.split(":")
        return getattr(importlib.import_module(f"greek_legal_code.classifiers.{module}"), name)  # type: ignore[no-any-return]


_NEURAL = ("neural", "torch", "transformers", "accelerate")
_WORDS: Space = {"ngrams": (1, 2, 3, 4, 5), "max_features": (200_000, 400_000)}
_COSTS: Space = {"cost": (0.25, 0.5, 0.75, 1.0)}
_TREES: Space = {"max_depth": (4, 5, 7, 10), "min_child_weight": (2, 5, 10)}
_BIGRU: Space = {
    "layers": (1, 2),
    "hidden_size": (200, 300, 400),
    "per_device_train_batch_size": (8, 16),
    "dropout": (0.1, 0.2, 0.3, 0.4),
    "word_dropout": (0.0, 0.01, 0.02),
}
_RATES: Space = {"learning_rate": (1e-5, 2e-5, 3e-5, 5e-5)}
METHODS = {
    "linear": Entry("linear.model:LinearMethod", Linear, {"cost": (1.0, 4.0, 16.0), "margin": (0.0, 0.12, 0.24)}),
    "svm": Entry("svm:SvmMethod", Svm, {**_WORDS, **_COSTS}),
    "svc": Entry("svc:SvcMethod", Svc, {**_WORDS, **_COSTS, "kernel": ("linear", "rbf")}),
    "xgboost": Entry("boosting:XgboostMethod", Xgboost, _TREES, ("xgboost", "xgboost"), True),
    "bigru-max": Entry("bigru.model:MaxPooling", Bigru, _BIGRU, _NEURAL, True),
    "bigru-att": Entry("bigru.model:SelfAttention", Bigru, _BIGRU, _NEURAL, True),
    "bigru-lwan": Entry("bigru.model:LabelWiseAttention", Bigru, _BIGRU, _NEURAL, True),
    "transformer": Entry("transformer:TransformerMethod", Transformer, _RATES, _NEURAL, True),
    "ensemble": Entry("ensemble:EnsembleMethod", Ensemble, {}),
}


def method_named(name: str) -> Entry:
    if name not in METHODS:
        raise UserError(f"There is no method {name!r}; choose one of {', '.join(METHODS)}.")
    return METHODS[name]

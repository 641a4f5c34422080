"""Greek legal NLP: the Raptarchis dataset, topic classifiers, pretraining, named entities and inference."""

import importlib
from typing import TYPE_CHECKING, Any

from greek_legal_code.errors import UserError, require_neural

if TYPE_CHECKING:
    from greek_legal_code.classifiers.classifier import Classifier
    from greek_legal_code.classifiers.filing import classify
    from greek_legal_code.classifiers.train import train_classifier
    from greek_legal_code.dataset.build import build_dataset
    from greek_legal_code.evaluation.saved import evaluate
    from greek_legal_code.ner.tagger import EntityTagger
    from greek_legal_code.nli.model import EntailmentModel

__all__ = [
    "Classifier",
    "EntailmentModel",
    "EntityTagger",
    "UserError",
    "build_dataset",
    "classify",
    "evaluate",
    "train_classifier",
]

_HOMES = {
    "Classifier": "classifiers.classifier",
    "EntailmentModel": "nli.model",
    "EntityTagger": "ner.tagger",
    "build_dataset": "dataset.build",
    "classify": "classifiers.filing",
    "evaluate": "evaluation.saved",
    "train_classifier": "classifiers.train",
}


def __getattr__(name: str) -> Any:
    """Each name is imported on first use, so that nothing waits for torch."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if name in ("EntailmentModel", "EntityTagger"):
        require_neural()
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)

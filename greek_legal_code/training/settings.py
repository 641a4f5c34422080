"""Settings that every fine-tuning run has, beside Trainer's own."""

from dataclasses import dataclass
from typing import Annotated

from annotated_types import Ge, Gt, Lt

CHECKPOINTS = {
    "mbert": "google-bert/bert-base-multilingual-uncased",
    "xlm-roberta": "FacebookAI/xlm-roberta-base",
    "minilm": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "greek-bert": "nlpaueb/bert-base-greek-uncased-v1",
    "greek-legal-bert-v1": "alexaapo/greek_legal_bert_v1",
    "greek-legal-bert-v2": "alexaapo/greek_legal_bert_v2",
}
# The second thesis's 18 points, for NER and NLI.
FINE_TUNING_GRID = {
    "learning_rate": (2e-5, 3e-5, 5e-5),
    "dropout": (0.0, 0.1, 0.2),
    "gradient_accumulation_steps": (2, 4),
}


@dataclass(frozen=True)
class FineTuning:
    model_name_or_path: str = "greek-legal-bert-v2"
    max_length: Annotated[int, Gt(7)] = 512
    dropout: Annotated[float, Ge(0), Lt(1)] = 0.1
    patience: Annotated[int, Gt(0)] = 3


@dataclass(frozen=True)
class Tagging(FineTuning):
    max_length: Annotated[int, Gt(7)] = 256

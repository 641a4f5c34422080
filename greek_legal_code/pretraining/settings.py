"""What a pretraining run can be asked for, beside Trainer's own arguments."""

from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

from annotated_types import Ge, Gt, Lt


class Size(NamedTuple):
    layers: int
    width: int
    max_length: int
    batch_size: int
    learning_rate: float


SIZES = {
    "tiny": Size(2, 128, 128, 16, 2e-3),
    "small": Size(4, 256, 128, 16, 1.5e-3),
    "base": Size(12, 768, 512, 32, 2e-4),
}


@dataclass(frozen=True)
class Pretraining:
    size: Literal["tiny", "small", "base"] = "small"
    model_name_or_path: str | None = None
    max_length: Annotated[int, Gt(15)] | None = None
    mask_rate: Annotated[float, Gt(0), Lt(1)] = 0.3
    max_predictions: Annotated[int, Gt(0)] | None = None
    whole_words: bool = True
    next_sentence: bool = False
    dropout: Annotated[float, Ge(0), Lt(1)] = 0.0
    warm_start: bool = True
    compile_layers: bool | None = None
    time_budget: Annotated[float, Gt(0)] | None = None
    """minutes"""

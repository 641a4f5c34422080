"""Fine-tuning for NLI."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import AutoModelForSequenceClassification

from greek_legal_code.dataset.held_out import for_training
from greek_legal_code.dataset.sources import Source
from greek_legal_code.nli.model import KIND, EntailmentModel, score_logits
from greek_legal_code.nli.pairs import LABELS, read_pairs
from greek_legal_code.settings import Options, take_settings
from greek_legal_code.training.arguments import training_arguments
from greek_legal_code.training.encoders import Encoder
from greek_legal_code.training.fine_tuning import DEFAULTS, export, fine_tune, validation_scores
from greek_legal_code.training.settings import FINE_TUNING_GRID, FineTuning
from greek_legal_code.tuning.runs import Outcome, tune


def finetune_nli(
    data: Source, output_dir: Source, search: int | bool = False, seeds: int = 1, **options: Any
) -> dict[str, float]:
    splits = for_training(read_pairs(data), data)

    def run(options: Options, output: Path) -> Outcome:
        settings, rest = take_settings(FineTuning, options)
        arguments = training_arguments(rest, DEFAULTS, output)
        encoder = Encoder.pretrained(AutoModelForSequenceClassification, settings, LABELS, arguments.seed)
        model = EntailmentModel(encoder)
        train, validation = (
            [
                each | {"labels": LABELS.index(pair.label)}
                for each, pair in zip(model.examples(pairs), pairs, strict=True)
            ]
            for pairs in (splits["train"], splits["validation"])
        )

        def validate() -> dict[str, float]:
            logits = encoder.predict(validation, shared=True)
            loss = encoder.loss(
                torch.from_numpy(np.array(logits)), torch.tensor([each["labels"] for each in validation])
            )
            return validation_scores(loss.item(), score_logits(splits["validation"], logits))

        fine_tune(encoder, settings, arguments, (train, validation), validate, "macro_f1")
        about = {"Data": Path(data).name, **{f"Pairs in {name}": len(pairs) for name, pairs in splits.items()}}
        return export(encoder, settings, arguments, output, KIND, about, splits, model.score)

    return tune(run, options, Path(output_dir), KIND, splits, FINE_TUNING_GRID, search, seeds).scores

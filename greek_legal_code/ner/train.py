"""Fine-tuning for named entities."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import AutoModelForTokenClassification

from greek_legal_code.dataset.held_out import for_training
from greek_legal_code.dataset.sources import Source
from greek_legal_code.errors import UserError
from greek_legal_code.ner.annotated import Annotated
from greek_legal_code.ner.decoding import COSTS
from greek_legal_code.ner.scores import score_tagger, score_tags
from greek_legal_code.ner.sources import count_entities, read_annotations
from greek_legal_code.ner.tagger import KIND, EntityTagger
from greek_legal_code.ner.windows import windows
from greek_legal_code.ner.words import has_punctuation
from greek_legal_code.parallel import batched
from greek_legal_code.settings import Options, take_settings
from greek_legal_code.training.arguments import training_arguments
from greek_legal_code.training.batches import IGNORED, Example
from greek_legal_code.training.encoders import Encoder
from greek_legal_code.training.fine_tuning import DEFAULTS, export, fine_tune, validation_scores
from greek_legal_code.training.settings import FINE_TUNING_GRID, Tagging
from greek_legal_code.tuning.runs import Outcome, tune

_TRAINING_MARGIN = 0.1


def finetune_ner(
    data: Source, output_dir: Source, search: int | bool = False, seeds: int = 1, **options: Any
) -> dict[str, float]:
    splits = read_annotations(data)
    if "validation" not in splits:  # One long file must be able to spare a tenth.
        for name, documents in splits.items():
            if len(documents) < 10 and name != "test":
                splits[name] = [
                    Annotated(each.name, part) for each in documents for part in batched(each.sentences, 10)
                ]
    splits = for_training(splits, data)
    if not count_entities(splits["train"]):
        raise UserError(f"{data} has no entity to train on; annotate some in its train split.")
    kinds = sorted(
        {tag[2:] for name in ("train", "validation") for each in splits[name] for tag in each.tags if tag != "O"}
    )
    tags = ["O", *(f"{mark}-{kind}" for kind in kinds for mark in "BI")]

    def run(options: Options, output: Path) -> Outcome:
        settings, rest = take_settings(Tagging, options)
        arguments = training_arguments(rest, DEFAULTS, output)
        encoder = Encoder.pretrained(AutoModelForTokenClassification, settings, tags, arguments.seed)
        encoder.model.config.reads_punctuation = has_punctuation(
            [word for each in splits["train"] for word in each.words]
        )
        tagger, held_out = EntityTagger(encoder), splits["validation"]
        gold = [tags.index(tag) for document in held_out for tag in document.tags]
        encoder.register_buffer("costs", torch.zeros(2))  # They are kept with the weights that they were chosen for.

        def validate() -> dict[str, float]:
            scores = tagger.word_scores([document.words for document in held_out], shared=True)
            loss = -np.vstack(scores)[np.arange(len(gold)), gold].mean()
            tried = {costs: score_tags(held_out, [tagger.decode(each, costs) for each in scores]) for costs in COSTS}
            best = max(tried, key=lambda costs: tried[costs]["micro"]["f1"])
            encoder.get_buffer("costs").copy_(torch.tensor(best))
            return validation_scores(float(loss), tried[best])

        examples = list(_examples(tagger, splits["train"])), list(_examples(tagger, held_out))
        fine_tune(encoder, settings, arguments, examples, validate, "f1")
        encoder.model.config.tag_costs = encoder.get_buffer("costs").tolist()
        about = {
            "Data": Path(data).name,
            **{f"Entities in {name}": count_entities(each) for name, each in splits.items()},
        }
        return export(encoder, settings, arguments, output, KIND, about, splits, partial(score_tagger, tagger))

    return tune(run, options, Path(output_dir), KIND, splits, FINE_TUNING_GRID, search, seeds).scores


def _examples(tagger: EntityTagger, documents: Sequence[Annotated]) -> Iterator[Example]:
    """A tag sits on its word's first piece."""
    ids = {tag: number for number, tag in enumerate(tagger.tags)}
    cut = windows(tagger.encoder, [document.words for document in documents], _TRAINING_MARGIN)
    for document, own in zip(documents, cut, strict=True):
        gold = np.array([ids[tag] for tag in document.tags])
        for window in own:
            tags = np.full(len(window.input_ids), IGNORED, np.int32)
            tags[window.positions] = gold[window.first : window.first + len(window.positions)]
            yield {"input_ids": window.input_ids, "tags": tags}

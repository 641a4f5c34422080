"""Any saved model, scored on a split of labelled data."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from greek_legal_code.acts import Act
from greek_legal_code.classifiers.classifier import KIND, Classifier
from greek_legal_code.classifiers.scores import judge
from greek_legal_code.classifiers.training_data import conform
from greek_legal_code.dataset.labelled import UNSPLIT, LabelledData
from greek_legal_code.dataset.rows import Columns
from greek_legal_code.dataset.sources import Source, load_data
from greek_legal_code.dataset.splits import digest
from greek_legal_code.errors import UserError, require_neural
from greek_legal_code.storage import kind_of
from greek_legal_code.text.files import split_named
from greek_legal_code.text.gazette import title_of

_LISTED = 20
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Result:
    model: str
    scores: dict[str, Any]
    confusions: list[tuple[str, str, int]] = field(default_factory=list)
    """The right label, the predicted one, and how often."""
    errors: list[tuple[str, str, str, float]] = field(default_factory=list)
    """The surest wrong answers: the title, the right label, the predicted one, and the confidence."""
    is_sample: bool = False


def evaluate(model: Source, data: Source, split: str = "test", **options: Any) -> dict[str, Any]:
    """What `glc evaluate --format json` prints, for the model saved in the folder `model`."""
    return evaluate_models([model], data, split, **options)[0].scores


def evaluate_models(
    models: Sequence[Source],
    data: Source,
    split: str = "test",
    keep_page_furniture: bool = False,
    text_column: str = "text",
    label_columns: Sequence[str] = (),
) -> list[Result]:
    name = split_named(split)
    if name is None:
        raise UserError(f"There is no split {split!r}; give train, validation or test.")
    kinds = {kind_of(Path(model)) or KIND for model in models}
    if len(kinds) > 1:
        raise UserError(f"The models are of different kinds ({', '.join(sorted(kinds))}); evaluate each kind apart.")
    if kinds == {"NER model"}:
        require_neural()
        from greek_legal_code.ner.scores import evaluate_tagger

        return [Result(str(model), evaluate_tagger(model, data, name)) for model in models]
    if kinds == {"NLI model"}:
        require_neural()
        from greek_legal_code.nli.model import evaluate_entailment

        return [Result(str(model), evaluate_entailment(model, data, name)) for model in models]
    results, labelled = [], None
    for folder in models:
        model = Classifier.load(folder)
        if keep_page_furniture:
            model = replace(model, keep_page_furniture=True)
        labelled = labelled or load_data(data, Columns(text_column, tuple(label_columns)))
        acts = _acts(conform(labelled, model.taxonomy.paths), name, model)
        results.append(replace(_score(str(folder), model, acts), is_sample=labelled.is_sample))
    return results


def _acts(data: LabelledData, split: str, model: Classifier) -> list[Act]:
    """A table with no splits is scored whole, less the rows that the model was trained on."""
    acts = data.splits.get(split) or data.splits.get(UNSPLIT)
    if not acts:
        raise UserError(f"{data.source} has no {split} split; give --split {next(iter(data.splits))}.")
    trained = set(model.training_digests.tolist())
    unseen = [act for act in acts if digest(act.text) not in trained]
    # A published split keeps its few repeated texts, so that its scores stay comparable.
    if split == "train" or split in data.splits and len(unseen) > 0.9 * len(acts):
        return acts
    if not unseen:
        raise UserError(f"The model was trained on these acts of {data.source}; split it with glc build, then train.")
    if len(unseen) < len(acts):
        log.warning("Left out %d of %d acts, which the model was trained on.", len(acts) - len(unseen), len(acts))
    return unseen


def _score(name: str, model: Classifier, acts: list[Act]) -> Result:
    judged = judge(model, acts)
    answers = zip(acts, judged.best, judged.confidence[:, -1].tolist(), strict=True)
    wrong = [
        (act, model.taxonomy.paths[best], sure) for act, best, sure in answers if model.taxonomy.paths[best] != act.path
    ]
    confusions = Counter((str(act.path), str(path)) for act, path, _ in wrong).most_common(_LISTED)
    surest = sorted(wrong, key=lambda error: -error[2])[:_LISTED]
    errors = [(title_of(act.text), str(act.path), str(path), sure) for act, path, sure in surest]
    return Result(name, judged.scores, [(*pair, count) for pair, count in confusions], errors)

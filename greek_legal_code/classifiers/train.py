"""Training a classifier by any method."""

import logging
import os
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from greek_legal_code.acts import Act
from greek_legal_code.cards import write_card
from greek_legal_code.classifiers.calibration import Calibration
from greek_legal_code.classifiers.classifier import BATCH, KIND, Classifier
from greek_legal_code.classifiers.method import Method, Task
from greek_legal_code.classifiers.methods import method_named
from greek_legal_code.classifiers.scores import judge
from greek_legal_code.classifiers.training_data import describe, fingerprint, gather, hold_out
from greek_legal_code.dataset.labelled import SAMPLE_NOTICE, LabelledData
from greek_legal_code.dataset.rows import Columns
from greek_legal_code.dataset.sources import Source
from greek_legal_code.dataset.splits import digest
from greek_legal_code.errors import UserError
from greek_legal_code.parallel import batched, is_main_process, thread_map
from greek_legal_code.settings import Options, refuse_unknown, take_settings
from greek_legal_code.storage import check_replaceable, clear_checkpoints, saving
from greek_legal_code.tuning.runs import Outcome, tune

_MOST_CALIBRATED = 5000  # acts; more would cost time and memory, and change nothing
log = logging.getLogger(__name__)


def train_classifier(
    data: Source | Sequence[Source] | None,
    output_dir: Source,
    method: str | None = None,
    *,
    level: str | None = None,
    taxonomy: Source | None = None,
    keep_page_furniture: bool = False,
    text_column: str = "text",
    label_columns: Sequence[str] = (),
    search: int | bool = False,
    seeds: int = 1,
    **options: Any,
) -> dict[str, float]:
    """Train on `data` (None is the release), save the model in `output_dir`, and return its scores.

    `options` are the method's settings and, for a neural method, any of `TrainingArguments`.
    """
    name = method or (
        "transformer" if "model_name_or_path" in options else "ensemble" if "members" in options else "linear"
    )
    entry = method_named(name)
    if isinstance(options.get("members"), str | os.PathLike):
        options["members"] = [options["members"]]
    options = {key: _plain(value) for key, value in options.items()}
    if not entry.neural:
        refuse_unknown(take_settings(entry.settings, options)[1], f"the {name} method")
    check_replaceable(Path(output_dir), KIND)
    entry.load()
    sources = [data] if data is None or isinstance(data, str | os.PathLike) else list(data)
    labelled = gather(sources, Columns(text_column, tuple(label_columns)), level, taxonomy)

    def run(options: Options, output: Path) -> Outcome:
        return _train(name, labelled, options, output, keep_page_furniture, entry.neural or seeds > 1)

    identity = f"{name} {keep_page_furniture} {fingerprint(labelled)}" if search or seeds > 1 else ""
    return tune(run, options, Path(output_dir), KIND, identity, entry.space, search, seeds).scores


def _plain(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _train(name: str, data: LabelledData, options: Options, output: Path, furniture: bool, score_test: bool) -> Outcome:
    entry = method_named(name)
    settings: Any
    settings, trainer_options = take_settings(entry.settings, options)
    train, validation = data.splits["train"], data.splits["validation"]
    if not validation and name == "ensemble":
        raise UserError(f"{data.source} has no validation split to weigh the members on; run glc build on it first.")
    fitted, held_out = (train, validation) if validation else hold_out(train)
    if entry.stops_early and not held_out:
        raise UserError(f"{data.source} has too few acts for {name} to hold some out; add acts, or use linear.")
    log.info("Training %s on %d acts and %d paths.", name, len(train), len(data.taxonomy))
    task = Task(data.taxonomy, fitted, held_out, furniture, output, trainer_options)
    method = entry.load().fit(task, settings)
    if not is_main_process():
        return Outcome(0.0, {})
    calibration, loss, scores = _calibrate(method, task, held_out[:: 1 + len(held_out) // _MOST_CALIBRATED])
    if not validation and held_out and not entry.stops_early:  # These methods are quick, so nothing need go unlearned.
        task = replace(task, train=train)
        method = entry.load().fit(task, settings)
    about, digests = describe(data), np.array([digest(act.text) for act in train], np.int64)
    model = Classifier(
        name, settings, method, task.taxonomy, calibration, furniture, about, task.paths(task.train), digests
    )
    if score_test and data.splits["test"]:
        tested = judge(model, data.splits["test"]).scores
        scores |= {f"test {level} F1": tested[level]["all"]["f1"] for level in task.taxonomy.levels}
        scores["test documents"] = tested[task.taxonomy.levels[0]]["all"]["documents"]
    with saving(output, KIND) as folder:
        model.write(folder)
        _write_card(folder, model, {**asdict(settings), **trainer_options}, scores, task.notes)
    clear_checkpoints(output)
    return Outcome(loss, scores)


def _calibrate(method: Method, task: Task, acts: list[Act]) -> tuple[Calibration, float, dict[str, float]]:
    """The calibration, and the loss and the F1 at each level on the acts that it was fitted on."""
    taxonomy, gold = task.taxonomy, task.paths(acts)
    each = thread_map if method.light else map
    assessed = list(each(lambda batch: method.assess(task.layouts(batch)), batched(acts, BATCH)))
    batches = [evidence for evidence, _ in assessed]
    calibration = Calibration.fit(batches, gold, taxonomy, method.prior)
    if not acts:
        return calibration, 0.0, {}
    usual = np.percentile(np.concatenate([familiarity for _, familiarity in assessed]), 10)
    calibration, best, likelihoods = replace(calibration, usual_familiarity=float(usual)), [], []
    for evidence, golds in zip(batches, batched(gold, BATCH), strict=True):
        ranking = calibration.rank(evidence, np.ones(len(golds)), taxonomy)
        best += ranking.best.tolist()
        likelihoods += ranking.probabilities[np.arange(len(golds)), golds].tolist()
    names = {level: taxonomy.name_ids(level) for level in taxonomy.levels}
    scores = {f"validation {level} F1": float(np.mean(ids[best] == ids[gold])) for level, ids in names.items()}
    return calibration, float(-np.log(likelihoods).mean()), scores


def _write_card(folder: Path, model: Classifier, settings: Options, scores: dict[str, float], notes: Options) -> None:
    about = model.about
    learned = {
        "Data": about["sources"],
        "Training acts": about["acts"],
        "Years (98% of the acts)": "{} to {}".format(*about["years"]) if about["years"] else "not stated",
        "Paths": len(model.taxonomy),
        "Volumes": ", ".join(about["volumes"]) or "not told apart",
        "Page furniture": "kept" if model.keep_page_furniture else "removed",
        **notes,
    }
    summary = (
        "Files a Greek legal act under a path of its taxonomy. Open it with `greek_legal_code.Classifier.load`, or "
        "`glc classify --model`. It knows only the years and volumes below. The validation scores come from the acts "
        f"that its confidence was fitted on. {SAMPLE_NOTICE * about['sample']}"
    )
    tables = {"What it has learned": learned, "Settings": dict(settings), "Scores": scores}
    write_card(folder, f"Greek legal topic classifier ({model.name})", summary.strip(), tables, "text-classification")

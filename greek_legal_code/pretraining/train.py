"""Pretraining, from scratch or from a checkpoint."""

import copy
import hashlib
import logging
import math
import shutil
import time
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from accelerate.utils import broadcast_object_list

from greek_legal_code.cards import write_card
from greek_legal_code.dataset.sources import Source
from greek_legal_code.errors import UserError
from greek_legal_code.parallel import cores, is_main_process
from greek_legal_code.pretraining.corpus import build
from greek_legal_code.pretraining.model import MaskedModel, continued_model, new_model
from greek_legal_code.pretraining.pace import Pace
from greek_legal_code.pretraining.sequences import Sequences, stack
from greek_legal_code.pretraining.settings import SIZES, Pretraining
from greek_legal_code.pretraining.tokens import token_file
from greek_legal_code.settings import Options, take_settings
from greek_legal_code.storage import (
    check_replaceable,
    check_saved,
    clear_checkpoints,
    read_json,
    saving,
    work_folder,
    write_json,
)
from greek_legal_code.training.arguments import described, on_cpu, training_arguments
from greek_legal_code.training.batches import infer
from greek_legal_code.training.callbacks import Progress
from greek_legal_code.training.core import Core
from greek_legal_code.training.encoders import load_tokenizer, longest_input, opening, set_dropout

KIND = "language model"
_HELD_OUT = Pretraining(mask_rate=0.15)  # The same masks, whatever the run's own.
_HELD_OUT_TOKENS = 65_536
_LONG_RUN = 2000  # steps; compiling pays for itself
log = logging.getLogger(__name__)


def pretrain(corpus: Source, output_dir: Source, **options: Any) -> dict[str, float]:
    """`options` are those of `Pretraining` and of `TrainingArguments`. Returns the held-out scores and the speed."""
    corpus, output = Path(corpus), Path(output_dir)
    settings, rest = take_settings(Pretraining, options)
    if settings.model_name_or_path and "size" in options:
        raise UserError("--size is for a new model, and --model-name-or-path continues one; give only one of them.")
    if settings.time_budget and {"max_steps", "num_train_epochs"} & rest.keys():
        raise UserError("--time-budget sets the number of steps; leave out --max-steps and --num-train-epochs.")
    check_saved(corpus, build.KIND)
    check_replaceable(output, KIND)
    arguments = training_arguments(rest, _defaults(settings, rest), output, fastest=True)
    with opening(settings.model_name_or_path or str(corpus)) as name:
        tokenizer = load_tokenizer(name)
    files = [token_file(corpus, split, tokenizer) for split in ("train", "validation")]
    started = time.monotonic()
    transformers.set_seed(arguments.seed)
    tokens = np.memmap(*files[0], mode="r")
    model = MaskedModel(
        continued_model(settings) if settings.model_name_or_path else new_model(settings, tokenizer, tokens)
    )
    longest = longest_input(model.model)
    length = settings.max_length or min(
        longest, 512 if settings.model_name_or_path else SIZES[settings.size].max_length
    )
    if length > longest:
        raise UserError(f"--max-length {length} is more than the model's {longest} positions; lower it.")
    train = Sequences(files[0], tokenizer, settings, length, arguments.seed)
    held_out = Sequences(files[1], tokenizer, _HELD_OUT, length, 0)
    fixed = [held_out[index] for index in range(min(len(held_out), max(1, _HELD_OUT_TOKENS // length)))]
    per_step = arguments.train_batch_size * arguments.gradient_accumulation_steps * arguments.world_size
    if arguments.max_steps < 1:
        arguments.max_steps = math.ceil(arguments.num_train_epochs * train.per_pass / per_step)
    compiles = _compiles(settings, arguments)

    def validate() -> dict[str, float]:
        with torch.compiler.set_stance("force_eager"):
            loss, right, masked = np.sum(infer(model, model.tally, fixed, stack, shared=True), axis=0).tolist()
        return {"loss": loss / masked, "accuracy": right / masked}

    def trainer(model: MaskedModel, arguments: Any, pace: Pace) -> Core:
        if compiles:
            model.compile_layers()
        train.count = arguments.max_steps * per_step
        core = Core(model, arguments, train, stack, validate, (settings, files[0][0].name), criterion=None)
        core.callback_handler.callbacks.insert(0, pace)  # It adds to the logs that the others write.
        return core

    if settings.time_budget:
        key = hashlib.sha256(repr((sorted(options.items()), files[0][0].name, per_step)).encode()).hexdigest()[:12]
        arguments.max_steps = _steps_within(
            60 * settings.time_budget, started, work_folder(output) / f"steps-{key}.json", arguments, trainer, model
        )
    log.info(
        "%d steps, or %.1f passes over %d tokens.",
        arguments.max_steps,
        arguments.max_steps * per_step / train.per_pass,
        len(tokens),
    )
    pace = Pace(per_step * length)
    core = trainer(model, arguments, pace)
    core.fit()
    scores = {f"held-out {name}": value for name, value in validate().items()}
    if not is_main_process():
        return {}
    scores |= {"steps": arguments.max_steps, "tokens a second": round(per_step * length * pace.steps_per_second)}
    tokenizer.model_max_length = longest if settings.model_name_or_path else length  # Later positions never trained.
    with saving(output, KIND) as folder:
        set_dropout(model.model.config, settings.dropout or 0.1)  # Fine-tuning elsewhere reads it from here.
        model.model.cpu().save_pretrained(folder)
        tokenizer.save_pretrained(folder)
        _write_card(folder, corpus, asdict(settings) | {"max_length": length} | described(arguments), scores)
    clear_checkpoints(output)
    return scores


def _write_card(folder: Path, corpus: Path, used: dict[str, Any], scores: dict[str, float]) -> None:
    sources = {name: counts.get("train", 0) for name, counts in read_json(corpus / "corpus.json")["sources"].items()}
    if used["model_name_or_path"]:
        del used["size"], used["warm_start"]
    tables: dict[str, dict[str, Any]] = {"Documents": sources, "Settings": used, "Scores": scores}
    summary = "Pretrained with `greek-legal-code`; it opens in plain `transformers`."
    write_card(folder, "Greek legal BERT", summary, tables, "fill-mask")


def _defaults(settings: Pretraining, options: Options) -> Options:
    size = SIZES["base" if settings.model_name_or_path else settings.size]
    on_gpu = not on_cpu(options)
    return {
        "per_device_train_batch_size": size.batch_size,
        "learning_rate": 5e-5 if settings.model_name_or_path else size.learning_rate,
        "num_train_epochs": 3,
        "warmup_steps": 0.06,
        "weight_decay": 0.01,
        "adam_beta2": 0.98,
        "eval_strategy": "steps",
        "eval_steps": 1000,
        "save_steps": 1000,
        "report_to": "tensorboard",
        "dataloader_num_workers": min(4, cores() // 2) if on_gpu else 0,
    }


def _compiles(settings: Pretraining, arguments: Any) -> bool:
    if settings.compile_layers is not None:
        return settings.compile_layers
    is_long = settings.time_budget >= 10 if settings.time_budget else arguments.max_steps >= _LONG_RUN
    # Triton needs a card of Ampere or later to be quick, and a C compiler to run at all.
    return bool(is_long and arguments.device.type == "cuda" and arguments.bf16 and shutil.which("gcc"))


def _steps_within(
    seconds: float, started: float, record: Path, arguments: Any, trainer: Any, model: MaskedModel
) -> int:
    """Times a few steps on a copy. The answer is kept, so that a rerun resumes on the same schedule."""
    if not broadcast_object_list([record.exists()])[0]:
        trial = copy.copy(arguments)
        trial.max_steps, trial.save_strategy, trial.eval_strategy, trial.report_to = 100_000, "no", "no", []
        pace = Pace(0, seconds=min(20, seconds / 50))
        core = trainer(copy.deepcopy(model), trial, pace)
        core.remove_callback(Progress)
        core.train()
        # A twentieth is left for evaluation and saving.
        steps = max(1, int((0.95 * seconds - (time.monotonic() - started)) * pace.steps_per_second))
        if is_main_process():
            shutil.rmtree(core.folder, ignore_errors=True)
            record.parent.mkdir(parents=True, exist_ok=True)
            write_json(record, steps)
    return int(broadcast_object_list([read_json(record) if is_main_process() else None])[0])

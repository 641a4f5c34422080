"""`TrainingArguments` from a user's options, over a task's defaults and the hardware's."""

import json
import logging
from pathlib import Path
from typing import Any, NoReturn

import torch
from transformers import HfArgumentParser, TrainingArguments, is_torch_xla_available

from greek_legal_code.errors import UserError, first_line
from greek_legal_code.settings import Options, flag
from greek_legal_code.storage import work_folder
from greek_legal_code.training.hardware import choose_precision

# `Core` keeps the best model itself, and publishing is a command of its own.
_FIXED = {"remove_unused_columns": False, "load_best_model_at_end": False, "push_to_hub": False}
log = logging.getLogger(__name__)


class _Parser(HfArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message[0].upper()}{message[1:]}; see --help and Trainer's TrainingArguments.")


def training_arguments(options: Options, defaults: Options, output: Path, fastest: bool = False) -> Any:
    """With `fastest`, a CPU that has instructions for bf16 uses them."""
    if str(options.get("push_to_hub")).lower() == "true":
        raise UserError("--push-to-hub would upload unfinished checkpoints; run glc publish on the saved model.")
    use_cpu = on_cpu(options)
    chosen: dict[str, Any] = {
        "eval_strategy": "epoch",
        "save_strategy": "steps",
        "save_steps": 500,
        "logging_steps": 20,
        "report_to": "none",
        "use_cpu": use_cpu,
        "per_device_eval_batch_size": 32,
        "dataloader_pin_memory": torch.cuda.is_available() and not use_cpu,
        "ddp_find_unused_parameters": False,
        "logging_nan_inf_filter": False,  # It waits for the GPU at every step.
    }
    if "fp16" not in options and "bf16" not in options:
        precision, reason = choose_precision(use_cpu, fastest)
        chosen |= {"fp16": precision == "fp16", "bf16": precision == "bf16"}
        log.info("Training in %s, on %s.", precision, reason)
    if (
        is_torch_xla_available() and not use_cpu
    ):  # XLA compiles again for a last, smaller batch, and has no fused AdamW.
        chosen |= {"dataloader_drop_last": True, "optim": "adamw_torch"}
    if "eval_steps" in options:
        chosen["eval_strategy"] = "steps"
    arguments = []
    for name, value in {**chosen, **defaults, **options, **_FIXED, "output_dir": work_folder(output)}.items():
        values = value if isinstance(value, list) else [json.dumps(value) if isinstance(value, dict) else value]
        arguments += [flag(name), *map(str, values)] if value is not None else []
    parser = _Parser(TrainingArguments, allow_abbrev=False)
    try:
        parsed, unknown = parser.parse_args_into_dataclasses(arguments, True, look_for_args_file=False)
    except ValueError as error:
        raise UserError(f"Trainer refuses these options ({first_line(error)}); change them.") from error
    if unknown:
        raise UserError(f"{unknown[0]} is not an option of this model or of Trainer; see --help.")
    return parsed


def on_cpu(options: Options) -> bool:
    if "use_cpu" in options:
        return str(options["use_cpu"]).lower() in ("true", "1", "yes")
    return not (torch.accelerator.is_available() or is_torch_xla_available())


def described(arguments: Any) -> dict[str, Any]:
    """The arguments that belong on a model's card."""
    names = "learning_rate", "per_device_train_batch_size", "gradient_accumulation_steps", "warmup_steps", "seed"
    precision = "bf16" if arguments.bf16 else "fp16" if arguments.fp16 else "fp32"
    run = {"processes": arguments.world_size, "device": arguments.device.type, "precision": precision}
    return {name: getattr(arguments, name) for name in names} | run

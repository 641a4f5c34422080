"""The one Trainer. It keeps the best weights, stops early, and resumes exactly from checkpoints that are whole."""

import hashlib
import logging
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from transformers import PrinterCallback, ProgressCallback, Trainer

from greek_legal_code.errors import UserError
from greek_legal_code.storage import FINISHED
from greek_legal_code.training.batches import LengthSampler
from greek_legal_code.training.callbacks import Progress, StopOnSignal
from greek_legal_code.training.hardware import tune_for_cpu

Validate = Callable[[], dict[str, float]]
# Changing any other argument makes another run.
_HARMLESS = ("logging_", "save_", "dataloader_", "report_", "run_name", "output_dir", "local_rank", "hub_", "disable_")
_HEAD_SPEED = 10
log = logging.getLogger(__name__)


class Core(Trainer):
    """`model` returns {"loss": ...}. Its parameters in `model.fresh()`, if it has that, learn ten times as fast."""

    control: Any

    def __init__(
        self,
        model: torch.nn.Module,
        arguments: Any,
        examples: Any,
        collate: Any,
        validate: Validate,
        identity: object,
        criterion: str | None = "loss",
        patience: int = 3,
    ) -> None:
        """`identity` stands for the data and the settings. With no `criterion`, the last weights are kept."""
        settings = {name: value for name, value in arguments.to_dict().items() if not name.startswith(_HARMLESS)}
        name = hashlib.sha256(repr((identity, settings, arguments.world_size)).encode()).hexdigest()[:12]
        self.folder = Path(arguments.output_dir, f"run-{name}")
        arguments.output_dir = str(self.folder)
        self._validate, self._patience = validate, patience
        criterion = arguments.metric_for_best_model or criterion
        self._criterion = criterion and f"eval_{criterion.removeprefix('eval_')}"
        arguments.metric_for_best_model = None
        if arguments.device.type == "cpu":
            tune_for_cpu(model, arguments.bf16)
        # Trainer only asks that there is an evaluation set; `evaluate` below never reads it.
        super().__init__(model, arguments, collate, examples, eval_dataset=[None])
        for printer in PrinterCallback, ProgressCallback:
            self.remove_callback(printer)
        self.add_callback(Progress)

    def fit(self) -> None:
        """Leaves the best weights in the model."""
        finished = self.folder / FINISHED
        if not finished.exists():
            checkpoints = self._checkpoints()
            if checkpoints:
                log.info("Resuming from %s.", checkpoints[-1])
            elif others := list(self.folder.parent.glob("run-*/checkpoint-*")):
                log.warning("Starting afresh: %s was made with other data or settings.", others[0])
            stop = StopOnSignal(self.accelerator)
            self.add_callback(stop)
            with stop.listening():
                self.train(self.args.resume_from_checkpoint or (str(checkpoints[-1]) if checkpoints else None))
            self.evaluate()
            self.accelerator.wait_for_everyone()
            if self._criterion:
                self._read_weights(self.folder / f"best-{self._best_step()}.pt")
            self._write_weights(finished)
            self.accelerator.wait_for_everyone()
        self._read_weights(finished)
        self.accelerator.unwrap_model(self.model, keep_fp32_wrapper=False).eval()

    def evaluate(self, *_: Any, **__: Any) -> dict[str, float]:
        if self._history() and self._history()[-1]["step"] == self.state.global_step:
            self.control.should_evaluate = False
            return self._history()[-1]
        with self.accelerator.autocast():
            metrics = {f"eval_{name}": value for name, value in self._validate().items()}
        if self._criterion and self._criterion not in metrics:
            raise UserError(f"--metric-for-best-model takes {', '.join(metrics)} here.")
        if metrics["eval_loss"] != metrics["eval_loss"] and not (self._criterion and self._history()):
            raise UserError("The loss is not a number; lower --learning-rate.")
        self.log(dict(metrics))
        if self._criterion:
            if self._best_step() == self.state.global_step:
                self._write_weights(self.folder / f"best-{self.state.global_step}.pt")
            if sum(entry["step"] > self._best_step() for entry in self._history()) >= self._patience:
                self.control.should_training_stop, self.control.should_save = True, False
            else:
                self.control.should_save |= self.args.save_strategy != "no"
        self.control = self.callback_handler.on_evaluate(self.args, self.state, self.control, metrics)
        return metrics

    def create_optimizer(self, *given: Any, **named: Any) -> Any:
        first = self.optimizer is None
        optimizer = super().create_optimizer(*given, **named)
        fresh = set(self.model.fresh()) if first and hasattr(self.model, "fresh") else set()
        for group in list(optimizer.param_groups):
            if moved := [each for each in group["params"] if each in fresh]:
                group["params"] = [each for each in group["params"] if each not in fresh]
                optimizer.add_param_group({**group, "params": moved, "lr": group["lr"] * _HEAD_SPEED})
        return optimizer

    def _history(self) -> list[dict[str, Any]]:
        return [entry for entry in self.state.log_history if "eval_loss" in entry]

    def _best_step(self) -> int:
        sign = 1 if str(self._criterion).endswith("loss") else -1
        return int(min(self._history(), key=lambda entry: sign * entry[str(self._criterion)])["step"])

    def _checkpoints(self) -> list[Path]:
        return sorted(self.folder.glob("checkpoint-*"), key=lambda folder: int(folder.name.partition("-")[2]))

    def _write_weights(self, path: Path) -> None:
        if self.args.should_save:
            torch.save({name: each.cpu() for name, each in self.model.state_dict().items()}, path.with_suffix(".part"))
            path.with_suffix(".part").replace(path)

    def _read_weights(self, path: Path) -> None:
        self.model.load_state_dict(torch.load(path, "cpu", weights_only=True))

    def _get_train_sampler(self, train_dataset: Any = None) -> Any:
        if not isinstance(self.train_dataset, list):
            return torch.utils.data.SequentialSampler(self.train_dataset)
        lengths = [len(example["input_ids"]) for example in self.train_dataset]
        return LengthSampler(
            lengths, self.args.train_batch_size * self.args.world_size, self.args.data_seed or self.args.seed
        )

    def save_model(self, output_dir: str, **_: Any) -> None:
        os.makedirs(output_dir, exist_ok=True)
        self._write_weights(Path(output_dir, "weights.pt"))

    def _load_from_checkpoint(self, checkpoint: str, *_: Any) -> None:
        self._read_weights(Path(checkpoint, "weights.pt"))

    def _get_output_dir(self, trial: Any) -> str:
        return str(self.folder / "partial")

    def _save_checkpoint(self, *given: Any, **named: Any) -> None:
        """Written under partial/ and then moved, so that a checkpoint is whole or absent."""
        super()._save_checkpoint(*given, **named)
        self.accelerator.wait_for_everyone()
        if self.args.should_save:
            partial, name = self.folder / "partial", f"checkpoint-{self.state.global_step}"
            if not (self.folder / name).exists():  # A step's end can also be an epoch's.
                (partial / name).rename(self.folder / name)
            for old in self._checkpoints()[: -(self.args.save_total_limit or 1)]:
                old.rename(partial / old.name)
            shutil.rmtree(partial)
            for best in self.folder.glob("best-*.pt"):
                if self._history() and best.name != f"best-{self._best_step()}.pt":
                    best.unlink()
        self.accelerator.wait_for_everyone()

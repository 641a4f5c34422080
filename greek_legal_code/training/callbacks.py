"""Progress on standard error, and a last checkpoint on SIGTERM."""

import logging
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

import torch
from transformers import TrainerCallback

from greek_legal_code.errors import StoppedError

_SECONDS_BETWEEN_LINES = 15
log = logging.getLogger(__name__)


class Progress(TrainerCallback):
    def on_train_begin(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self._started, self._first_step, self._said = time.monotonic(), state.global_step, 0.0

    def on_log(self, args: Any, state: Any, control: Any, logs: dict[str, float], **_: Any) -> None:
        now, done = time.monotonic(), state.global_step - self._first_step
        shown = {name: value for name, value in logs.items() if name.startswith(("loss", "eval", "tokens"))}
        if shown and done and ("loss" not in shown or now - self._said > _SECONDS_BETWEEN_LINES):
            self._said = now
            left = timedelta(seconds=round((now - self._started) / done * max(0, state.max_steps - state.global_step)))
            figures = ", ".join(f"{name} {value:.5g}" for name, value in shown.items())
            log.info("Step %d of %d, at most %s left: %s", state.global_step, state.max_steps, left, figures)


class StopOnSignal(TrainerCallback):
    """Saves between two steps; Trainer's own checkpoint on a signal can fall in the middle of one."""

    def __init__(self, accelerator: Any) -> None:
        self._accelerator, self._signalled, self._stopping = accelerator, False, False

    @contextmanager
    def listening(self) -> Iterator[None]:
        if threading.current_thread() is not threading.main_thread():
            yield
            return
        before = signal.signal(signal.SIGTERM, lambda *_: setattr(self, "_signalled", True))
        try:
            yield
        finally:
            signal.signal(signal.SIGTERM, before)

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        if args.world_size == 1:
            self._stopping = self._signalled
        elif state.global_step % 5 == 0:  # All must stop at one step, and asking waits for the device.
            self._stopping = bool(
                self._accelerator.reduce(torch.tensor(float(self._signalled), device=args.device), "sum")
            )
        control.should_save |= self._stopping
        # Trainer scores an epoch after its last step is saved, so a run resumed from there would skip that score.
        control.should_evaluate |= args.eval_strategy == "epoch" and state.epoch % 1 == 0

    def on_save(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        if self._stopping:
            raise StoppedError(f"Stopped at step {state.global_step}; run the same command to go on.")

"""How fast a run goes: tokens a second for its logs, and the number of steps that fit a time budget."""

import time
from typing import Any

from accelerate.utils import broadcast_object_list
from transformers import TrainerCallback

_WARM_STEPS = 3  # They compile and allocate.


class Pace(TrainerCallback):
    """Times the steps alone, without evaluation and saving. With `seconds`, it stops the run once it has that many."""

    def __init__(self, tokens_per_step: int, seconds: float | None = None) -> None:
        self._tokens, self._enough = tokens_per_step, seconds
        self._steps, self._seconds, self._since = -_WARM_STEPS, 0.0, time.perf_counter()

    @property
    def steps_per_second(self) -> float:
        return self._steps / self._seconds if self._seconds else 0.0

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        now, self._steps = time.perf_counter(), self._steps + 1
        self._seconds += (now - self._since) * (self._steps > 0)
        self._since = now
        if self._enough is not None and self._steps > 0:
            control.should_training_stop |= broadcast_object_list([self._seconds > self._enough])[0]

    def on_log(self, args: Any, state: Any, control: Any, logs: dict[str, float], **_: Any) -> None:
        if "loss" in logs and self._seconds:
            logs["tokens_per_second"] = self._tokens * self.steps_per_second

    def on_evaluate(self, *_: Any, **__: Any) -> None:
        self._since = time.perf_counter()

    on_save = on_evaluate

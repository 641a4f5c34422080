"""One run, a search, or several seeds. Each ends with one model in the output folder, and each can be resumed."""

import hashlib
import json
import logging
import math
import os
import shutil
import statistics
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from greek_legal_code.errors import UserError, require_extra
from greek_legal_code.settings import Options
from greek_legal_code.storage import check_replaceable, read_json, saving, work_folder, write_json

DEFAULT_SEED = 42
_MOST_TRIALS = 50  # The first thesis sampled 50 of its 144 combinations.
Space = Mapping[str, Sequence[Any]]
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Outcome:
    criterion: float
    """On the validation split; lower is better."""
    scores: dict[str, float]


Run = Callable[[Options, Path], Outcome]
"""Trains with the options, and saves the model in the folder."""


def tune(
    run: Run, options: Options, output: Path, kind: str, data: object, space: Space, search: int | bool, seeds: int
) -> Outcome:
    """`search` is a number of trials, or True for the thesis's own. An option that is given is not searched.

    `data` is anything that changes when the data does.
    """
    if seeds < 1 or search < 0:
        raise UserError("--seeds and --search take a number from 1 up.")
    check_replaceable(output, kind)
    if not search and seeds == 1:
        return run(options, output)
    if int(os.environ.get("WORLD_SIZE", "1")) > 1:
        raise UserError("--search and --seeds run in one process; launch them without accelerate.")
    runs = _Runs(run, work_folder(output) / f"runs-{_name([options, data])}")
    report: dict[str, Any] = {}
    if search:
        trials = _search(runs, options, {name: space[name] for name in space if name not in options}, search)
        options = {**options, **min(trials, key=lambda trial: trial["criterion"])["options"]}
        report["trials"] = trials
    first = int(options.get("seed", DEFAULT_SEED))
    repeats = [options, *({**options, "seed": first + step} for step in range(1, seeds))]
    outcomes = [runs.outcome(each) for each in repeats]
    best = min(range(seeds), key=lambda index: outcomes[index].criterion)
    scores = dict(outcomes[best].scores)
    if seeds > 1:
        report["seeds"] = [{"seed": first + step, **asdict(outcome)} for step, outcome in enumerate(outcomes)]
        for name in outcomes[0].scores:
            values = [outcome.scores[name] for outcome in outcomes]
            scores |= {f"{name}, mean": statistics.mean(values), f"{name}, deviation": statistics.stdev(values)}
    with saving(output, kind) as folder:
        shutil.copytree(runs.model(repeats[best]), folder, dirs_exist_ok=True)
        write_json(folder / "tuning.json", {**report, "scores": scores})
    shutil.rmtree(runs.folder)
    if not any(runs.folder.parent.iterdir()):
        runs.folder.parent.rmdir()
    return Outcome(outcomes[best].criterion, scores)


class _Runs:
    """Finished runs are remembered by their options. Only the best one's model stays on disk."""

    def __init__(self, run: Run, folder: Path) -> None:
        self._run, self.folder = run, folder
        folder.mkdir(parents=True, exist_ok=True)

    def model(self, options: Options) -> Path:
        return self.folder / _name(options)

    def outcome(self, options: Options) -> Outcome:
        record = self.model(options).with_suffix(".json")
        if not record.exists():
            write_json(record.with_suffix(".part"), asdict(self._run(options, self.model(options))))
            record.with_suffix(".part").replace(record)
            criteria = {other: read_json(other)["criterion"] for other in self.folder.glob("*.json")}
            for other, criterion in criteria.items():
                shutil.rmtree(work_folder(other.with_suffix("")), ignore_errors=True)
                if criterion > min(criteria.values()):
                    shutil.rmtree(other.with_suffix(""), ignore_errors=True)
        return Outcome(**read_json(record))


def _search(runs: _Runs, options: Options, space: Space, trials: int | bool) -> list[dict[str, Any]]:
    """The sampler is seeded and finished trials are remembered, so a rerun replays them and goes on."""
    require_extra("search", "optuna")
    import optuna

    if not space:
        raise UserError("Every option that --search would try is already given; leave some out.")
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    size = math.prod(map(len, space.values()))
    wanted = min(size, _MOST_TRIALS if trials is True else trials)
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=0))
    tried: dict[str, dict[str, Any]] = {}
    repeats = 0
    while len(tried) < wanted:
        if repeats == 20:  # It has settled on what it knows.
            study.sampler = optuna.samplers.RandomSampler(seed=0)
        trial = study.ask()
        chosen = {name: trial.suggest_categorical(name, list(values)) for name, values in space.items()}
        criterion = runs.outcome({**options, **chosen}).criterion
        study.tell(trial, criterion)
        repeats += _name(chosen) in tried
        if _name(chosen) not in tried:
            tried[_name(chosen)] = {"options": chosen, "criterion": criterion}
            log.info("Trial %d of %d: %s gave %.4f.", len(tried), wanted, chosen, criterion)
    return list(tried.values())


def _name(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:12]

"""The splits of NER and NLI data, whatever its items are."""

import logging
from collections.abc import Mapping
from typing import TypeVar

from greek_legal_code.dataset.labelled import UNSPLIT
from greek_legal_code.errors import UserError

T = TypeVar("T")
log = logging.getLogger(__name__)


def for_training(splits: Mapping[str, list[T]], source: object) -> dict[str, list[T]]:
    """Items with no split train. With no validation split, every tenth training item is held out."""
    train, validation = [*splits.get("train", []), *splits.get(UNSPLIT, [])], splits.get("validation")
    if not validation:
        train, validation = [each for n, each in enumerate(train) if n % 10 != 1], train[1::10]
        log.info("%s has no validation split, so a tenth of train is held out.", source)
    if not (train and validation):
        raise UserError(f"{source} has too little to train on; give files or folders named train and dev.")
    return {"train": train, "validation": validation} | ({"test": splits["test"]} if splits.get("test") else {})


def for_scoring(splits: Mapping[str, list[T]], split: str, source: object) -> list[T]:
    """Data with no splits is scored whole."""
    if items := splits.get(split) or set(splits) == {UNSPLIT} and splits[UNSPLIT]:
        return items
    raise UserError(f"{source} has no {split} split; give --split {min(splits)}.")

"""Printing results."""

import csv
import json
import logging
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from greek_legal_code.errors import UserError
from greek_legal_code.text.tables import as_inert_cell

log = logging.getLogger(__name__)


def show(text: str) -> None:
    """A document's control characters could drive the terminal."""
    print(re.sub("[\0-\t\v-\x1f\x7f-\x9f]", " ", text))


def show_json(value: Any) -> None:
    print(json.dumps(value, ensure_ascii=False))


def show_scores(scores: dict[str, float]) -> None:
    for name, value in scores.items():
        print(f"{name}: {value}" if isinstance(value, int) else f"{name}: {100 * value:.1f}")


def csv_writer(header: Sequence[str]) -> Callable[[Iterable[Any]], None]:
    """Excel needs the byte-order mark to read UTF-8."""
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(newline="")
    sys.stdout.write("\ufeff")
    writer = csv.writer(sys.stdout)
    writer.writerow(header)
    return lambda cells: writer.writerow(as_inert_cell(cell) if isinstance(cell, str) else cell for cell in cells)


class Failures:
    """Reports each bad file of a batch, and gives the exit status."""

    status = 0

    def __call__(self, error: UserError) -> None:
        log.error("%s", error)
        self.status = 2

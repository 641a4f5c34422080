"""Any dataset on the Hugging Face Hub, as rows."""

import re
from collections.abc import Iterator
from pathlib import Path

from greek_legal_code.errors import UserError, first_line
from greek_legal_code.text.files import split_named
from greek_legal_code.text.tables import TABLE_SUFFIXES, Row, as_row, name_labels

# facebook/xnli, or with its config, facebook/xnli:el
_NAME = re.compile(r"(?P<repo> (?P<owner>\w[\w.-]*) / \w[\w.-]* ) (?: :(?P<config>[\w.-]+) )?", re.VERBOSE | re.ASCII)


def is_hub_name(source: object) -> bool:
    found = _NAME.fullmatch(source) if isinstance(source, str) else None
    return bool(found and not Path(found["owner"]).exists() and not found["repo"].endswith(TABLE_SUFFIXES))


def hub_rows(name: str, only: tuple[str, ...] = ("train", "validation", "test")) -> Iterator[tuple[str, Row]]:
    """Each row with its split, streamed, with names for label ids. Of several configs, the default is the Greek one."""
    import datasets

    repo, _, config = name.partition(":")
    datasets.disable_progress_bars()
    try:
        config = config or ("el" if "el" in datasets.get_dataset_config_names(repo) else "")
        for part, rows in datasets.load_dataset(repo, config or None, streaming=True).items():
            split = next(filter(None, map(split_named, part.split("_"))), "train")  # validation_matched
            if split in only:
                records = name_labels(rows, rows.features.to_dict() if rows.features else {})
                yield from ((split, as_row(f"{name}, {part} row {n}", each)) for n, each in enumerate(records, 1))
    except Exception as error:  # The library raises its own errors, the Hub client's, and OSError.
        raise UserError(
            f"{name} is no folder here, and cannot be read from the Hub ({first_line(error)}); "
            "check the name and the network."
        ) from error

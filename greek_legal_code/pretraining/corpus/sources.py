"""The documents in a source. Files stay as bytes, so that the workers convert them."""

import logging
import re
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from greek_legal_code.dataset.hub import hub_rows, is_hub_name
from greek_legal_code.dataset.parquet import has_release_layout
from greek_legal_code.dataset.sources import RELEASE, Source, load_data
from greek_legal_code.errors import UserError
from greek_legal_code.storage import kind_of, read_json
from greek_legal_code.text.documents import DOCUMENT_SUFFIXES, MAX_DOCUMENT_BYTES, decode, read_document
from greek_legal_code.text.files import SourceFile, split_in_name, split_named, walk
from greek_legal_code.text.tables import TABLE_SUFFIXES, Row, read_table

_SUFFIXES = (*DOCUMENT_SUFFIXES, *TABLE_SUFFIXES, ".el", ".xml")
_EUR_LEX_SECTIONS = "title", "header", "recitals", "main_body", "attachments"
# <SPEAKER ID=1 NAME="...">, on a line of its own in Europarl
_EUROPARL_TAG = re.compile(r"^<(?:CHAPTER|SPEAKER|P)\b[^\n]*>\s*$", re.MULTILINE)
log = logging.getLogger(__name__)


class Raw(NamedTuple):
    name: str
    content: bytes | str | UserError
    split: str | None = None

    def text(self) -> str:
        if isinstance(self.content, UserError):
            raise self.content
        if isinstance(self.content, str):
            return self.content
        file = SourceFile.of_bytes(self.name, self.content)
        if file.suffix == ".xml":
            return _paragraphs(decode(self.content, self.name))
        text = decode(self.content, self.name) if file.suffix == ".el" else read_document(file)
        return _EUROPARL_TAG.sub("", text) if file.suffix in (".el", ".txt") and "<SPEAKER" in text else text


def raw_documents(source: Source, text_column: str, terms: Mapping[str, str], only: tuple[str, ...]) -> Iterator[Raw]:
    """`only` spares fetching the Hub's other splits; the rest say which split they are in."""
    path = Path(source)
    if (
        source in ("release", "sample", RELEASE)
        and not path.exists()
        or kind_of(path) == "dataset"
        or has_release_layout(path)
    ):
        for split, acts in load_data(source).splits.items():
            yield from (Raw(f"{split} act {number}", act.text, split) for number, act in enumerate(acts, 1))
    elif is_hub_name(source):
        yield from (_from_row(row, split, text_column, terms) for split, row in hub_rows(str(source), only))
    else:
        broken: list[UserError] = []
        for file in walk(path, _SUFFIXES, broken.append):
            named = split_in_name(file.inside(path))
            try:
                if file.suffix in TABLE_SUFFIXES:
                    rows = read_table(file, text_column, "header", "premise", "sentence1", "tokens")
                    yield from (_from_row(row, named, text_column, terms) for row in rows)
                else:
                    yield Raw(file.name, file.read(MAX_DOCUMENT_BYTES), named)
            except UserError as error:
                yield Raw(file.name, error)
        yield from (Raw(str(path), error) for error in broken)


def read_terms(path: Source | None) -> dict[str, str]:
    """EuroVoc: a JSON object from each concept's id to its term, or to an object with an `el` or a `label`."""
    concepts = {} if path is None else read_json(Path(path))
    if not isinstance(concepts, dict):
        raise UserError(f"{path} is not a JSON object; give one that maps each EuroVoc id to its Greek term.")
    return {
        key: str(each.get("el") or each.get("label", "") if isinstance(each, dict) else each)
        for key, each in concepts.items()
    }


def _from_row(row: Row, split: str | None, column: str, terms: Mapping[str, str]) -> Raw:
    cells = row.cells
    if isinstance(cells.get("tokens"), list):
        cells = cells | {"tokens": " ".join(map(str, cells["tokens"]))}
    others = *_EUR_LEX_SECTIONS, "articles", "premise", "hypothesis", "sentence1", "sentence2", "tokens"
    names = [column.casefold()] if column.casefold() in cells else [name for name in others if name in cells]
    if not names:
        raise UserError(f"{row.place} has no column named {column}; name yours with --text-column.")
    concepts = cells.get("concepts") or cells.get("eurovoc_concepts") or []
    named = [terms.get(str(each), str(each)) for each in concepts] if isinstance(concepts, list) else []
    if not terms and any(map(str.isdecimal, named)):
        _ask_for_terms()
    lines = [*(_greek(cells[name]) for name in names), ", ".join(term for term in named if not term.isdecimal())]
    return Raw(row.place, "\n".join(lines), split_named(str(cells.get("split"))) or split)


@cache
def _ask_for_terms() -> None:
    log.warning("EuroVoc concepts given as numbers are left out; --eurovoc FILE supplies their terms.")


def _greek(value: Any) -> str:
    """A cell can be a list of paragraphs, or hold one text for each language."""
    if isinstance(value, dict):
        return _greek(value.get("el"))
    return "\n".join(map(_greek, value)) if isinstance(value, list) else str(value or "")


def _paragraphs(xml: str) -> str:
    """Akoma Ntoso, in which some copies of the minutes come, keeps its prose in <p>."""
    from xml.etree import ElementTree

    try:
        return "\n".join("".join(each.itertext()) for each in ElementTree.fromstring(xml).iterfind(".//{*}p"))
    except ElementTree.ParseError as error:
        raise UserError(f"It is not well-formed XML ({error}).") from error

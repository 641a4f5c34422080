"""The one loader of entity annotations: brat, CoNLL, token lists, or a dataset on the Hub."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from greek_legal_code.dataset.hub import hub_rows, is_hub_name
from greek_legal_code.dataset.labelled import UNSPLIT
from greek_legal_code.dataset.sources import Source
from greek_legal_code.errors import UserError
from greek_legal_code.ner.annotated import Annotated, Sentence, as_sentence, checked_tag
from greek_legal_code.ner.brat import read_brat
from greek_legal_code.ner.conll import read_conll
from greek_legal_code.parallel import batched
from greek_legal_code.storage import MANIFEST
from greek_legal_code.text.documents import MAX_DOCUMENT_BYTES, decode
from greek_legal_code.text.files import split_in_name, walk
from greek_legal_code.text.tables import Row, read_table

_LISTS = (".jsonl", ".ndjson", ".json", ".parquet")
_SUFFIXES = (".ann", ".txt", ".conll", ".iob", ".iob2", ".bio", ".tsv", *_LISTS)
_WORDS, _TAGS = ("tokens", "words"), ("ner_tags", "ner", "tags", "labels")
_ROWS_TOGETHER = 50  # Token lists have no documents, so neighbouring rows stand for one.
log = logging.getLogger(__name__)


def read_annotations(source: Source) -> dict[str, list[Annotated]]:
    """By split, which a file's folder or name gives."""
    splits: dict[str, list[Annotated]] = {}
    for split, document in _from_hub(str(source)) if is_hub_name(source) else _from_files(Path(source)):
        if document.sentences:
            splits.setdefault(split, []).append(document)
    if not splits:
        raise UserError(f"{source} holds no annotated text; give brat, CoNLL or token lists.")
    return splits


def count_entities(documents: Iterable[Annotated]) -> int:
    return sum(tag[0] == "B" for document in documents for tag in document.tags)


def _from_hub(name: str) -> Iterator[tuple[str, Annotated]]:
    for split, rows in groupby(hub_rows(name), key=lambda each: each[0]):
        yield from ((split, document) for document in _from_lists((row for _, row in rows), name))


def _from_files(path: Path) -> Iterator[tuple[str, Annotated]]:
    twins = [path.with_suffix(suffix) for suffix in (".txt", ".ann")] if path.suffix in (".txt", ".ann") else []
    texts: dict[str, tuple[str, str]] = {}
    for each in twins if twins and all(map(Path.exists, twins)) else [path]:
        for file in walk(each, _SUFFIXES):
            split = split_in_name(file.inside(each)) or UNSPLIT
            if file.path.name == MANIFEST or file.path.stem.lower() in ("readme", "license", "licence"):
                continue
            if file.suffix in _LISTS:
                yield from ((split, document) for document in _from_lists(read_table(file, *_WORDS), file.name))
            else:
                texts[file.name] = split, decode(file.read(MAX_DOCUMENT_BYTES), file.name)
    changes: Counter[str] = Counter()
    for name, (split, text) in sorted(texts.items()):
        if name.endswith(".ann"):
            if (twin := f"{name[:-4]}.txt") not in texts:
                raise UserError(f"{name} has no .txt file of the same name; put its text beside it.")
            yield split, Annotated(name, read_brat(texts[twin][1], text, name, changes))
        elif f"{name[:-4]}.ann" not in texts:
            yield from ((split, document) for document in read_conll(text, name))
    for change, count in (+changes).items():
        log.warning("%s: %d.", change.capitalize(), count)


def _from_lists(rows: Iterable[Row], name: str) -> Iterator[Annotated]:
    return (
        Annotated(name, batch)
        for batch in batched(filter(lambda each: each.words, map(_sentence, rows)), _ROWS_TOGETHER)
    )


def _sentence(row: Row) -> Sentence:
    words, tags = (next((row.cells[name] for name in names if name in row.cells), None) for names in (_WORDS, _TAGS))
    if not (isinstance(words, list) and isinstance(tags, list) and len(words) == len(tags)):
        raise UserError(f"{row.place} needs tokens and ner_tags as lists of one length; correct it.")
    return as_sentence([str(word) for word in words], [checked_tag(tag, row.place) for tag in tags])

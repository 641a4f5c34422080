"""The texts that a command is asked about: documents, and the rows of tables."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from greek_legal_code.errors import UserError
from greek_legal_code.parallel import batched_by_size
from greek_legal_code.text.documents import DOCUMENT_SUFFIXES, MAX_DOCUMENT_BYTES, read_document
from greek_legal_code.text.files import SourceFile, walk
from greek_legal_code.text.tables import TABLE_SUFFIXES, read_table


class Document(NamedTuple):
    source: str
    text: str
    row: int | None = None
    """From 1, for a table's row."""
    title: str = ""

    @property
    def place(self) -> dict[str, str | int]:
        return {"source": self.source} | ({"row": self.row} if self.row else {})


def read_inputs(paths: Sequence[str], text_column: str, failed: Callable[[UserError], None]) -> Iterator[Document]:
    """A file that cannot be read goes to `failed`, and the rest go on."""
    # Said at once, since loading a model can take a while.
    if all(path != "-" and not Path(path).exists() for path in paths):
        raise UserError(f"{paths[0]} does not exist; check the path.")
    return (document for path in paths for document in _read_path(path, text_column, failed))


def in_batches(documents: Iterable[Document], characters: int) -> Iterator[list[Document]]:
    return batched_by_size(documents, lambda document: len(document.text), characters, most=4096)


def documents_in(file: SourceFile, text_column: str = "text") -> Iterator[Document]:
    if file.suffix not in TABLE_SUFFIXES:
        yield Document(file.name, read_document(file))
        return
    number = 0
    for number, row in enumerate(read_table(file, text_column), 1):
        title = row.cells.get("title")
        yield Document(file.name, row.text(text_column), number, title if isinstance(title, str) else "")
    if not number:
        raise UserError(f"{file.name} has no rows; give a table with a text in each row.")


def _read_path(path: str, text_column: str, failed: Callable[[UserError], None]) -> Iterator[Document]:
    try:
        if path == "-":
            files = iter([SourceFile.of_bytes("-", sys.stdin.buffer.read(MAX_DOCUMENT_BYTES + 1))])
        else:
            files = walk(Path(path), DOCUMENT_SUFFIXES + TABLE_SUFFIXES, failed)
        file = None
        for file in files:
            try:
                yield from documents_in(file, text_column)
            except UserError as error:
                failed(error)
        if file is None:
            raise UserError(f"{path} holds no documents or tables; give files such as .pdf, .docx, .txt or .csv.")
    except UserError as error:
        failed(error)

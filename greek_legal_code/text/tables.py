"""Rows of a table as people save it: CSV, TSV, JSON Lines, Parquet or Excel."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from greek_legal_code.errors import NoColumnError, UserError, first_line
from greek_legal_code.text.documents import check_expansion, decode
from greek_legal_code.text.files import MB, SourceFile
from greek_legal_code.text.greek import restore_alpha

MAX_TABLE_BYTES = 4_000 * MB
TABLE_SUFFIXES = (".csv", ".tsv", ".jsonl", ".ndjson", ".json", ".parquet", ".xlsx")
_HEADER_WITHIN = 20  # rows
_FORMULA = re.compile(r"'*\s*[=+\-@\t\r]")


class Row(NamedTuple):
    place: str
    """The file and the line, for messages."""
    cells: dict[str, Any]
    """By `column_key`."""

    def text(self, column: str) -> str:
        value = self.cells.get(column_key(column))
        if isinstance(value, dict | list):
            raise UserError(f"{self.place} has a list or an object as its {column}; give one value.")
        if isinstance(value, float):  # Excel and pandas store 7 as 7.0, and pandas an empty cell as NaN.
            return "" if value != value else str(value).removesuffix(".0")
        return "" if value is None else str(value)


def column_key(name: object) -> str:
    return str(name).strip().casefold()


def as_inert_cell(text: str) -> str:
    """Text that a spreadsheet shows and does not run. Reading a CSV file undoes this."""
    return "'" + text if _FORMULA.match(text) else text


def read_table(file: SourceFile, *columns: str) -> Iterator[Row]:
    """The rows that are not blank. The header is the first row that names one of `columns`."""
    wanted = [column_key(column) for column in columns]
    data = file.read(MAX_TABLE_BYTES)
    if file.suffix == ".parquet":
        rows = _parquet_rows(data, file.name)
    elif file.suffix == ".xlsx":
        rows = _workbook_rows(data, file.name, wanted)
    elif file.suffix in (".csv", ".tsv"):
        rows = _delimited_rows(restore_alpha(decode(data, file.name)), file.name, wanted)
    else:
        rows = _json_rows(decode(data, file.name), file.name)
    del data
    for row in rows:
        if any(value not in (None, "") for value in row.cells.values()):
            if row.cells.keys().isdisjoint(wanted):
                raise _no_column(row.place, wanted)
            yield row


def _no_column(place: str, wanted: list[str]) -> NoColumnError:
    return NoColumnError(f"{place} has no column named {wanted[0]}; rename yours, or name it in an option.")


def name_labels(records: Iterable[dict[str, Any]], features: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Names in place of the ids in each `ClassLabel` column. `features` is as `datasets` writes it in JSON."""
    inner = {
        column: each[0] if isinstance(each, list) else each.get("feature", each) for column, each in features.items()
    }
    named = {column: dict(enumerate(each["names"])) for column, each in inner.items() if "names" in each}
    for record in records:
        for column, names in named.items():
            ids = record.get(column)
            record[column] = [names.get(each) for each in ids] if isinstance(ids, list) else names.get(ids)  # type: ignore[arg-type]
        yield record


def as_row(place: str, record: Any) -> Row:
    if not isinstance(record, dict):
        raise NoColumnError(f"{place} is not a JSON object; give one object for each row.")
    return Row(place, {column_key(key): value for key, value in record.items()})


def _json_rows(text: str, name: str) -> Iterator[Row]:
    """Objects one after another, on a line each or spread out, or in one list."""
    decoder, gap = json.JSONDecoder(), re.compile(r"\S")
    position, counted, line = 0, 0, 1
    while start := gap.search(text, position):
        line += text.count("\n", counted, start.start())
        counted = start.start()
        try:
            value, position = decoder.raw_decode(text, counted)
        except (ValueError, RecursionError) as error:
            raise UserError(f"{name}, line {line} is not valid JSON ({first_line(error)}); correct it.") from error
        if isinstance(value, list):
            yield from (as_row(f"{name}, item {number}", item) for number, item in enumerate(value, 1))
        else:
            yield as_row(f"{name}, line {line}", value)


def _parquet_rows(data: bytes, name: str) -> Iterator[Row]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(pa.BufferReader(data))
        about = json.loads((file.schema_arrow.metadata or {}).get(b"huggingface", "{}")).get("info", {})
        records = (record for batch in file.iter_batches(1024) for record in batch.to_pylist())
        for number, record in enumerate(name_labels(records, about.get("features", {})), 1):
            yield as_row(f"{name}, row {number}", record)
    except (pa.ArrowException, OSError) as error:
        raise UserError(f"{name} is not a whole Parquet file ({first_line(error)}); get a new copy.") from error


def _workbook_rows(data: bytes, name: str, wanted: list[str]) -> Iterator[Row]:
    import openpyxl

    try:
        check_expansion(data, name)
        workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        sheets = {sheet.title: list(sheet.values) for sheet in workbook.worksheets}
    except UserError:
        raise
    except Exception as error:  # Zip, XML and missing-part errors share no base class.
        raise UserError(f"{name} is not a whole Excel workbook ({first_line(error)}); save it again.") from error
    tables = {title: grid for title, grid in sheets.items() if _has_header(grid, wanted)}
    if not tables:
        raise _no_column(name, wanted)
    for title, grid in tables.items():
        yield from _under_header(enumerate(grid, 1), f"{name}, sheet {title}, row", wanted)


def _delimited_rows(text: str, name: str, wanted: list[str]) -> Iterator[Row]:
    csv.field_size_limit(2**31 - 1)
    opening = text[:20_000].splitlines()
    splits = {delimiter: _has_header(csv.reader(opening, delimiter=delimiter), wanted) for delimiter in ",;\t|"}
    delimiter = max(splits, key=splits.__getitem__)
    if not splits[delimiter]:
        raise _no_column(name, wanted)
    if splits[delimiter] == 1 and name.lower().endswith(".tsv"):
        delimiter = "\t"

    def parse(quoting: Any) -> list[tuple[int, list[str]]]:
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, quoting=quoting, strict=True)
        grid, line = [], 1
        try:
            for cells in reader:
                grid.append((line, [cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell for cell in cells]))
                line = reader.line_num + 1
        except csv.Error as error:
            if delimiter == "\t" and quoting != csv.QUOTE_NONE:  # Tab-separated files often have no quoting at all.
                return parse(csv.QUOTE_NONE)
            raise UserError(f"{name}, line {line} has a quotation mark that is not closed; correct it.") from error
        return grid

    grid = parse(csv.QUOTE_MINIMAL)
    if delimiter == "\t" and grid[-1][0] > len(grid):
        # Where every line is a whole row, quotation marks that join lines are only text.
        bare = parse(csv.QUOTE_NONE)
        if splits[delimiter] > 1 and {len(cells) for _, cells in bare} <= {0, splits[delimiter]}:
            grid = bare
    return _under_header(grid, f"{name}, line", wanted)


def _has_header(grid: Iterable[Sequence[Any]], wanted: list[str]) -> int:
    """The width of the header row, or 0 where there is none."""
    return next((len(row) for row in islice(grid, _HEADER_WITHIN) if set(map(column_key, row)) & set(wanted)), 0)


def _under_header(grid: Iterable[tuple[int, Sequence[Any]]], place: str, wanted: list[str]) -> Iterator[Row]:
    header: list[str] = []
    for number, cells in grid:
        if not header:
            if _has_header([cells], wanted):
                header = [column_key("" if cell is None else cell) for cell in cells]
                if twice := next((name for name in header if name and header.count(name) > 1), None):
                    raise UserError(f"{place} {number} has two columns named {twice}; rename one.")
        elif any(cell not in (None, "") for cell in cells[len(header) :]):
            raise UserError(f"{place} {number} has more cells than the header; put its text in quotation marks.")
        elif any(str(cell).strip() for cell in cells if cell is not None) and (
            len(header) == 1 or [column_key(str(cell)[:200]) for cell in cells] != header
        ):
            yield Row(f"{place} {number}", dict.fromkeys(header) | dict(zip(header, cells, strict=False)))

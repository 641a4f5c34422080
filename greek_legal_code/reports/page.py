"""The parts of a report, and their rendering."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple


class Table(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Any]]

    def __str__(self) -> str:
        cells = [[str(cell) for cell in row] for row in (self.header, *self.rows)]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        lines = ("  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in cells)
        return "\n".join([self.title, *lines])


class Chart(NamedTuple):
    title: str
    bars: Sequence[tuple[Any, float]]


def render(title: str, notes: Sequence[str], parts: Sequence[Table | Chart]) -> str:
    from jinja2 import Template

    template = Template(Path(__file__).with_name("report.html").read_text("utf-8"), autoescape=True, trim_blocks=True)
    return str(template.render(title=title, notes=notes, parts=parts))

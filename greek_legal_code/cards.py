"""Model cards. They may be published, so they name no folder of this machine."""

import html
import os
from pathlib import Path
from typing import Any


def write_card(folder: Path, title: str, summary: str, tables: dict[str, dict[str, Any]], task: str) -> None:
    def cell(value: Any) -> str:
        text = f"{value:.4g}" if isinstance(value, float) else str(public(value))
        return html.escape(" ".join(text.split()), quote=False).replace("|", "\\|").replace("[", "\\[")

    lines = ["---", "language: [el]", f"pipeline_tag: {task}", "tags: [legal, greek-legal-code]", "---"]
    lines += ["", f"# {title}", "", summary]
    for heading, rows in tables.items():
        if rows:
            lines += ["", f"## {heading}", "", "| | |", "|---|---|"]
            lines += [f"| {cell(name)} | {cell(value)} |" for name, value in rows.items()]
    (folder / "README.md").write_text("\n".join(lines) + "\n", "utf-8")


def public(value: Any) -> Any:
    """`value` with each path on this machine cut to its last part."""
    if isinstance(value, dict):
        return {name: public(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [public(each) for each in value]
    is_path = isinstance(value, os.PathLike) or isinstance(value, str) and os.path.isabs(value)
    return Path(value).name if is_path else value

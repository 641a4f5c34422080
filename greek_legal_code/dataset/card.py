"""The dataset's card. Its YAML is what makes a folder of Parquet files open in `load_dataset`."""

import os
from pathlib import Path
from typing import Any

import yaml
from jinja2 import Template

_PACKAGE = Path(__file__).parents[1]


def write_card(folder: Path, build: dict[str, Any]) -> None:
    body = Template((_PACKAGE / "dataset" / "dataset_card.md").read_text("utf-8"), trim_blocks=True).render(build)
    about = {"pretty_name": "Greek Legal Code", "language": ["el"], "task_categories": ["text-classification"]}
    header = yaml.safe_dump(about | _configs(build, ""), sort_keys=False)
    (folder / "README.md").write_text(f"---\n{header}---\n\n{body}\n", "utf-8")


def point_checkout_at(folder: Path, build: dict[str, Any]) -> None:
    """In a checkout, `load_dataset("greek_legal_code")` opens the package's folder; send it to this build."""
    folder = folder.absolute()
    package = folder.parent.parent / _PACKAGE.name
    if folder.parts[-2:] == ("data", package.name) and (package / "dataset" / "builder.py").is_file():
        partial = package / f".huggingface.yaml.{os.getpid()}"
        partial.write_text(yaml.safe_dump(_configs(build, f"../data/{package.name}/"), sort_keys=False))
        partial.replace(package / ".huggingface.yaml")


def config(name: str, content_hash: str, files: dict[str, str]) -> dict[str, Any]:
    """The cache key of `datasets` ignores what the files hold, but takes in the description."""
    listed = [{"split": split, "path": path} for split, path in files.items()]
    return {"config_name": name, "description": f"Content {content_hash}", "data_files": listed}


def _configs(build: dict[str, Any], prefix: str) -> dict[str, Any]:
    configs = [
        config(name, build["content_hash"], {split: f"{prefix}{name}/{split}-*.parquet" for split in build["splits"]})
        | {"default": name == next(iter(build["classes"]))}
        for name in (*build["classes"], "all")
    ]
    return {"configs": configs}

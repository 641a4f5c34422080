"""Options, as typed on a command line, read from a file or passed in Python, turned into frozen settings."""

import dataclasses
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from greek_legal_code.errors import UserError, first_line

Options = Mapping[str, Any]
S = TypeVar("S")


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def take_settings(kind: type[S], options: Options) -> tuple[S, dict[str, Any]]:
    """The settings that `kind` has a field for, checked, and the options that are left."""
    names = {field.name for field in dataclasses.fields(kind)}  # type: ignore[arg-type]
    own = {name: value for name, value in options.items() if name in names}
    rest = {name: value for name, value in options.items() if name not in names}
    from pydantic import TypeAdapter, ValidationError

    try:
        return TypeAdapter(kind).validate_python(own), rest
    except ValidationError as error:
        problem = error.errors()[0]
        raise UserError(f"{flag(str(problem['loc'][0]))}: {problem['msg'].lower()}.") from error


def refuse_unknown(options: Options, owner: str) -> None:
    if options:
        raise UserError(f"{flag(next(iter(options)))} is not an option of {owner}; see --help.")


def read_options(path: Path) -> dict[str, Any]:
    """A JSON or YAML file of options, with hyphens or underscores in their names."""
    import yaml

    try:
        options = yaml.safe_load(path.read_bytes())  # JSON is YAML.
    except (OSError, yaml.YAMLError) as error:
        raise UserError(f"{path} cannot be read as JSON or YAML ({first_line(error)}); correct it.") from error
    if not isinstance(options, dict):
        raise UserError(f"{path} is not a mapping of options to values; write lines such as learning_rate: 2e-5.")
    return {str(name).lstrip("-").replace("-", "_"): value for name, value in options.items()}

"""Flags that several commands share, and the open-ended options of those that train."""

import dataclasses
import re
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from greek_legal_code.settings import flag, read_options


def parse(parser: ArgumentParser, arguments: list[str]) -> Namespace:
    """Flags take hyphens or underscores. Where a command trains, those that it does not declare go to `options`."""
    arguments = [re.sub(r"^--[\w-]+", lambda found: found[0].replace("_", "-"), each) for each in arguments]
    if "--settings" not in parser._option_string_actions:
        return parser.parse_intermixed_args(arguments)
    own, options = _split(arguments, set(parser._option_string_actions))
    scout = ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    scout.add_argument("--settings", nargs="?")
    file = scout.parse_known_args(own)[0].settings
    for name, value in (read_options(Path(file)) if file else {}).items():
        if flag(name) not in parser._option_string_actions:
            options.setdefault(name, value)
        elif value not in (False, None):  # First, so that a typed flag wins.
            listed = ",".join(map(str, value)) if isinstance(value, list) else value
            own.insert(0, flag(name) if value is True else f"{flag(name)}={listed}")
    parsed = parser.parse_intermixed_args(own)
    parsed.options = options
    return parsed


def _split(arguments: list[str], declared: set[str]) -> tuple[list[str], dict[str, Any]]:
    own: list[str] = []
    values: dict[str, list[str]] = {}
    taking = None
    for argument in arguments:
        name, _, inline = argument.partition("=")
        if argument.startswith("--") and name not in declared:
            taking = values[name[2:].replace("-", "_")] = [inline] if inline else []
        elif taking is None or name in declared:
            own.append(argument)
            taking = None
        elif taking and list(values)[-1] not in ("members", "report_to"):
            own.append(argument)
        else:
            taking.append(argument)
    return own, {name: each[0] if len(each) == 1 else each or True for name, each in values.items()}


def add_training(parser: ArgumentParser, settings: dict[str, type], tunable: bool = True) -> None:
    parser.add_argument("--output-dir", required=True, metavar="MODEL")
    parser.add_argument("--settings", metavar="FILE", help="a JSON or YAML file of any of these options")
    if tunable:
        parser.add_argument(
            "--search",
            nargs="?",
            type=int,
            const=True,
            default=False,
            metavar="TRIALS",
            help="search the thesis's space",
        )
        parser.add_argument(
            "--seeds", type=int, default=1, metavar="N", help="train N times; report mean and deviation"
        )
    lines = [
        f"  {owner}:\n" + "\n".join(f"    {flag(field.name)} {field.default}" for field in dataclasses.fields(kind))
        for owner, kind in settings.items()
    ]
    parser.epilog = "\n".join(
        ["settings and their defaults:", *lines, "A neural model also takes every flag of TrainingArguments."]
    )


def add_files(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="documents, tables, folders or archives; - is standard input"
    )
    parser.add_argument("--format", choices=["table", "jsonl", "csv"], default="table")


def add_columns(parser: ArgumentParser, labels: bool = True) -> None:
    parser.add_argument("--text-column", default="text", metavar="NAME", help="a table's column of texts")
    if labels:
        parser.add_argument(
            "--label-columns", nargs="+", default=[], metavar="NAME", help="from the broadest level down"
        )


def columns(arguments: Namespace) -> dict[str, Any]:
    names = [name.strip() for given in arguments.label_columns for name in given.split(",")]
    return {"text_column": arguments.text_column, "label_columns": names}


def tuning(arguments: Namespace) -> dict[str, Any]:
    return {"search": arguments.search, "seeds": arguments.seeds, **arguments.options}

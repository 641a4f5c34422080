"""`glc`. Only the command that was asked for is imported, so help is instant."""

import argparse
import importlib
import logging
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from greek_legal_code.errors import StoppedError, UserError

COMMANDS = {
    "build": "build the Hugging Face dataset from the release, Raptarchis volumes or a table",
    "train": "train a classifier",
    "evaluate": "score saved models on labelled data",
    "classify": "file documents under the taxonomy",
    "download-minutes": "download the Hellenic Parliament's minutes",
    "corpus": "clean documents into a pretraining corpus, with its vocabulary",
    "pretrain": "pretrain a masked language model",
    "fill-mask": "guess the [MASK] in a text",
    "finetune-ner": "fine-tune an encoder to find legal entities",
    "finetune-nli": "fine-tune an encoder for natural language inference",
    "entities": "find the entities in documents",
    "export-conll": "write entity annotations as CoNLL",
    "entail": "judge whether a premise entails a hypothesis",
    "serve": "serve the web page and the JSON API",
    "publish": "upload a model or a dataset to the Hugging Face Hub",
}
log = logging.getLogger("greek_legal_code")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message[0].upper()}{message[1:]}; see {self.prog} --help.")


def main(arguments: Sequence[str] | None = None) -> None:
    for stream in sys.stdout, sys.stderr:
        if hasattr(stream, "reconfigure"):  # Greek must survive a pipe on Windows, and a file name that is not UTF-8.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    log.handlers, log.propagate = [logging.StreamHandler()], False
    log.setLevel(logging.INFO if os.environ.get("RANK", "0") == "0" else logging.ERROR)
    try:
        status = _run(list(sys.argv[1:] if arguments is None else arguments))
        sys.stdout.flush()
    except UserError as error:
        log.error("%s", error)
        status = 2
    except StoppedError as error:
        log.warning("%s", error)
        status = 143
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 141
    except OSError as error:
        log.error(
            "%s: %s; check the path and the disk.", error.filename or "A file cannot be used", error.strerror or error
        )
        status = 2
    except KeyboardInterrupt:
        status = 130
    if status:
        sys.exit(status)


def _run(arguments: list[str]) -> int | None:
    top = _Parser(prog="glc", description="Greek legal NLP.")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    name = top.parse_args(arguments[:1]).command
    command = importlib.import_module(f"greek_legal_code.cli.{name.replace('-', '_')}")
    parser = _Parser(
        prog=f"glc {name}",
        description=COMMANDS[name],
        allow_abbrev=False,
        formatter_class=argparse.RawTextHelpFormatter,
    )
    command.declare(parser)
    from greek_legal_code.cli.options import parse

    return command.run(parse(parser, arguments[1:]))  # type: ignore[no-any-return]

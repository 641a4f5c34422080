from argparse import ArgumentParser, Namespace
from pathlib import Path

from greek_legal_code.publishing import publish


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="a saved model, dataset or corpus")
    parser.add_argument("repo_id", help="owner/name")
    parser.add_argument("--public", action="store_true", help="by default the repository is private")


def run(arguments: Namespace) -> None:
    print(publish(arguments.folder, arguments.repo_id, arguments.public))

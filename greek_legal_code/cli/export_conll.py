from argparse import ArgumentParser, Namespace
from pathlib import Path

from greek_legal_code.ner.conll import write_conll
from greek_legal_code.ner.sources import count_entities, read_annotations


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("data", help="anything that finetune-ner takes")
    parser.add_argument("--output-dir", required=True, type=Path, metavar="FOLDER")


def run(arguments: Namespace) -> None:
    splits = read_annotations(arguments.data)
    write_conll(splits, arguments.output_dir)
    for split, documents in splits.items():
        print(f"{split}: {len(documents)} documents, {count_entities(documents)} entities")

from argparse import ArgumentParser, Namespace

from greek_legal_code.cli.options import add_columns
from greek_legal_code.cli.output import show
from greek_legal_code.pretraining.corpus.build import VALIDATION_SHARE, VOCABULARY_SIZE, build_corpus


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("sources", nargs="+", metavar="SOURCE", help="files, folders, archives, built or Hub datasets")
    parser.add_argument("--output-dir", required=True, metavar="CORPUS")
    parser.add_argument("--vocab-size", type=int, default=VOCABULARY_SIZE, metavar="N", help="default: %(default)s")
    parser.add_argument(
        "--exclude", nargs="+", action="extend", default=[], metavar="DATA", help="evaluation text to keep out"
    )
    parser.add_argument("--eurovoc", metavar="FILE", help="JSON from EuroVoc ids to Greek terms, for EUR-Lex")
    parser.add_argument(
        "--validation-share", type=float, default=VALIDATION_SHARE, metavar="P", help="default: %(default)s"
    )
    add_columns(parser, labels=False)


def run(arguments: Namespace) -> int:
    report = build_corpus(**vars(arguments))
    for source, counts in report["sources"].items():
        show(f"{source}: {', '.join(f'{outcome} {count}' for outcome, count in counts.items())}")
    print(f"{sum(report['bytes'].values()) / 1e6:.1f} MB of text and {report['vocabulary']} tokens in the vocabulary.")
    print("dropped.jsonl names each document that was left out.")
    return 2 if any("unreadable" in counts for counts in report["sources"].values()) else 0

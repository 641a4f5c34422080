from argparse import ArgumentParser, Namespace
from pathlib import Path

from greek_legal_code.pretraining.corpus.minutes import PARLIAMENT, download_minutes


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("--output-dir", required=True, type=Path, metavar="FOLDER")
    parser.add_argument("--pages", type=int, metavar="N", help="only the N newest pages of sittings")
    parser.add_argument(
        "--pause", type=float, default=1.0, metavar="SECONDS", help="between requests; default: %(default)s"
    )
    parser.add_argument("--url", default=PARLIAMENT)


def run(arguments: Namespace) -> int:
    outcomes = download_minutes(arguments.output_dir, arguments.url, arguments.pause, arguments.pages)
    print("Sittings:", ", ".join(f"{outcome} {count}" for outcome, count in outcomes.items()))
    return 2 if outcomes["failed"] else 0

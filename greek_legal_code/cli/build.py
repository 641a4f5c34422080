from argparse import ArgumentParser, Namespace

from greek_legal_code.cli.options import add_columns, columns
from greek_legal_code.dataset.build import DEFAULT_FOLDER, build_dataset
from greek_legal_code.dataset.sources import SPLIT_SEED
from greek_legal_code.raptarchis.nomothesia import NOMOTHESIA
from greek_legal_code.reports.dataset import dataset_report


def declare(parser: ArgumentParser) -> None:
    parser.add_argument(
        "source", nargs="?", help="volumes, a table, or 'sample' (model-written); by default the release"
    )
    parser.add_argument("--output-dir", default=DEFAULT_FOLDER, metavar="FOLDER", help="default: %(default)s")
    parser.add_argument("--seed", type=int, default=SPLIT_SEED, help="for a source with no splits of its own")
    parser.add_argument("--split-by", choices=["subject", "year"], default="subject")
    parser.add_argument(
        "--test-from", type=int, metavar="YEAR", help="with --split-by year; by default the latest fifth"
    )
    parser.add_argument("--resplit", action="store_true", help="the second thesis's 80/10/10 of validation plus test")
    parser.add_argument("--enrich", action="store_true", help="fetch fuller texts from Nomothesia")
    parser.add_argument("--nomothesia-url", default=NOMOTHESIA, metavar="URL")
    add_columns(parser)


def run(arguments: Namespace) -> None:
    names = "seed", "split_by", "test_from", "resplit", "enrich", "nomothesia_url"
    options = {name: getattr(arguments, name) for name in names} | columns(arguments)
    build = build_dataset(arguments.source, arguments.output_dir, report=dataset_report, **options)
    print(f"Found {build['found']} acts and kept {build['kept']}, in {arguments.output_dir} (see report.html).")
    for name in "dropped", "splits", "classes", "near_duplicates", "nomothesia":
        if build.get(name):
            print(f"{name.replace('_', '-').capitalize()}: {', '.join(f'{k} {n}' for k, n in build[name].items())}")
    print(f"Texts with a position code: {build['with_position_code']}")
    if numbers := build.get("running_numbers"):
        print(f"Running numbers found: {numbers['found']} of {numbers['expected']} (build.json lists the gaps)")

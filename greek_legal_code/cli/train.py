from argparse import ArgumentParser, Namespace

from greek_legal_code.classifiers.methods import METHODS
from greek_legal_code.classifiers.train import train_classifier
from greek_legal_code.cli.options import add_columns, add_training, columns, tuning
from greek_legal_code.cli.output import show_scores
from greek_legal_code.taxonomy import LEVELS


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("data", nargs="+", help="a built dataset, 'release', or anything that build takes")
    parser.add_argument("--method", choices=METHODS, metavar="M", help=f"{', '.join(METHODS)}; default: linear")
    parser.add_argument("--level", choices=LEVELS, help="learn one level alone")
    parser.add_argument("--taxonomy", metavar="FILE", help="a table of further paths, which need no training act")
    parser.add_argument("--keep-page-furniture", action="store_true", help="leave in the book's clues to the label")
    add_columns(parser)
    kinds = dict.fromkeys(entry.settings for entry in METHODS.values())
    add_training(
        parser, {", ".join(name for name in METHODS if METHODS[name].settings is kind): kind for kind in kinds}
    )


def run(arguments: Namespace) -> None:
    options = {name: getattr(arguments, name) for name in ("level", "taxonomy", "keep_page_furniture")}
    options |= columns(arguments) | tuning(arguments)
    show_scores(train_classifier(arguments.data, arguments.output_dir, arguments.method, **options))

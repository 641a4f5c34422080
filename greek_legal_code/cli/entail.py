from argparse import ArgumentParser, Namespace

import greek_legal_code
from greek_legal_code.cli.output import show_json


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("premise")
    parser.add_argument("hypothesis")
    parser.add_argument("--model", required=True)
    parser.add_argument("--format", choices=["table", "json"], default="table")


def run(arguments: Namespace) -> None:
    (result,) = greek_legal_code.EntailmentModel.load(arguments.model).predict(
        [(arguments.premise, arguments.hypothesis)]
    )
    if arguments.format == "json":
        show_json(result)
    else:
        for label, probability in sorted(result["probabilities"].items(), key=lambda each: -each[1]):
            print(f"{label:14} {probability:.0%}")

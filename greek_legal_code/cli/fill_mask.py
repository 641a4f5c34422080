from argparse import ArgumentParser, Namespace

from greek_legal_code.cli.output import show
from greek_legal_code.errors import require_neural


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("text", help="with [MASK] in place of one word or more")
    parser.add_argument("--model", required=True, help="a folder, a Hub name or a short name")
    parser.add_argument("--top-k", type=int, default=5, metavar="K")


def run(arguments: Namespace) -> None:
    require_neural()
    from greek_legal_code.pretraining.fill_mask import fill_mask

    for guesses in fill_mask(arguments.text, arguments.model, arguments.top_k):
        show(", ".join(f"{each['token']} ({each['probability']:.1%})" for each in guesses))

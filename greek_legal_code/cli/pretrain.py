from argparse import ArgumentParser, Namespace

from greek_legal_code.cli.options import add_training
from greek_legal_code.errors import require_neural
from greek_legal_code.pretraining.settings import Pretraining


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", help="a folder made by glc corpus")
    add_training(
        parser, {"pretraining (--size is tiny, small or base; --time-budget is in minutes)": Pretraining}, tunable=False
    )


def run(arguments: Namespace) -> None:
    require_neural()
    from greek_legal_code.pretraining.train import pretrain

    for name, value in pretrain(arguments.corpus, arguments.output_dir, **arguments.options).items():
        print(f"{name}: {round(value, 4)}")

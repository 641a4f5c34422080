from argparse import ArgumentParser, Namespace

from greek_legal_code.cli.options import add_training, tuning
from greek_legal_code.cli.output import show_scores
from greek_legal_code.errors import require_neural
from greek_legal_code.training.settings import FineTuning


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("data", help="XNLI or MultiNLI tables, or a Hub dataset such as facebook/xnli")
    add_training(parser, {"NLI": FineTuning})


def run(arguments: Namespace) -> None:
    require_neural()
    from greek_legal_code.nli.train import finetune_nli

    show_scores(finetune_nli(arguments.data, arguments.output_dir, **tuning(arguments)))

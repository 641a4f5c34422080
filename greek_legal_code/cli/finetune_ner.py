from argparse import ArgumentParser, Namespace

from greek_legal_code.cli.options import add_training, tuning
from greek_legal_code.cli.output import show_scores
from greek_legal_code.errors import require_neural
from greek_legal_code.training.settings import Tagging


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("data", help="brat, CoNLL or token lists, in a file, a folder or an archive; or a Hub dataset")
    add_training(parser, {"NER": Tagging})


def run(arguments: Namespace) -> None:
    require_neural()
    from greek_legal_code.ner.train import finetune_ner

    show_scores(finetune_ner(arguments.data, arguments.output_dir, **tuning(arguments)))

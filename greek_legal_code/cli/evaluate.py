from argparse import ArgumentParser, Namespace
from pathlib import Path

from greek_legal_code.cli.options import add_columns, columns
from greek_legal_code.cli.output import show, show_json
from greek_legal_code.errors import UserError
from greek_legal_code.evaluation.saved import evaluate_models
from greek_legal_code.reports.scores import score_report, score_text


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("models", nargs="+", metavar="MODEL")
    parser.add_argument("--data", required=True)
    parser.add_argument("--split", default="test", help="train, validation or test (the default)")
    parser.add_argument("--format", choices=["table", "json"], default="table")
    parser.add_argument(
        "--report", type=Path, metavar="FILE.html", help="also write charts, confusions and worst errors"
    )
    parser.add_argument("--keep-page-furniture", action="store_true", help="by default, as each model was trained")
    add_columns(parser)


def run(arguments: Namespace) -> None:
    if arguments.report and arguments.report.suffix.lower() not in (".html", ".htm"):
        raise UserError(f"{arguments.report} does not end in .html; give --report the name of a web page.")
    results = evaluate_models(
        arguments.models, arguments.data, arguments.split, arguments.keep_page_furniture, **columns(arguments)
    )
    if arguments.format == "table":
        show(score_text(results))
    else:
        show_json(results[0].scores if len(results) == 1 else {result.model: result.scores for result in results})
    if arguments.report:
        arguments.report.parent.mkdir(parents=True, exist_ok=True)
        arguments.report.write_text(score_report(results), "utf-8")

import logging
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from typing import Any

from greek_legal_code.classifiers.classifier import MIN_CONFIDENCE, Classifier
from greek_legal_code.classifiers.default import load_model
from greek_legal_code.classifiers.filing import file_documents
from greek_legal_code.cli.options import add_columns, add_files
from greek_legal_code.cli.output import Failures, csv_writer, show, show_json
from greek_legal_code.dataset.labelled import SAMPLE_NOTICE
from greek_legal_code.taxonomy import LEVELS
from greek_legal_code.text.inputs import read_inputs
from greek_legal_code.text.layout import READ_CHARACTERS

Filed = Iterable[tuple[dict[str, Any], str]]
log = logging.getLogger(__name__)


def declare(parser: ArgumentParser) -> None:
    add_files(parser)
    parser.add_argument("--model", help="by default, one trained once on the release and cached")
    parser.add_argument("--top-k", type=int, default=3, metavar="K")
    parser.add_argument(
        "--min-confidence", type=float, default=MIN_CONFIDENCE, metavar="P", help="default: %(default)s"
    )
    parser.add_argument("--explain", action="store_true", help="show the words behind each answer, and similar acts")
    add_columns(parser, labels=False)


def run(arguments: Namespace) -> int:
    failures = Failures()
    documents = read_inputs(arguments.files, arguments.text_column, failures)
    model = load_model(arguments.model)
    log.info("%s", _learned(model))
    filed = file_documents(model, documents, arguments.top_k, arguments.min_confidence, arguments.explain)
    if arguments.format == "jsonl":
        for record, _ in filed:
            show_json(record)
    elif arguments.format == "csv":
        _show_csv(filed, model.taxonomy.levels)
    else:
        for record, _ in filed:
            show(f"{record['source']}, act {record['act']}: {record['title']}\n{_lines(record)}")
    return failures.status


def _learned(model: Classifier) -> str:
    about = model.about
    years = ", mostly of {} to {}".format(*about["years"]) if about["years"] else ""
    volumes = f", in {len(about['volumes'])} volumes (its card lists them)" if about["volumes"] else ""
    return f"The model has learned {about['acts']} acts{years}{volumes}. {SAMPLE_NOTICE * about['sample']}".strip()


def _answer(record: dict[str, Any]) -> str:
    names, offered = (
        [each[level] for level in LEVELS if each[level]] for each in (record["answer"], record["predictions"][0])
    )
    return " > ".join([*names, "no fitting subject"][: len(offered)])


def _ranked(prediction: dict[str, Any]) -> str:
    return " > ".join(f"{prediction[n]} ({prediction['confidence'][n]:.0%})" for n in LEVELS if prediction[n])


def _lines(record: dict[str, Any]) -> str:
    lines = [f"  Answer: {_answer(record)}"]
    lines += [f"  {rank}. {_ranked(each)}" for rank, each in enumerate(record["predictions"], 1)]
    if explanation := record.get("explanation"):
        lines.append(f"  Words: {_words(record)}")
        lines += [f"  Similar ({each['similarity']:.2f}): {each['title'][:150]}" for each in explanation["similar"]]
    for part in record["parts"]:
        lines += [
            f"  {part['title'][:110]}",
            f"    Answer: {_answer(part)}",
            f"    1. {_ranked(part['predictions'][0])}",
        ]
    return "\n".join(lines) + "\n"


def _words(record: dict[str, Any]) -> str:
    words = record.get("explanation", {}).get("words", [])
    return ", ".join(f"{' '.join(word['text'].split())} [{word['start']}:{word['end']}]" for word in words[:10])


def _show_csv(filed: Filed, levels: tuple[str, ...]) -> None:
    """Once its label columns are corrected, this is a table that `glc train` takes."""
    confidences = [f"{level}_confidence" for level in levels]
    write = csv_writer(["source", "act", "title", *levels, *confidences, "suggestions", "parts", "words", "text"])
    for record, text in filed:
        answer = [record["answer"][level] for level in levels]
        sure = [
            f"{record['predictions'][0]['confidence'][level]:.0%}" for level in levels
        ]  # 0.8 is no number in Greece.
        suggestions = "\n".join(map(_ranked, record["predictions"]))
        parts = "\n".join(f"{part['title'][:110]}: {_answer(part)}" for part in record["parts"])
        # A cell of Excel holds 32,767 characters, a little more than a classifier reads.
        cells = suggestions[:READ_CHARACTERS], parts, _words(record), text[:READ_CHARACTERS].replace("\0", "")
        write([record["source"], record["act"], record["title"], *answer, *sure, *cells])

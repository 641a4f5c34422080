from argparse import ArgumentParser, Namespace
from typing import Any

import greek_legal_code
from greek_legal_code.cli.options import add_columns, add_files
from greek_legal_code.cli.output import Failures, csv_writer, show, show_json
from greek_legal_code.text.inputs import in_batches, read_inputs

_KEYS, _CITED = ("type", "start", "end", "text"), ("type", "number", "year")


def declare(parser: ArgumentParser) -> None:
    add_files(parser)
    parser.add_argument("--model", required=True)
    add_columns(parser, labels=False)


def run(arguments: Namespace) -> int:
    failures = Failures()
    documents = read_inputs(arguments.files, arguments.text_column, failures)
    tagger = greek_legal_code.EntityTagger.load(arguments.model)
    if arguments.format == "csv":
        write = csv_writer(["source", "row", *_KEYS, "confidence", *(f"cited_{key}" for key in _CITED)])
    for batch in in_batches(documents, 200_000):
        for document, entities in zip(batch, tagger.predict(each.text for each in batch), strict=True):
            if arguments.format == "jsonl":
                show_json(document.place | {"entities": entities})
            elif arguments.format == "csv":
                for each in entities:
                    cited = map((each.get("citation") or {}).get, _CITED)
                    write([document.source, document.row, *map(each.get, _KEYS), f"{each['confidence']:.0%}", *cited])
            else:
                place = document.source + (f", row {document.row}" if document.row else "")
                show("\n".join([f"{place}: {len(entities)} entities", *map(_line, entities)]))
    return failures.status


def _line(entity: dict[str, Any]) -> str:
    span, text = f"{entity['start']}:{entity['end']}", " ".join(entity["text"].split())
    return f"  {span:>15}  {entity['type']:13} {entity['confidence']:4.0%}  {text}"

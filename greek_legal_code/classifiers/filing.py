"""Whole documents filed act by act and Part by Part: what `glc classify` and the service answer."""

from collections.abc import Iterable, Iterator
from os import PathLike
from typing import Any

from greek_legal_code.classifiers.classifier import MIN_CONFIDENCE, Classifier
from greek_legal_code.errors import UserError
from greek_legal_code.text.gazette import Passage, split_acts, title_of
from greek_legal_code.text.inputs import Document, in_batches, read_inputs


def classify(
    files: str | PathLike[str] | Iterable[str | PathLike[str]],
    model: Classifier,
    text_column: str = "text",
    **options: Any,
) -> list[dict[str, Any]]:
    """What `glc classify --format jsonl` prints. `options` are those of `Classifier.predict`; a bad file raises."""

    def fail(error: UserError) -> None:
        raise error

    paths = [str(each) for each in ([files] if isinstance(files, str | PathLike) else files)]
    return (
        [record for record, _ in file_documents(model, read_inputs(paths, text_column, fail), **options)]
        if paths
        else []
    )


def file_documents(
    model: Classifier,
    documents: Iterable[Document],
    top_k: int = 3,
    min_confidence: float = MIN_CONFIDENCE,
    explain: bool = False,
) -> Iterator[tuple[dict[str, Any], str]]:
    """Each act's record and its text, in order. An explanation's offsets point into the whole document."""
    model.predict([], top_k, min_confidence)  # Refuses bad options before any file is read.
    for batch in in_batches(documents, 20_000_000):
        acts = [(each, number, act) for each in batch for number, act in enumerate(_acts(each), each.row or 1)]
        passages = [passage for _, _, act in acts for passage in (act, *act.parts)]
        answers = model.predict([passage.text for passage in passages], top_k, min_confidence, explain)
        for passage, answer in zip(passages, answers, strict=True):
            for word in answer["explanation"]["words"] if explain else ():
                word["start"] += passage.start
                word["end"] += passage.start
        rest = iter(answers)
        for document, number, act in acts:
            record = {"source": document.source, "act": number, "title": act.title, **next(rest)}
            record["parts"] = [{"part": n, "title": part.title, **next(rest)} for n, part in enumerate(act.parts, 1)]
            yield record | {"start": act.start, "end": act.start + len(act.text)}, act.text


def _acts(document: Document) -> list[Passage]:
    if document.row is None:
        return split_acts(document.text)
    return [Passage(document.title or title_of(document.text), document.text, 0)]

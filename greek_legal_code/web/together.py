"""Short texts that arrive at the same moment, filed in one batch, which halves the cost of each."""

import asyncio
from typing import Any

from greek_legal_code.classifiers.classifier import Classifier
from greek_legal_code.classifiers.filing import file_documents
from greek_legal_code.text.inputs import Document

_Options = tuple[int, float, bool]
_Acts = list[dict[str, Any]]


class Together:
    """It works on the event loop: a text takes a millisecond, and a thread would spend as long again on locks."""

    def __init__(self, model: Classifier) -> None:
        self._model = model
        self._open: dict[_Options, tuple[list[Document], asyncio.Task[list[_Acts]]]] = {}

    async def file(self, document: Document, options: _Options) -> _Acts:
        if options not in self._open:
            self._open[options] = [], asyncio.create_task(self._file_all(options))
        documents, task = self._open[options]
        documents.append(document)
        place = len(documents) - 1
        return (await asyncio.shield(task))[place]

    async def _file_all(self, options: _Options) -> list[_Acts]:
        await asyncio.sleep(0)  # Requests that are already read get their turn to join.
        documents, _ = self._open.pop(options)
        acts: list[_Acts] = []
        for record, _text in file_documents(self._model, documents, *options):
            if record["act"] == 1:
                acts.append([])
            acts[-1].append(record)
        return acts

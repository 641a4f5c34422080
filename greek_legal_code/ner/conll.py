"""CoNLL: a word on each line with its tag last, and an empty line after each sentence."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from greek_legal_code.errors import UserError
from greek_legal_code.ner.annotated import Annotated, Sentence, as_sentence, checked_tag
from greek_legal_code.storage import saving

_DOCUMENT = "-DOCSTART-"


def read_conll(text: str, name: str) -> Iterator[Annotated]:
    sentences: list[Sentence] = []
    words: list[str] = []
    tags: list[str] = []
    # Not splitlines or split: some words are control characters that they take for white space.
    for number, line in enumerate([*re.split("\r\n?|\n", text), _DOCUMENT], 1):
        line = line.rstrip(" \t")
        cells = line.split("\t") if "\t" in line else line.strip(" ").split(" ")
        if line and cells[0] != _DOCUMENT:
            if line.startswith("# ") and not words and cells[-1] != "O":  # a comment
                continue
            if len(cells) < 2:
                raise UserError(
                    f"{name}, line {number} lacks a word or a tag; give CoNLL, or a .ann file beside the text."
                )
            words.append(cells[0].strip(" "))
            tags.append(checked_tag(cells[-1].strip(" "), f"{name}, line {number}"))
        elif words:
            sentences.append(as_sentence(words, tags))
            words, tags = [], []
        if cells[0] == _DOCUMENT and sentences:
            yield Annotated(name, sentences)
            sentences = []


def write_conll(splits: Mapping[str, list[Annotated]], output: Path) -> None:
    """SPLIT.conll for each split, in IOB2."""
    with saving(output, "CoNLL export") as folder:
        for split, documents in splits.items():
            with (folder / f"{split}.conll").open("w", encoding="utf-8", newline="\n") as file:
                for document in documents:
                    file.write(f"{_DOCUMENT}\tO\n\n")
                    for sentence in document.sentences:
                        words = (re.sub("[\t\r\n]", " ", word) for word in sentence.words)
                        file.writelines(
                            [*(f"{word}\t{tag}\n" for word, tag in zip(words, sentence.tags, strict=True)), "\n"]
                        )

"""Annotated text, whatever its format."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from greek_legal_code.errors import UserError
from greek_legal_code.scoring.entities import entity_spans

TAG = re.compile(r"O|[BIESLU]-\S+")


class Sentence(NamedTuple):
    words: tuple[str, ...]
    tags: tuple[str, ...]
    """IOB2"""


class Annotated(NamedTuple):
    name: str
    sentences: list[Sentence]

    @property
    def words(self) -> list[str]:
        return [word for sentence in self.sentences for word in sentence.words]

    @property
    def tags(self) -> list[str]:
        return [tag for sentence in self.sentences for tag in sentence.tags]


def as_sentence(words: Sequence[str], tags: Sequence[str]) -> Sentence:
    """From IOB1, IOB2 or BIOES."""
    rewritten = ["O"] * len(tags)
    for kind, start, end in entity_spans(tags):
        rewritten[start:end] = [f"B-{kind}", *[f"I-{kind}"] * (end - start - 1)]
    return Sentence(tuple(words), tuple(rewritten))


def checked_tag(tag: object, place: str) -> str:
    if not (isinstance(tag, str) and TAG.fullmatch(tag)):
        raise UserError(f"{place} has {str(tag)[:30]!r} where a tag belongs; give tags by name, such as O or B-ORG.")
    return tag

"""Entities from tags by conlleval's rule, and their scores."""

from collections.abc import Iterator, Sequence
from typing import Any

from greek_legal_code.scoring.classes import score_items


def entity_spans(tags: Sequence[str]) -> Iterator[tuple[str, int, int]]:
    """Type, first word and end, from IOB1, IOB2 or BIOES. An I- after anything but its own type opens an entity."""
    kind, start = "", 0
    for position, tag in enumerate([*tags, "O"]):
        if kind and (tag[2:] != kind or tag[0] in "BSU" or tags[position - 1][0] in "ELSU"):
            yield kind, start, position
            kind = ""
        if not kind and tag != "O":
            kind, start = tag[2:], position


def score_entities(gold: Sequence[Sequence[str]], predicted: Sequence[Sequence[str]]) -> dict[str, Any]:
    """An entity is right when its type and both its ends are."""
    return score_items(
        *(
            [(kind, (row, start, end)) for row, tags in enumerate(side) for kind, start, end in entity_spans(tags)]
            for side in (gold, predicted)
        )
    )


def score_tokens(gold: Sequence[Sequence[str]], predicted: Sequence[Sequence[str]]) -> dict[str, Any]:
    """A word inside an entity is right when its type is."""
    return score_items(
        *(
            [(tag[2:], (row, word)) for row, tags in enumerate(side) for word, tag in enumerate(tags) if tag != "O"]
            for side in (gold, predicted)
        )
    )

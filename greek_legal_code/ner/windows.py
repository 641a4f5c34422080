"""A document's words in overlapping windows. Each word belongs to one window, and is context in its neighbours."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from greek_legal_code.text.greek import repair
from greek_legal_code.training.encoders import Encoder

_MOST_PIECES, _MOST_CHARACTERS = 16, 100  # of a word; more tells nothing about its tag


class Window(NamedTuple):
    input_ids: np.ndarray
    first: int
    """The first word in view, within its document."""
    positions: np.ndarray
    """Of the first piece of each word in view."""
    own: slice
    """Of `positions`: the words that this window tags."""


def windows(encoder: Encoder, documents: Sequence[Sequence[str]], margin: float) -> list[list[Window]]:
    """`margin` is the share of a window, at each end, that is only context."""
    width = encoder.max_length - 2
    # Most words come again and again, so each is tokenized once. The space is for tokenizers that mark it.
    distinct = list({word for words in documents for word in words})
    split = encoder.pieces([f" {repair(word[:_MOST_CHARACTERS])}" for word in distinct])
    unknown, most = [encoder.tokenizer.unk_token_id], min(_MOST_PIECES, width // 2)
    pieces = {word: ids[:most] or unknown for word, ids in zip(distinct, split, strict=True)}
    return [list(_cut(encoder, [pieces[word] for word in words], width, int(width * margin))) for words in documents]


def _cut(encoder: Encoder, words: list[list[int]], width: int, margin: int) -> Iterator[Window]:
    ids, starts = np.array([piece for word in words for piece in word]), np.cumsum([0, *map(len, words)])
    done = 0
    while done < len(words):
        first = int(starts.searchsorted(min(starts[done] - margin, starts[-1] - width)))
        end = int(starts.searchsorted(starts[first] + width, "right")) - 1
        own_end = (
            end if end == len(words) else max(done + 1, int(starts.searchsorted(starts[end] - margin, "right")) - 1)
        )
        framed = encoder.framed(ids[starts[first] : starts[end]])
        yield Window(framed, first, starts[first:end] - starts[first] + 1, slice(done - first, own_end - first))
        done = own_end

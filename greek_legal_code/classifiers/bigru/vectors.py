"""Word vectors for the BiGRUs: read from a word2vec file, or trained on the training acts."""

import os
import re
from collections.abc import Sequence

import numpy as np

from greek_legal_code.errors import UserError, first_line, require_extra
from greek_legal_code.text.greek import skeleton

_DIMENSIONS = 100
_WORD = re.compile(r"[^\W\d_]+|\d+")


def words_of(folded: str) -> list[str]:
    return _WORD.findall(folded)


def word_vectors(texts: Sequence[list[str]], file: str | None, seed: int) -> tuple[list[str], np.ndarray]:
    """The words, and a row for each. The result is the same in every process, so that a run can resume."""
    require_extra("neural", "gensim")
    from gensim.models import KeyedVectors, Word2Vec

    if file is None:
        rarest = 3 if sum(map(len, texts)) > 100_000 else 1
        vectors = Word2Vec(texts, vector_size=_DIMENSIONS, min_count=rarest, seed=seed, workers=1).wv
    else:
        try:
            path = os.path.abspath(file)  # gensim would fetch what looks like a URL.
            vectors = KeyedVectors.load_word2vec_format(path, binary=file.endswith(".bin"), unicode_errors="replace")
        except (OSError, ValueError, EOFError) as error:
            raise UserError(
                f"{file} is not a word2vec file ({first_line(error)}); give a .txt, .vec or .bin one."
            ) from error
    rows: dict[str, int] = {}
    for row, word in enumerate(vectors.index_to_key):
        rows.setdefault(skeleton(word), row)
    used = {word for text in texts for word in text}
    words = [word for word in rows if word in used]
    if not words:
        raise UserError(f"{file} has none of the training acts' words; give Greek word vectors.")
    matrix = vectors.vectors[[rows[word] for word in words]]
    return words, matrix / np.linalg.norm(matrix, axis=1, keepdims=True).clip(1e-9) * 4

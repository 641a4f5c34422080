"""A corpus as one stream of token ids for each split, with [SEP] after each document, cached for each tokenizer."""

import hashlib
import json
import logging
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock

from greek_legal_code.parallel import batched_by_size
from greek_legal_code.pretraining.corpus.build import read_texts
from greek_legal_code.storage import cache_folder, read_json

# Up to 20,000 characters that end with a word, so that no tokenizer call takes a whole book.
_STRETCH = re.compile(r".{1,20000}(?=\s|\Z)|.{20000}", re.DOTALL)
_CHARACTERS_AT_ONCE = 2_000_000
log = logging.getLogger(__name__)


def token_file(corpus: Path, split: str, tokenizer: Any) -> tuple[Path, str]:
    """The file, and the type of its ids."""
    backend, kind = tokenizer.backend_tokenizer, "<u2" if len(tokenizer) <= 2**16 else "<u4"
    backend.no_truncation()
    backend.no_padding()
    own = json.dumps(json.loads(backend.to_str()), sort_keys=True)
    name = (
        f"{read_json(corpus / 'corpus.json')['content_hash']}-{hashlib.sha256(own.encode()).hexdigest()[:16]}-{split}"
    )
    path = cache_folder() / "tokens" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            log.info("Tokenizing the %s split, once, into %s.", split, path)
            backend.encode_special_tokens = True  # A document that says [MASK] is only text.
            with path.with_suffix(".partial").open("wb") as file:
                for batch in _stretches(read_texts(corpus, split)):
                    encoded = backend.encode_batch_fast([text for text, _ in batch], add_special_tokens=False)
                    for each, (_, is_last) in zip(encoded, batch, strict=True):
                        file.write(np.array(each.ids + [tokenizer.sep_token_id] * is_last, kind).tobytes())
            backend.encode_special_tokens = False
            path.with_suffix(".partial").replace(path)
    return path, kind


def _stretches(texts: Iterable[str]) -> Iterator[list[tuple[str, bool]]]:
    """Each with whether it ends its text."""
    stretches = ((found[0], found.end() == len(text)) for text in texts for found in _STRETCH.finditer(text))
    return batched_by_size(stretches, lambda stretch: len(stretch[0]), _CHARACTERS_AT_ONCE)

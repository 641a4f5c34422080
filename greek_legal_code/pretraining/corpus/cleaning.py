"""One raw document as a line of the corpus, or the reason that it has no place there."""

import hashlib
import json
import re
from typing import NamedTuple

import numpy as np

from greek_legal_code.errors import UserError
from greek_legal_code.pretraining.corpus.overlap import shared_spans
from greek_legal_code.pretraining.corpus.sources import Raw
from greek_legal_code.text.furniture import cut, furniture
from greek_legal_code.text.greek import repair, skeleton, skeleton_offsets
from greek_legal_code.text.printing import printed_matter

_FEWEST_LETTERS = 40
# Prose has about one of these in every 40 characters, and text read through the wrong font table has none.
_COMMON_WORDS = " και ", " του ", " τησ ", " των ", " το ", " την ", " να ", " που ", " με ", " για ", " περι "
_CHARACTERS_PER_COMMON_WORD = 300
_JUDGED_FROM = 600  # characters
_VOLUME_HEADING = re.compile(r"\nθεμα\s*\n\s*[α-ω]\s*\n")


class Cleaned(NamedTuple):
    name: str
    reason: str | None
    line: bytes = b""
    digest: int = 0


def clean(raw: Raw, excluded: np.ndarray) -> Cleaned:
    if raw.split not in (None, "train"):
        return Cleaned(raw.name, "not in the train split")
    try:
        text = raw.text()
    except UserError as error:
        return Cleaned(str(error) if raw.name in str(error) else f"{raw.name}: {error}", "unreadable")
    folded = skeleton(text)
    if raw.split is None and "τομοσ" in folded[:500] and _VOLUME_HEADING.search(folded):
        raise UserError(f"{raw.name} is a Raptarchis volume, with test acts in it; run glc build and give the dataset.")
    shared = shared_spans(folded, excluded)
    if sum(end - start for start, end in shared) > len(folded) / 2:
        return Cleaned(raw.name, "evaluation text")
    spans = [*shared, *printed_matter(folded), *(furniture(folded) if raw.split else [])]
    if spans and len(folded) != len(text):
        spans = skeleton_offsets(text)[np.array(spans)].tolist()
    text = repair(cut(text, spans))
    kept, reason = _prose(text)
    if reason:
        return Cleaned(raw.name, reason)
    codes = np.frombuffer(skeleton(kept).encode("utf-16-le", "replace"), np.uint16)
    bare = codes[(codes >= 945) & (codes <= 969) | (codes >= 48) & (codes <= 57)]
    digest = int.from_bytes(hashlib.sha256(bare.tobytes()).digest()[:7])
    return Cleaned(
        raw.name, None, json.dumps({"text": kept}, ensure_ascii=False).encode("utf-8", "replace") + b"\n", digest
    )


def _prose(text: str) -> tuple[str, str | None]:
    """The lines that are mostly Greek letters, which leaves out tables of figures and a treaty's other languages."""
    codes = np.frombuffer(f"{text}\n".encode("utf-32-le", "replace"), np.uint32)
    starts = np.append(0, np.flatnonzero(codes == 10)[:-1] + 1)
    is_greek = (codes >= 0x386) & (codes <= 0x3CE) | (codes >= 0x1F00) & (codes <= 0x1FFC)
    greek, marks = (np.add.reduceat(each, starts, dtype=np.int32) for each in (is_greek, codes > 32))
    wanted = greek * 2 > marks
    letters = int(greek[wanted].sum())
    if letters < _FEWEST_LETTERS:
        return "", "too short" if marks.sum() < 2 * _FEWEST_LETTERS else "not Greek"
    lines = (
        line.replace("**", "").replace("|", " ")
        for line, keep in zip(text.split("\n"), wanted.tolist(), strict=True)
        if keep
    )
    # A table printed sideways comes out of a PDF backwards, and no Greek word opens with ς.
    kept = "\n".join(" ".join(line.split()).lstrip("# ") for line in lines if line.count(" ς") * 200 <= len(line) + 200)
    if len(kept) < _FEWEST_LETTERS:
        return "", "garbled"
    if len(kept) > _JUDGED_FROM:
        sample = skeleton(kept[:200_000])
        if sum(map(sample.count, _COMMON_WORDS)) * _CHARACTERS_PER_COMMON_WORD < len(sample):
            return "", "garbled"
    return kept, None

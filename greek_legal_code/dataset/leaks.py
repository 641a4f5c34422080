"""What could flatter a score: texts that print their own label, and near-duplicates across splits."""

from collections import defaultdict

import numpy as np
from rapidfuzz import fuzz

from greek_legal_code.acts import Act
from greek_legal_code.text.furniture import position_codes
from greek_legal_code.text.greek import skeleton

_COMPARED = 600  # characters from the start; the median act has about as many
_SHINGLE, _BANDS, _TRIED = 16, 8, 20
_SIMILAR = 90  # per cent


def count_position_codes(acts: list[Act]) -> int:
    return sum(any(position_codes(skeleton(act.text))) for act in acts)


def count_near_duplicates(splits: dict[str, list[Act]]) -> dict[str, int]:
    """For each later split, its acts whose opening nearly equals that of an act in an earlier split."""
    buckets: dict[tuple[int, int], list[str]] = defaultdict(list)
    counts = {}
    for split, acts in splits.items():
        openings = [" ".join(skeleton(act.text[:_COMPARED]).split()) for act in acts]
        signatures = [row for at in range(0, len(acts), 256) for row in _min_hashes(openings[at : at + 256])]
        if buckets:
            counts[split] = sum(
                any(
                    fuzz.ratio(opening, other, score_cutoff=_SIMILAR)
                    for other in {other for key in enumerate(signature) for other in buckets.get(key, ())}
                )
                for opening, signature in zip(openings, signatures, strict=True)
            )
        for opening, signature in zip(openings, signatures, strict=True):
            for key in enumerate(signature):
                if len(buckets[key]) < _TRIED:
                    buckets[key].append(opening)
    return counts


def _min_hashes(texts: list[str]) -> list[list[int]]:
    hashes = np.array(texts, dtype=f"U{_COMPARED + _SHINGLE}").view(np.uint32).reshape(len(texts), -1)
    for width in 1, 2, 4, 8:
        hashes = hashes[:, :-width] * np.uint32(0x9E3779B1 + 2 * width) + hashes[:, width:]
        hashes ^= hashes >> 15
    # The padding hashes to 0, and one less than that is never the least.
    factors = np.random.default_rng(0).integers(2**32, size=_BANDS, dtype=np.uint32) | 1
    return list(np.stack([(hashes * factor - 1).min(axis=1) for factor in factors], axis=1).tolist())

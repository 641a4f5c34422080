"""One label for titles that differ only by a misprint, a line break or punctuation."""

import re
from collections import Counter

from rapidfuzz.distance import OSA

from greek_legal_code.taxonomy import LEVELS, LabelPath
from greek_legal_code.text.greek import name_key, skeleton

_SHORTEST_MISPRINTED_WORD = 6


def unify(paths: list[LabelPath]) -> list[LabelPath]:
    """Each path with every name in its commonest spelling."""
    for depth, level in enumerate(LEVELS):
        spelling: dict[str, str] = {}
        for name in _commonest_first([path[depth] for path in paths]):
            spelling.setdefault(name_key(name), name)
        paths = [path._replace(**{level: path[depth] and spelling[name_key(path[depth] or "")]}) for path in paths]
        # Under different parents, a difference of one letter is more often a different title than a misprint.
        for parent in {path[:depth] for path in paths}:
            names = _commonest_first([path[depth] for path in paths if path[:depth] == parent])
            for rank, name in enumerate(names):
                if right := next((other for other in names[:rank] if is_misprint(name, other)), None):
                    wrong = (*parent, name)
                    paths = [path._replace(**{level: right}) if path[: depth + 1] == wrong else path for path in paths]
    return paths


def is_misprint(one: str, other: str) -> bool:
    """One letter wrong inside one long word. Numbers, initials and prefixes (ΕΙΣΑΓΩΓΗ, ΕΞΑΓΩΓΗ) carry meaning."""
    if abs(len(one) - len(other)) > 4:
        return False
    words = [re.findall(r"\w+", skeleton(name)) for name in (one, other)]
    differing = [(a, b) for a, b in zip(*words, strict=False) if a != b]
    if len(words[0]) != len(words[1]) or len(differing) != 1:
        return False
    a, b = differing[0]
    return (a + b).isalpha() and len(a) >= _SHORTEST_MISPRINTED_WORD and a[:2] == b[:2] and OSA.distance(a, b) == 1


def _commonest_first(names: list[str | None]) -> list[str]:
    counts = Counter(name for name in names if name)
    # A dropped letter is the usual misprint, so the longer spelling wins a tie.
    return sorted(counts, key=lambda name: (-counts[name], -len(name), name))

"""The terms of an act, hashed into blocks. Training, prediction and explanation all read text through `_emit`."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numba import njit

from greek_legal_code.text.citations import citations
from greek_legal_code.text.heading import read_heading
from greek_legal_code.text.layout import READ_CHARACTERS, Layout

# The blocks, each normalised on its own: stems and their pairs in the title, letter 4-grams of the title, pairs in the
# first page, stems of the whole act, the act's own number and those that it cites, and the heading with its issuer.
TITLE, LETTERS, PAIRS, STEMS, CITED, HEADING = range(6)
BLOCK_STARTS = np.cumsum([0, 2**21, 2**20, 2**23, 2**20, 2**20, 2**20])
_TITLE_WORDS, _PAIR_WORDS, _STEM_LETTERS, _GRAM = 80, 400, 8, 4
# A word this far in counts half. An old act's title has no marked end, so it fades into the body.
_OPEN_TITLE_HALF_LIFE, _TITLE_HALF_LIFE, _BODY_HALF_LIFE = 10, 100, 2000
_PREAMBLE_WEIGHT = 0.07
_MOST_TERMS = (
    2 * READ_CHARACTERS
)  # At most a stem for each character, a citation for every four, and the opening's few thousand.
_ALPHA, _OMEGA, _DOT = ord("α"), ord("ω"), ord(".")
_MU, _NU, _SIGMA, _TAU = map(ord, "μνστ")
_VOWELS = sum(1 << ord(vowel) - _ALPHA for vowel in "αεηιουω")


class Packed(NamedTuple):
    """Acts end to end, as compiled code reads them."""

    codes: np.ndarray
    bounds: np.ndarray
    """(acts + 1,) into `codes`."""
    sections: np.ndarray
    """(acts, 6): the ends of the heading and the title, and the spans of the contents and of the preamble."""
    cited: np.ndarray
    """(citations, 3): start, end, and number * 10,000 + year."""
    cited_bounds: np.ndarray


class Counts(NamedTuple):
    """A CSR matrix of acts by hash slots."""

    bounds: np.ndarray
    slots: np.ndarray
    counts: np.ndarray


def _pack(layouts: Sequence[Layout]) -> Packed:
    ends, cited = zip(*(_cited(layout.skeleton) for layout in layouts), strict=True)
    return Packed(
        np.frombuffer("".join(layout.skeleton for layout in layouts).encode("utf-16-le", "replace"), np.uint16),
        np.cumsum([0, *(len(layout.skeleton) for layout in layouts)]),
        np.array(
            [(end, each.title_end, *each.contents, *each.preamble) for end, each in zip(ends, layouts, strict=True)],
            np.int64,
        ),
        np.array([row for rows in cited for row in rows], np.int64).reshape(-1, 3),
        np.cumsum([0, *map(len, cited)]),
    )


def count_terms(layouts: Sequence[Layout]) -> Counts:
    return Counts(*_count(_pack(layouts), *_buffers()))


def terms_of(layout: Layout) -> np.ndarray:
    """(terms, 4): each occurrence's slot, its weight in thousandths, and its span in the skeleton."""
    terms, word = _buffers()
    return np.array(terms[: _emit(_pack([layout]), 0, terms, word)])


def _cited(skeleton: str) -> tuple[int, list[tuple[int, int, int]]]:
    """Where the heading ends, and the numbered acts that the text names, its own included."""
    found = [(each.start, each.end, each.number * 10_000 + each.year) for each in citations(skeleton)]
    start = len(skeleton) - len(skeleton.lstrip())
    heading = read_heading(skeleton[start : start + 400])
    if heading.number and heading.year:
        first, last = start + heading.number[0], start + heading.number[1]
        if last - first < 6 and skeleton[first:last].isdecimal():
            found.append((first, last, int(skeleton[first:last]) * 10_000 + heading.year))
    return start + heading.end, found


def _buffers() -> tuple[np.ndarray, np.ndarray]:
    return np.empty((_MOST_TERMS, 4), np.int32), np.empty(64, np.int64)


@njit(inline="always")
def _mix(hashed: int, code: int) -> int:
    return (hashed * 1_000_003 + code) & 0xFFFFFFFFFF


@njit(inline="always")
def _is_letter(code: int) -> bool:
    return _ALPHA <= code <= _OMEGA or 97 <= code <= 122


@njit(cache=True, nogil=True, _nrt=False)
def _put(terms: np.ndarray, n: int, block: int, hashed: int, weight: float, start: int, end: int) -> int:
    size = BLOCK_STARTS[block + 1] - BLOCK_STARTS[block]
    terms[n, 0] = BLOCK_STARTS[block] + (((hashed * 0x2545F4914F6CDD1D) >> 32) & (size - 1))
    terms[n, 1], terms[n, 2], terms[n, 3] = weight * 1000, start, end
    return n + 1


@njit(cache=True, nogil=True, _nrt=False)
def _read_word(codes: np.ndarray, at: int, word: np.ndarray) -> tuple[int, int]:
    """Copy the number or the word at `at` between two zeros; return its end and its length. Ι.Κ.Α is one word."""
    length, since_dot, is_word = 0, 0, _is_letter(codes[at])
    while at < len(codes):
        code = codes[at]
        if _is_letter(code) if is_word else 48 <= code <= 57:
            length, since_dot = min(length + 1, 30), since_dot + 1
            word[length] = code
        elif is_word and code == _DOT and 0 < since_dot <= 3:
            ahead = at + 1
            while ahead < len(codes) and ahead < at + 5 and _is_letter(codes[ahead]):
                ahead += 1
            if not 1 < ahead - at < 5:
                break
            since_dot = 0
        else:
            break
        at += 1
    word[0] = word[length + 1] = 0
    return at, length


@njit(cache=True, nogil=True, _nrt=False)
def _stem(word: np.ndarray, length: int) -> int:
    """Without a last ς or ν and the vowels before it, διοίκησις, διοικήσεως and διοίκηση are all διοικησ."""
    if length > 3 and (word[length] == _SIGMA or word[length] == _NU):
        length -= 1
    while length > 3 and word[length] >= _ALPHA and _VOWELS >> word[length] - _ALPHA & 1:
        length -= 1
    if length > 4 and word[length] == _TAU and word[length - 1] == _ALPHA and word[length - 2] == _MU:
        length -= 2  # σώματος, σώμα
    hashed = 0
    for index in range(1, min(length, _STEM_LETTERS) + 1):
        hashed = _mix(hashed, word[index])
    return hashed


@njit(cache=True, nogil=True)
def _emit(packed: Packed, act: int, terms: np.ndarray, word: np.ndarray) -> int:
    codes = packed.codes[packed.bounds[act] : packed.bounds[act + 1]]
    heading_end, title_end, contents_start, contents_end, preamble_start, preamble_end = packed.sections[act]
    n = at = seen = previous = previous_start = 0
    while at < len(codes):
        if not (_is_letter(codes[at]) or 48 <= codes[at] <= 57):
            at += 1
            continue
        start = at
        at, length = _read_word(codes, at, word)
        stem = _stem(word, length)
        if preamble_start <= start < preamble_end:
            n = _put(terms, n, STEMS, stem, _PREAMBLE_WEIGHT, start, at)
            continue
        # Every line of a contents list is a title, wherever it stands.
        fade = 0 if contents_start <= start < contents_end else seen / _BODY_HALF_LIFE
        n = _put(terms, n, STEMS, stem, 1 / (1 + fade), start, at)
        pair, pair_start = _mix(previous * 31 + 7, stem), previous_start if previous else start
        previous, previous_start = stem, start
        if seen < _PAIR_WORDS:
            n = _put(terms, n, PAIRS, pair, 1.0, pair_start, at)
        if start < heading_end:
            n = _put(terms, n, HEADING, stem, 1.0, start, at)
            n = _put(terms, n, HEADING, pair, 1.0, pair_start, at)
            continue
        if seen < _TITLE_WORDS and (start < title_end or not title_end):
            weight = 1 / (1 + seen / (_TITLE_HALF_LIFE if title_end else _OPEN_TITLE_HALF_LIFE))
            n = _put(terms, n, TITLE, stem, weight, start, at)
            n = _put(terms, n, TITLE, pair, weight, pair_start, at)
            for first in range(length + 3 - _GRAM):
                gram = 0
                for index in range(first, first + _GRAM):
                    gram = _mix(gram, word[index])
                n = _put(terms, n, LETTERS, gram, weight, start, at)
        seen += 1
    for row in range(packed.cited_bounds[act], packed.cited_bounds[act + 1]):
        start, end, key = packed.cited[row]
        n = _put(terms, n, CITED, key, _PREAMBLE_WEIGHT if preamble_start <= start < preamble_end else 1.0, start, end)
    return n


@njit(cache=True, nogil=True)
def _count(packed: Packed, terms: np.ndarray, word: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    acts = len(packed.bounds) - 1
    most = 2 * len(packed.codes) + acts * (_TITLE_WORDS * 32 + 1000)
    bounds, slots, counts = np.zeros(acts + 1, np.int64), np.empty(most, np.int32), np.empty(most, np.float32)
    table = np.zeros(2**17, np.int32)  # Open addressing: 1 + where a slot was put. Earlier acts' entries count as free.
    n = 0
    for act in range(acts):
        found = _emit(packed, act, terms, word)
        mask = 2**13 - 1 if found < 2**12 else len(table) - 1
        for term in range(found):
            slot = terms[term, 0]
            cell = slot & mask
            while table[cell] > bounds[act] and slots[table[cell] - 1] != slot:
                cell = (cell + 1) & mask
            if table[cell] <= bounds[act]:
                slots[n], counts[n] = slot, 0
                n += 1
                table[cell] = n
            counts[table[cell] - 1] += terms[term, 1] / 1000
        bounds[act + 1] = n
    return bounds, slots[:n].copy(), counts[:n].copy()

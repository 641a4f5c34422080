"""Repair and folding of Greek text.

`repair` gives text fit to keep. `fold` also drops case and accents. `skeleton` goes further and merges Latin letters
with the Greek ones that they look like, so it is for matching and never for showing.
"""

import re
import unicodedata
from functools import cache

import numpy as np

GREEK = "Ά-ΊΌ-ώἀ-ῼ"
_LATIN_TWINS, _GREEK_TWINS = "ABEZHIKMNOPTYXaikopuvx", "ΑΒΕΖΗΙΚΜΝΟΡΤΥΧαικορυνχ"
_TO_GREEK = str.maketrans(_LATIN_TWINS, _GREEK_TWINS)
_TO_LATIN = str.maketrans(_GREEK_TWINS, _LATIN_TWINS)
# Signs that fonts and converters put in place of letters and ordinary characters.
_STAND_INS = {"\u00b5": "μ", "\u2206": "Δ", "\u2126": "Ω", "\u00a0": " ", "\u202f": " "}
_STAND_INS |= dict.fromkeys("\r\v\f\u2028\u2029", "\n")
# Control characters, the soft hyphen, zero-width characters, private use, and pdfium's line-end hyphen (U+FFFE).
_INVISIBLE = "\0-\b\x0e-\x1f\x7f-\x9f\u00ad\u200b-\u200f\u202a-\u202e\u2060\ue000-\uf8ff\ufeff\ufffe\uffff"
_STRAY = re.compile(f"[{_INVISIBLE}{''.join(_STAND_INS)}]")

# ’ρθρο, ¶ρθρο: Windows-1253 and ISO 8859-7 keep Ά at different bytes.
_LOST_ALPHA = [
    re.compile(
        rf"""{mark} (?<![\w.,;’\u0300-\u036f]{mark})    # opens a word
        (?<![υαε]π\ {mark}) (?<!κατ\ {mark}) (?<!παρ\ {mark})    # not the apostrophe of υπ ’όψιν
        (?=[β-ωϊϋ]\u0308?[{GREEK}])
        (?![^’\n]{{1,60}}?[^\s’]’(?!\w)(?<![πτρδθφνλιμσ]’))    # not ’a quotation’; κατ’ and the like close none
        """,
        re.VERBOSE | re.IGNORECASE,
    )
    for mark in "’¶"
]
# σύ-⏎σταση
_SPLIT_WORD = re.compile(rf"-(?<=[{GREEK}\u0300-\u036f]-)[ \t\0]*\n[ \t]*(?=[{GREEK}])")
# ΄Αρθρον
_LOOSE_ACCENT = [re.compile(rf"{mark}(?<![\w.]{mark})([ΑΕΗΙΟΥΩΆΈΉΊΌΎΏ])(?=[ά-ώ])") for mark in "΄´"]
_LATIN_RUN = re.compile("[A-Za-z]+")
_GREEK_LETTER = re.compile(f"[{GREEK}]")
_LETTERS = re.compile(f"[A-Za-z{GREEK}]*")
_WORD = re.compile(r"[^\W\d_]{3,}")
_ROMAN = re.compile("[IVXΙΧ]{2,}[α-ω]?")


def repair(text: str) -> str:
    """Undo the damage of old encodings, fonts and PDF extraction."""
    text = _STRAY.sub(lambda found: _STAND_INS.get(found[0], ""), text.replace("\r\n", "\n"))
    for pattern in _LOOSE_ACCENT:
        text = pattern.sub(lambda found: unicodedata.normalize("NFD", found[1])[0] + "\u0301", text)
    text = restore_alpha(unicodedata.normalize("NFC", text))
    # A capital after the break opens a new word (Αθηνών-⏎Πειραιώς), so its hyphen stays.
    text = _SPLIT_WORD.sub(lambda found: "" if text[found.end()].islower() else "-", text)
    return _unmix_scripts(text)


def restore_alpha(text: str) -> str:
    """The one repair that keeps every offset."""
    for pattern in _LOST_ALPHA:
        text = pattern.sub("Ά", text)
    return text


def fold(text: str) -> str:
    """Lower case without accents or final sigma, so that ΝΟΜΟΣ and νόμος meet."""
    return _decode(_look_up(repair(text), merge_scripts=False))


def skeleton(text: str) -> str:
    """One spelling for all the ways to write or damage a text."""
    return _decode(_skeleton_codes(text))


def skeleton_offsets(text: str) -> np.ndarray:
    """Where in `text` each character of its skeleton stands, and then the length of `text`."""
    return np.append(np.flatnonzero(_skeleton_codes(text)), len(text))


def name_key(name: str) -> str:
    """Equal for names that differ only in case, accents, spaces, punctuation or look-alike letters."""
    return re.sub(r"[\W_]+", "", skeleton(name))


def capitals(text: str) -> str:
    """Capitals without accents, as Greek headings are printed. The diaeresis stays."""
    decomposed = unicodedata.normalize("NFD", text.upper())
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u0307\u0309-\u036f]", "", decomposed))


def greek_share(text: str) -> float:
    """The share of the letters that are Greek; 0 where there are no letters."""
    codes = _look_up(text, merge_scripts=False)
    greek = np.count_nonzero((codes >= ord("α")) & (codes <= ord("ω")))
    other = np.count_nonzero((codes >= ord("a")) & (codes <= ord("z")) | (codes >= 0xC0) & (codes < 0x370))
    other += np.count_nonzero((codes >= 0x400) & (codes < 0x2000) | (codes >= 0x3000))
    return int(greek) / max(1, int(greek + other))


def greek_words(text: str) -> tuple[int, int]:
    """How many words of three letters or more have a Greek letter, and how many have none."""
    words = _WORD.findall(_decode(_look_up(text, merge_scripts=False)))
    greek = sum(_GREEK_LETTER.search(word) is not None for word in words)
    return greek, len(words) - greek


def _unmix_scripts(text: str) -> str:
    pieces, done = [], 0
    for run in _LATIN_RUN.finditer(text):
        start, end = run.span()
        if start < done or not (_GREEK_LETTER.match(text, end) or start and _GREEK_LETTER.match(text, start - 1)):
            continue
        while start and _GREEK_LETTER.match(text, start - 1):
            start -= 1
        word = _LETTERS.match(text, start)
        assert word is not None
        pieces += [text[done:start], _one_script(word[0])]
        done = word.end()
    return "".join([*pieces, text[done:]])


def _one_script(word: str) -> str:
    """τωv → των, ΙV → IV, Μicrosoft → Microsoft; a word that needs both scripts (μg) stays."""
    if _ROMAN.fullmatch(word):
        return word.replace("Ι", "I").replace("Χ", "X")
    greek, latin = word.translate(_TO_GREEK), word.translate(_TO_LATIN)
    can_be_greek = not _LATIN_RUN.search(greek)
    if latin.isascii() and (not can_be_greek or len(_GREEK_LETTER.findall(word)) * 3 < len(word)):
        return latin
    return greek if can_be_greek else word


def _skeleton_codes(text: str) -> np.ndarray:
    text = restore_alpha(text)
    text = _SPLIT_WORD.sub(lambda found: "\0" * len(found[0]), text.replace("\r\n", "\0\n"))
    return _look_up(text, merge_scripts=True)


def _look_up(text: str, merge_scripts: bool) -> np.ndarray:
    """One folded code per character; 0 for a character that folding drops."""
    return _table(merge_scripts).take(np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32), mode="clip")


def _decode(codes: np.ndarray) -> str:
    return str(codes.data, "utf-16-le").replace("\0", "")


@cache
def _table(merge_scripts: bool) -> np.ndarray:
    table = np.arange(0x10001, dtype="<u4").astype("<u2")
    table[-1] = ord(" ")  # Everything past the Basic Multilingual Plane.
    twins = str.maketrans(_LATIN_TWINS.lower(), _GREEK_TWINS.lower()) if merge_scripts else {}
    for code in *range(0x500), *range(0x1E00, 0x2210):
        character = _STAND_INS.get(chr(code), chr(code))
        if unicodedata.combining(character) or _STRAY.match(character) and character != "\n":
            table[code] = 0
        else:
            table[code] = ord(unicodedata.normalize("NFD", character)[0].casefold()[0].translate(twins))
    table[0xE000:0xF900] = table[[0xFEFF, 0xFFFE, 0xFFFF]] = 0
    return table

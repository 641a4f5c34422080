"""What the Gazette prints around its acts: masthead, page headers, signatures and the printer's back page.

The patterns read a `skeleton`, and hold whether or not the line ends have survived.
"""

import re
from collections.abc import Iterator

from greek_legal_code.text.citations import MONTH
from greek_legal_code.text.furniture import Span

# A Markdown copy opens with YAML and a title of its own: # Νόμοι — ΦΕΚ A' 35/2019
_FRONT_MATTER = re.compile(
    r"\s* (?:---\ *\n (?:[^\n:]{1,40}:[^\n]*\n)+ ---\s*)? (?:\#[^\n]*—\ φεκ[^\n]{0,20}\n)?", re.VERBOSE
)
_ISSUE = r"τευχοσ\s+ [α-ω.]{1,8}\W{1,3} \d+/\d\d?\.\d\d?\.\d{4}"
# ΕΦΗΜΕΡΙΔΑ ΤΗΣ ΚΥΒΕΡΝΗΣΕΩΣ ΤΗΣ ΕΛΛΗΝΙΚΗΣ ΔΗΜΟΚΡΑΤΙΑΣ ... Αρ. Φύλλου 10, or the same name between a page and an issue
_GAZETTE_NAME = re.compile(
    rf"""εφημερι(?:δα|σ)\s+ τησ\s+ κυβερνησεωσ (?:
        (?P<masthead> \s+τησ\s+ελληνικησ\s+δημοκρατιασ (?:[\s\S]{{0,90}}? φυλλου\s+\d+ (?:[\s\S]{{0,25}}?\d{{4}}\b)??
            (?:\s*\n\d+(?=\s*\n))? )? )
        | \s+ (?P<issue>{_ISSUE}) | (?P<series> \s+\(τευχοσ\ [α-ω]+\) (?:\ \d+)? ) | (?P<page>\ \d+\b) )""",
    re.VERBOSE,
)
_HEADER_OPENING = re.compile(rf"(?: (?P<issue>{_ISSUE}) | \b\d+ ) \s+ \Z", re.VERBOSE)
_BAR_CODE = re.compile(r"\*\d{17}\*")
# Αθήνα, 18 Ιανουαρίου 2018 Ο Πρόεδρος της Δημοκρατίας
SIGNATURE = re.compile(
    rf"""αθηνα,?\s+ \d\d?\s+{MONTH}\s+\d{{4}} [\s*]+
    (?: (?:ο|η|οι)\s+ (?:προεδρ|πρωθυπ|υπουργ|υφυπ|αναπλ|αντιπρ|διοικητ) | με\s+εντολη )""",
    re.VERBOSE,
)
_CABINET_SIGNATURE = re.compile(
    r"ο\s+πρωθυπουργοσ\s [^.]{5,60}? (?:\.[^.]{3,30}?)? τα\s+μελη\s+του\s+υπουργικου", re.VERBOSE
)
_PROMULGATION = re.compile(r"παραγγελλο(?:υ?με|μεν)\s+ την?\s+ δημοσιευση [^.]{0,200}\.", re.VERBOSE)
_LONGEST_SIGNATURES = 3000  # characters; thirty ministers can sign one law
_AFTER_SIGNATURES = re.compile(r"αρθρο|παραρτημα|εχοντασ|αριθμ|\d\. |\|")
# Extraction often loses the page's opening, so each of its stock phrases can mark the start.
_BACK_PAGE = re.compile(
    "|".join(
        phrase.replace(" ", r"\s+")
        for phrase in (
            r"την ευθυνη για την εκτυπωση",
            r"το εθνικο τυπογραφειο αποτελει δημοσια υπηρεσια",
            r"(?:το )?οποιο αποτελει δημοσια υπηρεσια η οποια",
            r"υπαγομενη στ[α-ω]+ [α-ω\s]{10,60} και εχει την ευθυνη",
            r"(?:τοσο για τη )?συνταξη, διαχειριση, εκτυπωση",
            r"(?:φυλλων τησ εφημεριδασ τησ κυβερνησεωσ )?\(φεκ\), οσο και για",
            r"εκτυπωτικ(?:ων|εσ)\W+εκδοτικ",
            r"υπηρεσιεσ που παρεχει το εθνικο",
            r"(?:1\. )?φυλλο τησ εφημεριδασ τησ κυβερνησεωσ \(φεκ\)",
            r"τα φεκ σε (?:ηλεκτρονικη|εντυπη) μορφη",
            r"η (?:ηλεκτρονικη|εντυπη) μορφη των φεκ",
            r"(?:εθνικο τυπογραφειο )?(?:εφημερι[α-ω]+ τησ κυβερνησεωσ )?τιμεσ πωλησησ φυλλων",
            r"(?:απο το )?(?:εθνικο τυπογραφειο )?(?:ταχυδρομικη διευθυνση: )?καποδιστριου 34",
            r"κωδικο αριθμο δημοσιευματοσ",
            r"το εθνικο τυπογραφειο (?:ανταποκρινομενο|μετα απο αιτημα)",
            r"ωραριο για το κοινο",
            r"κειμενα προσ δημοσιευση:",
            r"αποστολη (?:[α-ω]+ ){0,2}εγγραφων προσ δημοσιευση στο φεκ",
            r"τηλ[α-ω.]+ κεντρο:? 210 5279000",
            r"(?:www\.|@)ετ\.gr",
        )
    )
)
_BACK_PAGE_PHRASES, _BACK_PAGE_GAP = 4, 1500  # An act about the printer can use one or two of them.


def printed_matter(skeleton: str) -> list[Span]:
    """All but the signatures. The spans may overlap."""
    front = _FRONT_MATTER.match(skeleton)
    spans = [front.span()] if front and front[0].strip() else []
    spans += [
        *_back_pages(skeleton),
        *_page_headers(skeleton),
        *(found.span() for found in _BAR_CODE.finditer(skeleton)),
    ]
    return spans


def signatures(skeleton: str) -> list[Span]:
    """What closes one act, once the printed matter is blanked."""
    spans = []
    end = len(skeleton.rstrip())
    start = max(0, end - _LONGEST_SIGNATURES)
    signed = SIGNATURE.search(skeleton, start, end) or _CABINET_SIGNATURE.search(skeleton, start, end)
    if signed:
        annex = _AFTER_SIGNATURES.search(skeleton, signed.end(), end)
        order = _PROMULGATION.search(skeleton, max(0, signed.start() - 300), signed.start())
        spans.append(((order or signed).start(), annex.start() if annex else end))
    return spans


def _page_headers(skeleton: str) -> Iterator[Span]:
    for found in _GAZETTE_NAME.finditer(skeleton):
        before = _HEADER_OPENING.search(skeleton, max(0, found.start() - 45), found.start())
        if not found["page"] or before and before["issue"]:
            yield before.start() if before and not found["masthead"] else found.start(), found.end()


def _back_pages(skeleton: str) -> Iterator[Span]:
    runs: list[list[re.Match[str]]] = []
    position = 0
    # The page is short and always gives the printer's address, so only the text around that is searched.
    while (address := skeleton.find("ετ.gr", position)) >= 0:
        for found in _BACK_PAGE.finditer(skeleton, max(position, address - 3000), address + 3000):
            if not runs or found.start() - runs[-1][-1].end() > _BACK_PAGE_GAP:
                runs.append([])
            runs[-1].append(found)
        position = address + 3000
    for run in runs:
        if len({found[0] for found in run}) >= _BACK_PAGE_PHRASES:
            # A short colophon can land among the last lines of the act; a whole page is followed by nothing.
            is_last = run[-1].end() - run[0].start() > 400 > len(skeleton) - run[-1].end() - 300
            yield run[0].start(), len(skeleton) if is_last else run[-1].end()

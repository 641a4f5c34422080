"""Fuller texts from Nomothesia, the University of Athens' service for the acts of 1990 to 2018."""

import json
import logging
import os
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import quote

from greek_legal_code.acts import Act
from greek_legal_code.downloads import PoliteSession
from greek_legal_code.errors import UserError
from greek_legal_code.storage import cache_folder
from greek_legal_code.text import citations
from greek_legal_code.text.greek import greek_share, repair

NOMOTHESIA = "http://legislation.di.uoa.gr"
_YEARS = range(1990, 2019)
# Decisions are left out: their numbers repeat from one ministry to the next, so the reply could be another act.
_TYPES = {
    citations.LAW: "law",
    citations.PRESIDENTIAL_DECREE: "pd",
    citations.CABINET_ACT: "amc",
    citations.LEGISLATIVE_ACT: "la",
}
_FAILURES_IN_A_ROW = 10
log = logging.getLogger(__name__)


def legal_uri(kind: str | None, year: int | None, number: str | None) -> str | None:
    if kind in _TYPES and year in _YEARS and number and number.isdigit():
        return f"{NOMOTHESIA}/eli/{_TYPES[kind]}/{year}/{number}"
    return None


def enrich(
    acts: list[Act], url: str = NOMOTHESIA, session: PoliteSession | None = None
) -> tuple[list[Act], Counter[str]]:
    """The acts, each with the longer of its two texts, and a count of each outcome."""
    session = session or PoliteSession()
    cache = cache_folder() / "nomothesia" / quote(url, safe="")
    outcomes = Counter(enriched=0, kept_own=0, not_found=0, failed=0)
    enriched, in_a_row = list(acts), 0
    for index, act in enumerate(acts):
        # A table can carry any leg_uri; only its path is used, and only on the service that the user chose.
        eli = re.search(r"/eli/([a-z]+/\d{4}/\d+)$", act.leg_uri or "")
        if eli is None:
            continue
        try:
            reply = _fetch(session, f"{url.rstrip('/')}{eli[0]}/data/json", cache / f"{eli[1]}.json")
        except (OSError, ValueError) as error:  # The errors of requests are OSErrors.
            log.warning("Nomothesia gave no text for %s (%s).", eli[1], type(error).__name__)
            outcomes["failed"] += 1
            in_a_row += 1
            if in_a_row == _FAILURES_IN_A_ROW:
                raise UserError(f"{url} does not answer; try again later, or build without --enrich.") from error
            continue
        in_a_row = 0
        enriched[index] = _longer(act, reply)
        outcomes["not_found" if reply is None else "kept_own" if enriched[index] is act else "enriched"] += 1
    return enriched, outcomes


def _fetch(session: PoliteSession, url: str, cached: Path) -> Any:
    if not cached.exists():
        response = session.get(url)
        if response.status_code != 404:
            response.raise_for_status()
        reply = json.loads(response.content) if response.ok else None
        cached.parent.mkdir(parents=True, exist_ok=True)
        partial = cached.with_suffix(f".{os.getpid()}")
        partial.write_text(json.dumps(reply))
        partial.replace(cached)
    return json.loads(cached.read_bytes())


def _longer(act: Act, reply: Any) -> Act:
    found = list(_values(reply, "Article")) or list(_values(reply, "Container"))
    parts = [part for value in found for part in (value if isinstance(value, list) else [value])]
    articles = [text for part in parts if (text := _text(list(_values(part, "Title", "content"))))]
    header = _text(next(_values(reply, "dc:title"), "")) or act.header or ""
    heading = act.text[: act.text.find(act.header)] if act.header else f"{act.title or ''}\n"
    text = heading + "\n".join([header, *articles])
    # Some of the service's texts came from PDFs with broken fonts.
    if len(text.split()) <= len(act.text.split()) or greek_share("".join(articles)) < 0.8:
        return act
    return replace(act, text=text, header=header, articles=articles)


def _values(node: Any, *keys: str) -> Iterator[Any]:
    """The values under these keys, at any depth, in document order."""
    children = node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ()
    for key, child in children:
        yield from [child] if key in keys else _values(child, *keys)


def _text(node: Any) -> str:
    if isinstance(node, dict):
        return _text(list(_values(node, "Title", "content")))
    if isinstance(node, list):
        return "\n".join(filter(None, map(_text, node)))
    return "" if node is None else repair(str(node)).strip()

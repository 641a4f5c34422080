"""The Hellenic Parliament's plenary minutes, fetched politely. A file that is already there is not fetched again."""

import logging
import re
from collections import Counter
from collections.abc import Iterator
from itertools import count
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urljoin, urlsplit

import requests
from bs4 import BeautifulSoup

from greek_legal_code.downloads import PoliteSession
from greek_legal_code.errors import UserError, first_line

PARLIAMENT = "https://www.hellenicparliament.gr/Praktika/Synedriaseis-Olomeleias"
_PREFERRED = (".docx", ".txt", ".doc", ".pdf")
log = logging.getLogger(__name__)


def download_minutes(folder: Path, url: str = PARLIAMENT, pause: float = 1.0, pages: int | None = None) -> Counter[str]:
    """One file for each sitting, newest first. Returns how many sittings met each outcome."""
    session, outcomes = PoliteSession(pause), Counter[str]()
    folder.mkdir(parents=True, exist_ok=True)
    for date, links in _sittings(session, url, pages):
        names = {link: folder / f"{date}-{_file_name(link)}" for link in links}
        if not links:
            outcomes["without minutes"] += 1
        elif any(map(Path.exists, names.values())):
            outcomes["already there"] += 1
        else:
            outcomes["downloaded" if any(_fetch(session, *each) for each in names.items()) else "failed"] += 1
    return outcomes


def _sittings(session: PoliteSession, url: str, pages: int | None) -> Iterator[tuple[str, list[str]]]:
    last = None
    for page in count(1) if pages is None else range(1, pages + 1):
        try:
            reply = session.get(f"{url}?pageNo={page}")
            reply.raise_for_status()
        except requests.RequestException as error:
            raise UserError(
                f"Page {page} of {url} cannot be fetched ({first_line(error)}); run the command again."
            ) from error
        rows = BeautifulSoup(reply.content, "html.parser").select("tbody tr.odd, tbody tr.even")
        if not rows and page == 1:
            raise UserError(f"{url} lists no sittings; check the address.")
        if not rows or rows == last:  # A pager can answer a page past its end with the last one.
            return
        last = rows
        log.info("Page %d.", page)
        for row in rows:
            date = re.search(r"(\d\d)/(\d\d)/(\d{4})", row.get_text(" "))
            links = [urljoin(url, str(link["href"])) for link in row.select('a[href*="/UserFiles/"]')]
            own = [link for link in links if urlsplit(link).hostname == urlsplit(url).hostname]
            wanted = [link for suffix in _PREFERRED for link in own if _file_name(link).lower().endswith(suffix)]
            yield "-".join(date.groups()[::-1]) if date else "undated", wanted


def _file_name(link: str) -> str:
    return re.sub(r"[^\w.-]+", "_", PurePosixPath(unquote(urlsplit(link).path)).name)[-100:]


def _fetch(session: PoliteSession, link: str, path: Path) -> bool:
    try:
        reply = session.get(link)
        reply.raise_for_status()
        if not reply.content or "html" in reply.headers.get("Content-Type", ""):
            raise requests.RequestException("a web page came in place of the file")
    except requests.RequestException as error:
        log.warning("%s cannot be fetched (%s).", link, first_line(error))
        return False
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(reply.content)
    partial.replace(path)
    return True

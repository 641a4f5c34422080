"""Fetching: polite requests to public services, and pinned files from the Hugging Face Hub."""

import hashlib
import re
import time
from pathlib import Path
from typing import TYPE_CHECKING

from greek_legal_code.errors import UserError, first_line

if TYPE_CHECKING:
    import requests


class PoliteSession:
    """GET with a time-out, retries with back-off (honouring Retry-After), and a pause between requests."""

    def __init__(self, pause: float = 1.0, timeout: float = 30.0, retries: int = 3) -> None:
        import requests
        from urllib3.util import Retry

        self._pause, self._timeout, self._ready_at = pause, timeout, 0.0
        self._session = requests.Session()
        self._session.headers["User-Agent"] = "greek-legal-code (research toolkit)"
        retry = Retry(total=retries, backoff_factor=pause, status_forcelist=(429, 500, 502, 503, 504))
        for scheme in "http://", "https://":
            self._session.mount(scheme, requests.adapters.HTTPAdapter(max_retries=retry))

    def get(self, url: str) -> "requests.Response":
        time.sleep(max(0.0, self._ready_at - time.monotonic()))
        try:
            return self._session.get(url, timeout=self._timeout)
        finally:
            self._ready_at = time.monotonic() + self._pause


def fetch_hub_parquet(repo_id: str, revision: str) -> Path:
    """The folder that holds one commit's Parquet files, each checked against the Hub's SHA-256."""
    from huggingface_hub import snapshot_download

    try:
        folder = Path(snapshot_download(repo_id, repo_type="dataset", revision=revision, allow_patterns="*.parquet"))
    except Exception as error:  # The client raises its own errors, its HTTP library's, and OSError.
        raise UserError(
            f"{repo_id} could not be fetched from the Hugging Face Hub ({first_line(error)}); "
            "check the network, or give a local copy of the data."
        ) from error
    for link in folder.rglob("*.parquet"):
        blob = link.resolve()  # The Hub's cache names a large file after its SHA-256.
        if re.fullmatch("[0-9a-f]{64}", blob.name):
            with blob.open("rb") as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()
            if digest != blob.name:
                blob.unlink()
                link.unlink()
                raise UserError(f"{link.name} of {repo_id} failed its checksum and was removed; run the command again.")
    return folder

"""Sources, cleaned on all cores into a folder that `datasets` opens, with a vocabulary."""

import hashlib
import json
import logging
import os
import re
import shutil
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import yaml

from greek_legal_code.dataset.card import config
from greek_legal_code.dataset.hub import is_hub_name
from greek_legal_code.dataset.sources import Source
from greek_legal_code.errors import UserError, require_extra
from greek_legal_code.parallel import batched_by_size, process_map
from greek_legal_code.pretraining.corpus.cleaning import Cleaned, clean
from greek_legal_code.pretraining.corpus.journal import SPLITS, Journal
from greek_legal_code.pretraining.corpus.overlap import known_runs
from greek_legal_code.pretraining.corpus.sources import Raw, raw_documents, read_terms
from greek_legal_code.storage import check_replaceable, saving, work_folder, write_json

KIND = "corpus"
VOCABULARY_SIZE, VALIDATION_SHARE = 35_000, 0.01
_BATCH_BYTES = 2_000_000
_VOCABULARY_BYTES = 300_000_000  # More text changes few tokens, and the trainer's memory grows with it.
_CONLL_COLUMNS = re.compile(r"[ \t][^\n]*\b(?:O|[BIESLU]-[A-Z-]+)[ \t]*$", re.MULTILINE)
log = logging.getLogger(__name__)


class _Batch(NamedTuple):
    number: int
    digest: str
    source: str
    documents: list[Any]


def build_corpus(
    sources: Sequence[Source],
    output_dir: Source,
    *,
    vocab_size: int = VOCABULARY_SIZE,
    exclude: Sequence[Source] = (),
    eurovoc: Source | None = None,
    validation_share: float = VALIDATION_SHARE,
    text_column: str = "text",
) -> dict[str, Any]:
    """Returns what `corpus.json` holds."""
    require_extra("neural", "tokenizers")
    from greek_legal_code.pretraining.corpus.vocabulary import train_vocabulary

    if vocab_size < 500 or not 0 <= validation_share < 1:
        raise UserError("--vocab-size takes a number from 500 up, and --validation-share one from 0 to below 1.")
    for source in *sources, *exclude:
        if not (Path(source).exists() or is_hub_name(source) or source in ("release", "sample")):
            raise UserError(f"{source} does not exist; check the path.")
    output, work = Path(output_dir), work_folder(Path(output_dir)) / "corpus"
    if inside := next((each for each in sources if output.resolve().is_relative_to(Path(each).resolve())), None):
        raise UserError(f"{output} is inside the source {inside}; give an output folder outside it.")
    check_replaceable(output, KIND)
    excluded = known_runs(text for source in exclude for text in _evaluation_texts(source, text_column))
    batches = _batches(sources, text_column, read_terms(eurovoc), excluded.tobytes() + repr(validation_share).encode())
    with closing(Journal(work, validation_share)) as journal:
        started, cleaned = time.perf_counter(), 0
        for batch in process_map(_clean_batch, _unfinished(batches, journal), excluded):
            journal.add(*batch)
            cleaned += len(batch.documents)
        log.info("Cleaned %d documents in %.1f s; now training the vocabulary.", cleaned, time.perf_counter() - started)
        report: dict[str, Any] = {"sources": journal.counts()}
        report["bytes"] = {split: file.stat().st_size for split, file in journal.files.items()}
        if not report["bytes"]["validation"]:
            raise UserError(
                f"Fewer than two documents are fit for a corpus ({report['sources']}); give more Greek text."
            )
        with saving(output, KIND) as folder:
            content = hashlib.sha256()
            for file in journal.files.values():
                with file.open("rb") as stream:
                    content.update(hashlib.file_digest(stream, "sha256").digest())
            sample = read_texts(work, "train", every=1 + report["bytes"]["train"] // _VOCABULARY_BYTES)
            lines = (line for text in sample for line in text.split("\n"))
            report |= {
                "vocabulary": train_vocabulary(lines, vocab_size, folder),
                "content_hash": content.hexdigest()[:16],
            }
            _write_account(folder, report, journal.dropped(), sources)
            for file in journal.files.values():
                file.rename(folder / file.name)
    shutil.rmtree(work)
    with suppress(OSError):
        work.parent.rmdir()
    return report


def read_texts(corpus: Path, split: str, every: int = 1) -> Iterator[str]:
    with (corpus / f"{split}.jsonl").open("rb") as file:
        yield from (json.loads(line)["text"] for number, line in enumerate(file) if number % every == 0)


def _evaluation_texts(source: Source, text_column: str) -> Iterator[str]:
    """All but a train split. Of a CoNLL file, the words."""
    raws = (raw for raw in raw_documents(source, text_column, {}, ("validation", "test")) if raw.split != "train")
    text = None
    for text in map(Raw.text, raws):
        yield _CONLL_COLUMNS.sub("", text) if _CONLL_COLUMNS.search(text[:200]) else text
    if text is None:
        raise UserError(f"{source} has no text outside a train split; give --exclude the evaluation data.")


def _batches(sources: Sequence[Source], text_column: str, terms: dict[str, str], settings: bytes) -> Iterator[_Batch]:
    number, salt = 0, hashlib.sha256(settings).digest()
    for source in sources:
        name, before = str(source) if is_hub_name(source) else Path(source).resolve().name, number
        for raws in batched_by_size(raw_documents(source, text_column, terms, ("train",)), _size, _BATCH_BYTES):
            yield _Batch(
                number, hashlib.sha256(salt + name.encode() + b"".join(map(_bytes, raws))).hexdigest(), name, raws
            )
            number += 1
        if number == before:
            raise UserError(f"{source} holds no documents; give files such as .txt, .docx, .pdf or .jsonl.")


def _bytes(raw: Raw) -> bytes:
    return raw.content if isinstance(raw.content, bytes) else f"{raw.split} {raw.content}".encode("utf-8", "replace")


def _size(raw: Raw) -> int:
    return 100 + (0 if isinstance(raw.content, UserError) else len(raw.content))


def _unfinished(batches: Iterator[_Batch], journal: Journal) -> Iterator[_Batch]:
    """What an earlier run has done stands, up to the first batch that differs."""
    done = 0
    for batch in batches:
        if not journal.has(batch.number, batch.digest):
            batches = chain([batch], batches)
            break
        done += 1
    if done:
        log.info("Resuming after %d batches.", done)
    journal.rewind(done)
    return batches


def _clean_batch(batch: _Batch, excluded: np.ndarray) -> _Batch:
    cleaned: list[Cleaned] = [clean(raw, excluded) for raw in batch.documents]
    return batch._replace(documents=cleaned)


def _write_account(
    folder: Path, report: dict[str, Any], dropped: Iterable[tuple[str, str, str]], sources: Sequence[Source]
) -> None:
    write_json(folder / "corpus.json", report)
    # The folder may be published, so names lose the folders above their source.
    above = re.compile("|".join(re.escape(f"{Path(each).parent}{os.sep}") for each in sources))
    with (folder / "dropped.jsonl").open("w", encoding="utf-8") as file:
        for source, reason, name in dropped:
            print(
                json.dumps({"source": source, "reason": reason, "document": above.sub("", name)}, ensure_ascii=False),
                file=file,
            )
    configs = [config("default", report["content_hash"], {split: f"{split}.jsonl" for split in SPLITS})]
    header = yaml.safe_dump({"language": ["el"], "task_categories": ["fill-mask"], "configs": configs}, sort_keys=False)
    body = "Cleaned by `greek-legal-code`. `corpus.json` counts what was kept and dropped from each source."
    (folder / "README.md").write_text(f"---\n{header}---\n\n# Greek pretraining corpus\n\n{body}\n", "utf-8")

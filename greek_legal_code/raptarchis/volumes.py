"""Volume files to labelled acts, with an account of every act that was found."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import NamedTuple

from greek_legal_code.acts import Act, DroppedAct
from greek_legal_code.parallel import process_map
from greek_legal_code.raptarchis.continuation import complete_headings
from greek_legal_code.raptarchis.labels import unify
from greek_legal_code.raptarchis.metadata import identity, read_act
from greek_legal_code.raptarchis.outline import Outline, read_outline
from greek_legal_code.raptarchis.pages import clean_lines
from greek_legal_code.taxonomy import LEVELS, LabelPath
from greek_legal_code.text.documents import MAX_DOCUMENT_BYTES, read_document
from greek_legal_code.text.files import MB, SourceFile

_WORTH_WORKERS = MB  # A real volume has about 3 MB.


class Numbering(NamedTuple):
    """A subject's running numbers; those that are missing show acts that the parser or the book lacks."""

    path: LabelPath
    highest: int
    missing: list[int]


@dataclass
class ParsedVolumes:
    acts: list[Act] = field(default_factory=list)
    dropped: list[DroppedAct] = field(default_factory=list)
    numbering: list[Numbering] = field(default_factory=list)
    paths: list[LabelPath] = field(default_factory=list)
    """Every subject, those with no act included."""
    other_files: list[str] = field(default_factory=list)
    """Files with no subject heading."""


class _ParsedFile(NamedTuple):
    name: str
    outline: Outline
    acts: list[list[tuple[Act, tuple[object, ...]]]]
    """For each subject, its acts and their identities."""


def parse_volumes(files: Iterable[SourceFile]) -> ParsedVolumes:
    loaded = (SourceFile.of_bytes(file.name, file.read(MAX_DOCUMENT_BYTES)) for file in files)
    first = list(islice(loaded, 3))
    if not first:
        return ParsedVolumes()
    each = process_map if sum(file.size for file in first) > _WORTH_WORKERS else map
    parsed = sorted(each(_parse_file, chain(first, loaded)), key=lambda file: file.name)
    complete_headings([file.outline for file in parsed])

    result = ParsedVolumes(other_files=[file.name for file in parsed if not file.acts])
    subjects = [
        (file, each, acts) for file in parsed for each, acts in zip(file.outline.subjects, file.acts, strict=True)
    ]
    paths = unify([LabelPath(file.outline.volume, each.chapter, each.title) for file, each, _ in subjects])
    filed_under = defaultdict(set)
    for (_, _, acts), path in zip(subjects, paths, strict=True):
        for _, key in acts:
            filed_under[key].add(path)
    seen = set()
    for (file, subject, acts), path in zip(subjects, paths, strict=True):
        if numbers := {start.number or 0 for start in subject.starts}:
            result.numbering.append(Numbering(path, max(numbers), sorted(set(range(1, max(numbers))) - numbers)))
        if path.levels == LEVELS:
            result.paths.append(path)
        for act, key in acts:
            if path.levels != LEVELS:
                reason = f"no {LEVELS[path.index(None)]} heading"
            elif len(filed_under[key]) > 1:
                reason = "filed under several subjects"
            elif not (act.header or act.articles):
                reason = "no text"
            elif act.text in seen:
                reason = "repeated"
            else:
                seen.add(act.text)
                result.acts.append(replace(act, path=path))
                continue
            result.dropped.append(DroppedAct(reason, file.name, act.title or "", path))
    return result


def _parse_file(file: SourceFile) -> _ParsedFile:
    outline = read_outline(clean_lines(read_document(file)))
    acts = []
    for subject in outline.subjects:
        ends = [start.line for start in subject.starts[1:]] + [len(subject.lines)]
        spans = zip(subject.starts, ends, strict=False)
        found = [read_act(subject.lines[start.line : end], start.title_at, subject.title) for start, end in spans]
        acts.append([(act, identity(act)) for act in found])
        subject.lines = []  # They need not travel back from a worker.
    return _ParsedFile(file.path.name, outline, acts)

"""A fine-tuned model that finds the entities in raw text of any length."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import log_softmax
from transformers import AutoModelForTokenClassification

from greek_legal_code.dataset.sources import Source
from greek_legal_code.errors import UserError
from greek_legal_code.ner.decoding import best_tags
from greek_legal_code.ner.windows import windows
from greek_legal_code.ner.words import split_words
from greek_legal_code.parallel import batched
from greek_legal_code.scoring.entities import entity_spans
from greek_legal_code.text.citations import citations, cited_kind
from greek_legal_code.text.greek import skeleton
from greek_legal_code.training.encoders import Encoder

KIND = "NER model"
_MARGIN = 0.05


@dataclass(frozen=True)
class EntityTagger:
    encoder: Encoder

    @classmethod
    def load(cls, folder: Source) -> "EntityTagger":
        return cls(Encoder.exported(AutoModelForTokenClassification, Path(folder), KIND))

    @property
    def tags(self) -> list[str]:
        return [tag for _, tag in sorted(self.encoder.model.config.id2label.items())]

    def predict(self, texts: Iterable[str]) -> list[list[dict[str, Any]]]:
        """Each text's entities: `type`, `start`, `end`, `text`, `confidence`, and for a numbered act, `citation`."""
        listed = list(texts)
        if isinstance(texts, str) or not all(isinstance(text, str) for text in listed):
            raise UserError("predict takes a list of texts; put each text in it as a string.")
        return [entities for batch in batched(listed, 256) for entities in self._entities(batch)]

    def word_scores(self, documents: Sequence[Sequence[str]], shared: bool = False) -> list[np.ndarray]:
        """For each document, (words, tags) log-probabilities."""
        cut = windows(self.encoder, documents, _MARGIN)
        logits = iter(self.encoder.predict([{"input_ids": each.input_ids} for own in cut for each in own], shared))
        nothing = np.zeros((0, len(self.tags)), np.float32)
        joined = (np.vstack([nothing, *(next(logits)[each.positions[each.own]] for each in own)]) for own in cut)
        return [log_softmax(scores, axis=1) for scores in joined]

    def decode(self, scores: np.ndarray, costs: Sequence[float] | None = None) -> list[str]:
        costs = costs or getattr(self.encoder.model.config, "tag_costs", (0, 0))
        return list(map(self.tags.__getitem__, best_tags(scores, self.tags, costs).tolist()))

    def _entities(self, texts: list[str]) -> Iterable[list[dict[str, Any]]]:
        # The model is shown only the punctuation that its training text had.
        spans = [split_words(text, self.encoder.model.config.reads_punctuation) for text in texts]
        scored = self.word_scores(
            [[text[start:end] for start, end in own] for text, own in zip(texts, spans, strict=True)]
        )
        ids = {tag: number for number, tag in enumerate(self.tags)}
        for text, words, scores in zip(texts, spans, scored, strict=True):
            tags = self.decode(scores)
            sure = np.exp(scores[np.arange(len(tags)), [ids[tag] for tag in tags]]).tolist()
            yield [
                _entity(kind, text, words[a][0], words[b - 1][1], min(sure[a:b])) for kind, a, b in entity_spans(tags)
            ]


def _entity(kind: str, text: str, start: int, end: int, confidence: float) -> dict[str, Any]:
    for opening, closing in "()", "«»":  # A bracket that opens inside an entity closes it too.
        if text[end : end + 1] == closing and text.count(opening, start, end) > text.count(closing, start, end):
            end += 1
    entity = {"type": kind, "start": start, "end": end, "text": text[start:end], "confidence": round(confidence, 4)}
    if "LEG" in kind.upper():
        folded = skeleton(text[start:end])
        cited = next(citations(folded), None)
        entity["citation"] = cited and {"type": cited_kind(folded, cited), "number": cited.number, "year": cited.year}
    return entity

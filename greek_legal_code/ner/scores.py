"""A tagger's scores on annotated documents, as in table 4.12 of the second thesis."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

from greek_legal_code.dataset.held_out import for_scoring
from greek_legal_code.dataset.sources import Source
from greek_legal_code.ner.annotated import Annotated
from greek_legal_code.ner.sources import read_annotations
from greek_legal_code.ner.tagger import EntityTagger
from greek_legal_code.scoring.entities import score_entities, score_tokens


def evaluate_tagger(model: Source, data: Source, split: str) -> dict[str, Any]:
    splits = read_annotations(data)
    return score_tagger(EntityTagger.load(model), for_scoring(splits, split, data), splits.get("train", []))


def score_tagger(
    tagger: EntityTagger, documents: Sequence[Annotated], train: Sequence[Annotated] = ()
) -> dict[str, Any]:
    scores = tagger.word_scores([document.words for document in documents])
    return score_tags(documents, [tagger.decode(each) for each in scores], train)


def score_tags(
    documents: Sequence[Annotated], tags: Sequence[list[str]], train: Sequence[Annotated] = ()
) -> dict[str, Any]:
    """`tags` run through each whole document."""
    sentences = [sentence for document in documents for sentence in document.sentences]
    rest = (tag for own in tags for tag in own)
    gold, predicted = [each.tags for each in sentences], [list(islice(rest, len(each.words))) for each in sentences]
    scores = score_entities(gold, predicted) | {"per_token": score_tokens(gold, predicted)}
    if seen := {sentence.words for document in train for sentence in document.sentences}:
        unseen = [number for number, sentence in enumerate(sentences) if sentence.words not in seen]
        scores["unseen_sentences"] = score_entities([gold[n] for n in unseen], [predicted[n] for n in unseen])
    return scores

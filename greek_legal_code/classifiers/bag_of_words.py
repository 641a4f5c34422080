"""The TF-IDF of words that `svm`, `svc` and `xgboost` share."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from greek_legal_code.classifiers.methods import BagOfWords
from greek_legal_code.errors import UserError
from greek_legal_code.storage import read_json, write_json
from greek_legal_code.text.layout import Layout


class WordVectors:
    def __init__(self, settings: BagOfWords, **options: Any) -> None:
        self._tfidf = TfidfVectorizer(
            lowercase=False, ngram_range=(1, settings.ngrams), sublinear_tf=True, dtype=np.float32, **options
        )

    @classmethod
    def fit(cls, layouts: Sequence[Layout], settings: BagOfWords) -> tuple[Self, Any]:
        """Also the training matrix."""
        vectors = cls(settings, max_features=settings.max_features, min_df=2 if len(layouts) > 1000 else 1)
        try:
            return vectors, vectors._tfidf.fit_transform(layout.words for layout in layouts)
        except ValueError as error:
            raise UserError("The training texts hold no words; check the text column.") from error

    def __call__(self, layouts: Sequence[Layout]) -> Any:
        return self._tfidf.transform(layout.words for layout in layouts)

    def save(self, folder: Path) -> None:
        terms = self._tfidf.get_feature_names_out().tolist()
        write_json(folder / "idf.json", dict(zip(terms, self._tfidf.idf_.tolist(), strict=True)))

    @classmethod
    def load(cls, folder: Path, settings: BagOfWords) -> Self:
        idf = read_json(folder / "idf.json")
        vectors = cls(settings, vocabulary=list(idf))
        vectors._tfidf.idf_ = np.array(list(idf.values()), np.float32)
        return vectors

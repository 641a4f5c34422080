"""A trained classifier, whatever its method."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from greek_legal_code.cards import public
from greek_legal_code.classifiers.calibration import Calibration, Ranking
from greek_legal_code.classifiers.method import Method
from greek_legal_code.classifiers.methods import method_named
from greek_legal_code.classifiers.trust import trust
from greek_legal_code.errors import UserError, first_line
from greek_legal_code.parallel import batched, thread_map
from greek_legal_code.storage import check_saved, read_json, write_json
from greek_legal_code.taxonomy import LEVELS, Taxonomy
from greek_legal_code.text.greek import skeleton_offsets
from greek_legal_code.text.layout import Layout, read_layout

KIND = "classifier"
MIN_CONFIDENCE = 0.7
BATCH = 256
R = TypeVar("R")


@dataclass(frozen=True)
class Classifier:
    name: str
    """The method's."""
    settings: Any
    method: Method
    taxonomy: Taxonomy
    calibration: Calibration
    keep_page_furniture: bool
    about: dict[str, Any]
    """What it has learned from: sources, number of acts, years and volumes."""
    training_paths: np.ndarray
    training_digests: np.ndarray

    @classmethod
    def load(cls, folder: str | os.PathLike[str]) -> "Classifier":
        folder = Path(folder)
        check_saved(folder, KIND)
        saved, taxonomy = read_json(folder / "classifier.json"), Taxonomy.from_json(read_json(folder / "taxonomy.json"))
        entry = method_named(saved["method"])
        settings = entry.settings(**saved["settings"])
        try:
            method, training = entry.load().load(folder, taxonomy, settings), load_file(folder / "training.safetensors")
        except SafetensorError as error:
            raise UserError(
                f"{folder} holds a damaged file ({first_line(error)}); restore it or train again."
            ) from error
        calibration, furniture = Calibration(**saved["calibration"]), saved["keep_page_furniture"]
        return cls(saved["method"], settings, method, taxonomy, calibration, furniture, saved["about"], **training)

    @property
    def explains(self) -> bool:
        return self.name == "linear" or any(member.explains for member in getattr(self.method, "members", ()))

    def write(self, folder: Path) -> None:
        self.method.save(folder)
        saved = {
            "method": self.name,
            "settings": public(asdict(self.settings)),
            "keep_page_furniture": self.keep_page_furniture,
            "calibration": asdict(self.calibration),
            "about": self.about,
        }
        write_json(folder / "classifier.json", saved)
        write_json(folder / "taxonomy.json", self.taxonomy.to_json())
        training = {"training_paths": self.training_paths, "training_digests": self.training_digests}
        save_file(training, folder / "training.safetensors")

    def predict(
        self, texts: Iterable[str], top_k: int = 3, min_confidence: float = MIN_CONFIDENCE, explain: bool = False
    ) -> list[dict[str, Any]]:
        """For each text, read as one act, its `answer` and its top `predictions`."""
        if isinstance(texts, str):
            raise UserError("predict takes a list of texts; put the one text in a list.")
        if top_k < 1 or not 0 <= min_confidence <= 1:
            raise UserError("--top-k takes a number from 1 up, and --min-confidence one from 0 to 1.")

        def answer(layouts: list[Layout], ranking: Ranking) -> list[dict[str, Any]]:
            answers = self._answers(ranking, top_k, min_confidence)
            for row, layout in enumerate(layouts if explain else ()):
                answers[row]["explanation"] = self._explain(layout, int(ranking.best[row]))
            return answers

        return [each for batch in self.read(texts, answer) for each in batch]

    def read(self, texts: Iterable[str], use: Callable[[list[Layout], Ranking], R]) -> Iterator[R]:
        """`use` of each batch's layouts and ranking."""

        def work(batch: list[str]) -> R:
            if not all(isinstance(text, str) for text in batch):
                raise UserError("Every text must be a string; leave out or fill in the missing ones.")
            layouts = [read_layout(text, self.keep_page_furniture) for text in batch]
            evidence, familiarity = self.method.assess(layouts)
            trusted = trust(layouts, familiarity, self.calibration.usual_familiarity)
            return use(layouts, self.calibration.rank(evidence, trusted, self.taxonomy))

        batches = list(batched(texts, BATCH))
        return thread_map(work, batches) if self.method.light and len(batches) > 1 else map(work, batches)

    def _answers(self, ranking: Ranking, top_k: int, min_confidence: float) -> list[dict[str, Any]]:
        scores, rows = ranking.probabilities.copy(), np.arange(len(ranking.best))[:, None]
        scores[rows[:, 0], ranking.best] = 2
        count = min(top_k, len(self.taxonomy))
        top = np.argpartition(-scores, count - 1, axis=1)[:, :count]
        top = np.take_along_axis(top, np.argsort(-scores[rows, top], axis=1, kind="stable"), axis=1)
        levels = zip(ranking.confidence, self.taxonomy.nodes, strict=True)
        confidence = np.minimum.accumulate([each[rows, nodes[top]] for each, nodes in levels]).transpose(1, 2, 0)
        blank, answers = dict.fromkeys(LEVELS), []
        for paths, confidences in zip(top.tolist(), confidence.round(4).tolist(), strict=True):
            predictions: list[dict[str, Any]] = [
                self.taxonomy.paths[path]._asdict()
                | {"confidence": blank | dict(zip(self.taxonomy.levels, sure, strict=True))}
                for path, sure in zip(paths, confidences, strict=True)
            ]
            best = predictions[0]
            kept = {level: best[level] for level in self.taxonomy.levels if best["confidence"][level] >= min_confidence}
            answers.append({"answer": blank | kept, "predictions": predictions})
        return answers

    def _explain(self, layout: Layout, path: int) -> dict[str, Any]:
        spans, similar = self.method.explain(layout, path)
        offsets = skeleton_offsets(layout.text).tolist()
        words = [(offsets[start], offsets[end], weight) for start, end, weight in spans]
        return {
            "words": [{"start": a, "end": b, "text": layout.text[a:b], "weight": round(w, 4)} for a, b, w in words],
            "similar": similar,
        }

"""Scores as the theses table them: 8 to 13 of the first, and 4.12 and 4.13 of the second."""

from collections.abc import Iterator, Sequence
from typing import Any

from greek_legal_code.dataset.labelled import SAMPLE_NOTICE
from greek_legal_code.evaluation.saved import Result
from greek_legal_code.reports.page import Chart, Table, render
from greek_legal_code.scoring.ranking import BANDS
from greek_legal_code.taxonomy import LEVELS

_COUNTED = {"precision": "P", "recall": "R", "f1": "F1"}
_RANKED = {"r@3": "R@3", "r@5": "R@5", "ndcg@3": "nDCG@3", "ndcg@5": "nDCG@5"}
_OVERALL = {"macro_f1": "macro-F1", "ece": "ECE", "coverage@95": "coverage@95"}
_VIEWS = {"per_token": "per token", "unseen_sentences": "without the sentences that occur in train"}


def score_text(results: Sequence[Result]) -> str:
    return "\n\n".join([*map(str, _tables(results)), *_notes(results)])


def score_report(results: Sequence[Result]) -> str:
    parts: list[Table | Chart] = list(_tables(results))
    for level in LEVELS:
        bars = [
            (each.model, round(100 * each.scores[level]["all"]["f1"], 1)) for each in results if level in each.scores
        ]
        parts.append(Chart(f"F1 at {level} level", bars))
    for each in results:
        by_class = [(name, round(100 * row["f1"], 1)) for name, row in each.scores.get("per_class", {}).items()]
        errors = [(*error[:3], f"{error[3]:.0%}") for error in each.errors]
        parts += [
            Chart(f"{each.model}: F1 by class", by_class),
            Table(f"{each.model}: commonest confusions", ("Filed under", "Predicted", "Acts"), each.confusions),
            Table(f"{each.model}: worst errors", ("Act", "Filed under", "Predicted", "Confidence"), errors),
        ]
    return render("Evaluation", _notes(results), parts)


def _notes(results: Sequence[Result]) -> list[str]:
    furniture = [
        f"{each.scores['page_furniture']} for {each.model}" for each in results if "page_furniture" in each.scores
    ]
    notes = [f"Page furniture: {', '.join(furniture)}."] if furniture else []
    return notes + [SAMPLE_NOTICE] * any(each.is_sample for each in results)


def _percent(row: dict[str, float], metric: str) -> str:
    return f"{100 * row[metric]:.1f}" if metric in row else "-"


def _tables(results: Sequence[Result]) -> Iterator[Table]:
    for depth, level in enumerate(LEVELS):
        scored = [(each.model, each.scores[level]) for each in results if level in each.scores]
        bands = [band for band in BANDS if any(band in scores for _, scores in scored)]
        for number, metrics in enumerate([_COUNTED | _OVERALL, _RANKED] if scored else [], 8 + 2 * depth):
            rows = [
                [model, band, *(_percent(scores.get(band, {}), metric) for metric in metrics)]
                for band in bands
                for model, scores in scored
            ]
            yield Table(f"{level.capitalize()} level (table {number})", ["Model", "Band", *metrics.values()], rows)
    for each in results:
        if "per_class" in each.scores:
            yield _class_table(each.model, each.scores)
            yield from (_class_table(f"{each.model}, {_VIEWS[n]}", each.scores[n]) for n in _VIEWS if n in each.scores)


def _class_table(title: str, scores: dict[str, Any]) -> Table:
    named = [*scores["per_class"].items(), *((mean, scores[mean]) for mean in ("micro", "macro", "weighted"))]
    rows = [[name, *(_percent(row, metric) for metric in _COUNTED), row.get("support", "")] for name, row in named]
    return Table(title, ["Class", *_COUNTED.values(), "Support"], rows)

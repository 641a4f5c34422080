"""A build's report: the first thesis's tables 3 to 6, and its charts."""

from collections import Counter
from typing import Any

import numpy as np

from greek_legal_code.dataset.labelled import SAMPLE_NOTICE, LabelledData
from greek_legal_code.reports.page import Chart, Table, render
from greek_legal_code.scoring.ranking import BANDS, band_of

_SHARES = (10, 20, 30, 40, 50, 60, 70, 80, 85, 90, 95, 100)
_BAND_NAMES = ("Frequent", "Few-shot", "Zero-shot")


def dataset_report(data: LabelledData, build: dict[str, Any]) -> str:
    acts = data.acts
    # Counting the gaps is many times quicker than splitting, and texts are single-spaced.
    words = {
        name: np.array([act.text.count(" ") + act.text.count("\n") + 1 for act in split])
        for name, split in {**data.splits, "all": acts}.items()
    }
    sizes = [(name, len(each), round(each.mean()), f"{np.mean(each < 100):.1%}") for name, each in words.items()]
    shortest = [np.sort(words["all"])[: max(1, len(acts) * share // 100)] for share in _SHARES]
    lengths = [(f"{share}%", each.max(), round(each.mean())) for share, each in zip(_SHARES, shortest, strict=True)]
    classes, documents, charts = [], [], []
    for level in data.taxonomy.levels:
        trained = Counter(getattr(act.path, level) for act in data.splits.get("train", []))
        counts = Counter(getattr(act.path, level) for act in acts)
        bands = [[name for name in data.names(level) if band_of(trained[name]) == band] for band in BANDS[1:]]
        classes.append((level, len(data.names(level)), *map(len, bands)))
        documents.append((level, len(acts), *(sum(counts[name] for name in band) for band in bands)))
        charts.append(Chart(f"Documents per {level}, by rank", list(enumerate(sorted(counts.values())[::-1], 1))))
    doublings = np.bincount(np.log2(words["all"]).astype(int)).tolist()
    years = Counter(act.year for act in acts if act.year)
    gaps = build.get("running_numbers", {}).get("gaps", [])
    parts: list[Table | Chart] = [
        Table("Documents and words (table 3)", ("Split", "Documents", "Mean words", "Under 100 words"), sizes),
        Table("Words in the shortest documents (table 4)", ("Share", "Most", "Mean"), lengths),
        Table("Classes per band (table 5)", ("Level", "All", *_BAND_NAMES), classes),
        Table("Documents per band (table 6)", ("Level", "All", *_BAND_NAMES), documents),
        Chart("Documents by length, in words", [(f"{2**power}+", count) for power, count in enumerate(doublings)]),
        *charts,
        Chart(
            "Documents per year",
            [(year, years[year]) for year in range(min(years, default=1), max(years, default=0) + 1)],
        ),
        Table("Dropped acts", ("Reason", "Acts"), list(build["dropped"].items())),
        Table("Near-duplicates of an earlier split", ("Split", "Acts"), list(build["near_duplicates"].items())),
        Table(
            "Gaps in the running numbers",
            ("Subject", "Missing"),
            [(g["subject"], str(g["missing"])[1:-1]) for g in gaps],
        ),
    ]
    notes = [
        SAMPLE_NOTICE * data.is_sample,
        f"Found {build['found']} acts and kept {build['kept']}. {build['with_position_code']} carry a position code.",
        "A class is frequent with more than 10 training documents, few-shot with 1 to 10, and zero-shot with none.",
    ]
    return render(f"Greek Legal Code, built from {data.source}", notes, parts)

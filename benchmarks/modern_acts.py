"""A model's volumes for 150 Gazette acts of 2018 to 2025, against the model-labelled ones in modern_acts.csv."""

import argparse
import csv
from pathlib import Path

from greek_legal_code import Classifier
from greek_legal_code.text.documents import read_document
from greek_legal_code.text.files import walk
from greek_legal_code.text.gazette import split_acts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("gazette", type=Path, help="a folder of the issues as FEK-A-N-YYYY.md, or of archives of them")
    parser.add_argument("--use", choices=["tune", "report"], default="report")
    parser.add_argument("--errors", action="store_true")
    arguments = parser.parse_args()
    with Path(__file__).with_suffix(".csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["use"] == arguments.use]
    wanted = {row["issue"] for row in rows}
    issues = {
        file.path.stem: read_document(file) for file in walk(arguments.gazette, (".md",)) if file.path.stem in wanted
    }
    acts = [split_acts(issues[row["issue"]])[int(row["act"]) - 1] for row in rows]
    model = Classifier.load(arguments.model)
    known, other = [], []
    for row, act, result in zip(rows, acts, model.predict([act.text for act in acts], top_k=200), strict=True):
        label, ranked = row["model_labelled_volume"], [each["volume"] for each in result["predictions"]]
        (known if label in model.about["volumes"] else other).append((label, ranked, result["answer"]))
        if arguments.errors and label != ranked[0]:
            sure = result["predictions"][0]["confidence"]["volume"]
            print(
                f"{label in model.about['volumes']:d} {label[:16]} | {ranked[0][:16]} {sure:.2f} | {act.title[25:110]}"
            )
    answered = [label == answer["volume"] for label, _, answer in known if answer["volume"]]
    wrongly = sum(answer["volume"] is not None for *_, answer in other)
    shares = {
        "first": [label == ranked[0] for label, ranked, _ in known],
        "among the first three volumes": [label in list(dict.fromkeys(ranked))[:3] for label, ranked, _ in known],
        "among the first three paths": [label in ranked[:3] for label, ranked, _ in known],
        "given a volume": [answer["volume"] is not None for *_, answer in known],
        "right, of those": answered,
        "right, of all volume answers": answered + [False] * wrongly,
        "acts of other volumes that get no subject": [answer["subject"] is None for *_, answer in other],
    }
    for name, hits in shares.items():
        print(f"{name}: {sum(hits)} of {len(hits)} ({sum(hits) / max(1, len(hits)):.0%})")


if __name__ == "__main__":
    main()

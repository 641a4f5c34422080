"""The default classifier on damaged acts, zero-shot subjects, unknown volumes, later years and irrelevant text."""

import argparse
import json
import random
import re
import tempfile
from pathlib import Path

from greek_legal_code import Classifier, build_dataset, evaluate, train_classifier
from greek_legal_code.dataset.sources import load_data


def report(name, hits):
    hits = list(hits)
    print(f"{name}: {100 * sum(hits) / len(hits):.1f}% of {len(hits)}", flush=True)


def subjects_right(model, acts, texts):
    return (
        act.path.subject == each["predictions"][0]["subject"]
        for act, each in zip(acts, model.predict(texts), strict=True)
    )


def damage(model, acts, gazette):
    """The back pages and preambles are cut by plain patterns, not by the code under test."""
    issues = [file.read_text("utf-8") for file in sorted(gazette.glob("*2025.md"))]
    backs = [
        found[0]
        for text in issues
        if (found := re.search(r"(?s)Φύλλων της Εφημερίδας της Κυβερνήσεως \(ΦΕΚ\).*", text[-4000:]))
    ]
    preambles = [
        found[0] for text in issues if (found := re.search(r"(?s)Έχοντας υπόψη.{200,9000}?αποφασίζ\w+:", text))
    ]
    pick = random.Random(0).choice

    def inserted(text, preamble):
        words = text.split(" ")
        return " ".join([*words[:30], preamble, *words[30:]])

    report("subject, clean", subjects_right(model, acts, [act.text for act in acts]))
    report("with a back page", subjects_right(model, acts, [f"{act.text} {pick(backs)}" for act in acts]))
    report("with a preamble", subjects_right(model, acts, [inserted(act.text, pick(preambles)) for act in acts]))
    unclosed = [" ".join(each.split()[:-1]) for each in preambles]
    report("with an unclosed one", subjects_right(model, acts, [inserted(act.text, pick(unclosed)) for act in acts]))


def zero_shot(model, data, splits):
    trained = {act.path.subject for act in data.splits["train"]}
    acts = [act for split in splits for act in data.splits[split] if act.path.subject not in trained]
    results = zip(acts, model.predict([act.text for act in acts], top_k=5), strict=True)
    report(
        "zero-shot subject in the top 5",
        (act.path.subject in [p["subject"] for p in r["predictions"]] for act, r in results),
    )


def unknown_volumes(data, split, scratch):
    absent = random.Random(0).sample(data.taxonomy.names("volume"), 5)
    with (scratch / "fewer.jsonl").open("w") as file:
        for name in "train", "validation":
            for act in data.splits[name]:
                if act.path.volume not in absent:
                    print(json.dumps({"text": act.text, "split": name, **act.path._asdict()}), file=file)
    train_classifier(scratch / "fewer.jsonl", scratch / "fewer")
    acts = data.splits[split]
    results = list(zip(acts, Classifier.load(scratch / "fewer").predict([act.text for act in acts]), strict=True))
    report(
        "unknown volumes, no subject", (not r["answer"]["subject"] for act, r in results if act.path.volume in absent)
    )
    report(
        "known volumes, a subject",
        (bool(r["answer"]["subject"]) for act, r in results if act.path.volume not in absent),
    )


def later_years(source, scratch):
    build_dataset(source, scratch / "years", split_by="year", test_from=1985)
    for method in "linear", "svm":
        train_classifier(scratch / "years", scratch / method, method)
        print(
            f"from 1985 on, {method}: {100 * evaluate(scratch / method, scratch / 'years')['subject']['all']['f1']:.1f}"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data")
    parser.add_argument("gazette", type=Path, help="a folder of the issues as FEK-A-N-YYYY.md")
    parser.add_argument("--irrelevant", type=Path, help="an XNLI file, whose premises are everyday Greek")
    parser.add_argument("--final", action="store_true", help="also use the test split")
    arguments = parser.parse_args()
    data = load_data(arguments.data)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        train_classifier(arguments.data, scratch / "model")
        model = Classifier.load(scratch / "model")
        damage(model, data.splits["validation"], arguments.gazette)
        zero_shot(model, data, ["validation", "test"] if arguments.final else ["validation"])
        if arguments.irrelevant:
            premises = {line.split("\t")[0] for line in arguments.irrelevant.read_text("utf-8").splitlines()[1:]}
            report(
                "everyday Greek given a volume", (bool(each["answer"]["volume"]) for each in model.predict(premises))
            )
        unknown_volumes(data, "test" if arguments.final else "validation", scratch)
        if arguments.final:
            later_years(arguments.data, scratch)


if __name__ == "__main__":
    main()

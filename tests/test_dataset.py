import json
import shutil
from pathlib import Path

import pytest

from greek_legal_code import build_dataset
from greek_legal_code.dataset.sources import load_data

ROOT = Path(__file__).parents[1]
SHOW = """
import json, sys, datasets
for name in sys.argv[1:]:
    for streaming in False, True:
        for config in "volume", "subject", "all":
            rows = datasets.load_dataset(name, config, split="train", streaming=streaming)
            names = rows.features["label"].names if config != "all" else None
            print(json.dumps(sorted({names[row["label"]] if names else row["subject"] for row in rows})))
"""


def table(path, labels, count=10):
    rows = [
        {"text": f"κείμενο {label} {n}", "volume": "Τ", "subject": label, "year": 1950 + n}
        for label in labels
        for n in range(count)
    ]
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


def test_load_dataset_works_in_the_checkout_and_follows_a_rebuild(python, tmp_path):
    ignored = shutil.ignore_patterns("__pycache__", ".huggingface.yaml")
    shutil.copytree(ROOT / "greek_legal_code", tmp_path / "greek_legal_code", ignore=ignored)
    shutil.copy(ROOT / "greek_legal_code.py", tmp_path)
    for labels in ["Α", "Β"], ["Γ", "Δ"]:
        assert python("greek_legal_code.py", table(tmp_path / "rows.jsonl", labels), cwd=tmp_path).status == 0
        shown = python("-c", SHOW, "greek_legal_code", tmp_path / "data" / "greek_legal_code", cwd=tmp_path)
        assert shown.records == [["Τ"], labels, labels] * 4, shown.err


def test_a_build_accounts_for_every_act_and_reads_back(glc, sample, tmp_path):
    done = glc("build", "sample", "--output-dir", tmp_path / "out")
    build = json.loads((tmp_path / "out" / "build.json").read_bytes())
    assert "model-written" in done.err and "model-written" in (tmp_path / "out" / "README.md").read_text("utf-8")
    assert (build["found"], build["kept"], build["classes"]) == (64, 64, {"volume": 3, "chapter": 5, "subject": 8})
    assert load_data(tmp_path / "out").splits == sample.splits


def test_labels_stay_text_in_the_report(glc, tmp_path):
    glc("build", table(tmp_path / "rows.jsonl", ["<script>a</script>", "Β"]), "--output-dir", tmp_path / "out")
    assert "<script>" not in (tmp_path / "out" / "report.html").read_text("utf-8")


def test_a_split_by_year_tests_on_the_later_acts(tmp_path):
    build_dataset(table(tmp_path / "rows.jsonl", "ΑΒ"), tmp_path / "out", split_by="year", test_from=1957)
    splits = load_data(tmp_path / "out").splits
    assert {act.year for act in splits["test"]} == {1957, 1958, 1959} and max(
        act.year for act in splits["train"]
    ) < 1957


def test_the_second_thesis_resplits_validation_and_test(tmp_path):
    build = build_dataset(table(tmp_path / "rows.jsonl", "ΑΒ", 125), tmp_path / "out", resplit=True)
    assert build["splits"] == {"train": 80, "validation": 10, "test": 10}


def test_the_first_thesis_has_one_file_for_each_act(tmp_path):
    record = {
        "title": "ΝΟΜΟΣ 5",
        "year": "1990",
        "volume": "Τ",
        "chapter": "Κ",
        "subject": "Θ",
        "header": "Περί φάρων",
        "articles": ["Άρθρο 1"],
    }
    (tmp_path / "acts" / "dev").mkdir(parents=True)
    (tmp_path / "acts" / "dev" / "1.json").write_text(json.dumps(record, indent=2))
    (act,) = load_data(tmp_path / "acts").splits["validation"]
    assert act.year == 1990 and "Περί φάρων" in act.text and "Άρθρο 1" in act.text


@pytest.mark.parametrize(
    ("name", "data"), [("absent", None), ("a.txt", b""), ("a.tar.xz", b"junk"), ("a.txt", "Καλημέρα".encode())]
)
def test_a_bad_source_gets_one_sentence(glc, tmp_path, name, data):
    if data is not None:
        (tmp_path / name).write_bytes(data)
    done = glc("build", tmp_path / name, "--output-dir", tmp_path / "out")
    assert done.refused(name) and len(done.err.splitlines()) == 1 and not (tmp_path / "out").exists()


def test_a_killed_build_leaves_the_previous_one_whole(python, sample, tmp_path):
    build_dataset("sample", tmp_path / "out")
    killed = "import os, sys, greek_legal_code as glc; glc.build_dataset(*sys.argv[1:], report=lambda *_: os._exit(9))"
    assert python("-c", killed, table(tmp_path / "rows.jsonl", "ΑΒ"), tmp_path / "out").status == 9
    assert load_data(tmp_path / "out").splits == sample.splits
    assert build_dataset(tmp_path / "rows.jsonl", tmp_path / "out")["kept"] == 20

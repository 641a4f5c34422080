import json

import pytest
import transformers

from greek_legal_code import EntailmentModel, UserError, evaluate
from greek_legal_code.nli.pairs import read_pairs


def test_xnli_gives_its_greek_rows_once(tmp_path):
    rows = [
        ("el", "neutral", '"Ναι', "Όχι"),
        ("de", "neutral", "Ja", "Nein"),
        ("el", "-", "α", "β"),
        ("el", "Entailment", "γ", "δ"),
    ]
    header = "language", "gold_label", "sentence1", "sentence2"
    (tmp_path / "xnli.dev.tsv").write_text("\n".join(map("\t".join, [header, *rows])), "utf-8")
    (tmp_path / "xnli.dev.jsonl").write_text("\n".join(json.dumps(dict(zip(header, row, strict=True))) for row in rows))
    assert read_pairs(tmp_path) == {"validation": [('"Ναι', "Όχι", "neutral"), ("γ", "δ", "entailment")]}


def test_a_label_given_as_a_number_is_refused(tmp_path):
    (tmp_path / "train.csv").write_text("premise,hypothesis,label\na,b,0")
    with pytest.raises(UserError, match="line 2"):
        read_pairs(tmp_path)


def test_the_model_learns_and_opens_in_plain_transformers(glc, bert, pair_data, tmp_path):
    folder, pair = tmp_path / "m", ("Ο πλοίαρχος εγγράφει κάθε ναυτικό.", "δεν αποπλέει")
    assert not glc(
        "finetune-nli", pair_data, "--model-name-or-path", bert, "--output-dir", folder, "--learning-rate", 1e-3
    ).status
    assert evaluate(folder, pair_data)["micro"]["f1"] > 0.9
    (ours,) = EntailmentModel.load(folder).predict([pair])
    plain = transformers.pipeline("text-classification", folder)({"text": pair[0], "text_pair": pair[1]})
    assert ours["label"] == plain["label"] == glc("entail", *pair, "--model", folder).out.split()[0] == "contradiction"
    assert ours["probabilities"]["contradiction"] == pytest.approx(plain["score"], abs=1e-3)
    assert glc("entail", pair[0] * 50, pair[1], "--model", folder).refused("shorten")

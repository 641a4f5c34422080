import json

import numpy as np
import pytest
import torch
import transformers
from sklearn.svm import SVC

from greek_legal_code import Classifier, evaluate, train_classifier
from greek_legal_code.classifiers.bigru.network import Network
from greek_legal_code.classifiers.methods import Bigru
from greek_legal_code.text.layout import read_layout

BIGRU = {
    "hidden_size": 32,
    "learning_rate": 2e-2,
    "per_device_train_batch_size": 8,
    "num_train_epochs": 12,
    "patience": 12,
    "dropout": 0,
}
TRANSFORMER = {"learning_rate": 1e-3, "per_device_train_batch_size": 8, "num_train_epochs": 16, "patience": 16}
OPTIONS = {
    "svm": {},
    "svc": {"kernel": "rbf"},
    "xgboost": {"trees": 20},
    "bigru-max": BIGRU,
    "bigru-att": BIGRU,
    "bigru-lwan": BIGRU,
}


@pytest.fixture(scope="module")
def easy(sample, tmp_path_factory):
    """The sample's articles alone, which repeat within a subject: 40 whole acts are too few for a new network."""
    path = tmp_path_factory.mktemp("easy") / "acts.jsonl"
    rows = [
        {"text": " ".join(act.articles) + " " * len(split), "split": split, **act.path._asdict()}
        for split, acts in sample.splits.items()
        for act in acts
    ]
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


@pytest.mark.parametrize("method", [*OPTIONS, "transformer"])
def test_each_method_learns_and_predicts_the_same_once_reloaded(method, easy, request, tmp_path):
    options = (
        OPTIONS[method] if method in OPTIONS else TRANSFORMER | {"model_name_or_path": request.getfixturevalue("bert")}
    )
    trained = train_classifier(easy, tmp_path / "m", method, **options)
    reloaded = evaluate(tmp_path / "m", easy, "validation")
    assert reloaded["subject"]["all"]["f1"] == pytest.approx(trained["validation subject F1"])
    assert evaluate(tmp_path / "m", easy)["subject"]["all"]["f1"] >= 0.5  # The commonest subject has an eighth.
    assert {file.suffix for file in (tmp_path / "m").iterdir()} <= {".json", ".safetensors", ".md"}


def test_an_ensemble_stands_without_its_members(glc, model_folder, law, tmp_path):
    train_classifier("sample", tmp_path / "svm", "svm")
    assert not glc(
        "train", "sample", "--members", model_folder, tmp_path / "svm", "--output-dir", tmp_path / "both"
    ).status
    (tmp_path / "svm").rename(tmp_path / "moved")
    (result,) = Classifier.load(tmp_path / "both").predict([law], explain=True)
    assert result["answer"]["subject"] == "ΦΑΡΟΙ" and result["explanation"]["words"]
    assert "table 13" in glc("evaluate", tmp_path / "both", model_folder, "--data", "sample").out


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_svc_decides_as_scikit_learn_does(sample, tmp_path, kernel):
    from sklearn.metrics.pairwise import pairwise_kernels

    train_classifier("sample", tmp_path / "m", "svc", kernel=kernel)
    method = Classifier.load(tmp_path / "m").method
    train, test = (method.vectors([read_layout(act.text) for act in sample.splits[name]]) for name in ("train", "test"))
    plain = SVC(kernel=kernel, gamma=1).fit(train, [act.path.subject for act in sample.splits["train"]])
    gram = pairwise_kernels(test, train, kernel, filter_params=True, gamma=1)
    assert method.votes(gram, "subject") == pytest.approx(plain.decision_function(test), abs=1e-2)


@pytest.mark.parametrize("pooling", ["max", "att", "lwan"])
def test_padding_never_reaches_a_bigru(pooling):
    network = Network((9, 4), 3, pooling, Bigru(hidden_size=5, layers=2), None).eval()
    alone = network.logits(torch.tensor([[2, 3, 4]]), torch.tensor([[1, 1, 1]]))
    assert torch.allclose(
        network.logits(torch.tensor([[2, 3, 4, 7, 8]]), torch.tensor([[1, 1, 1, 0, 0]])), alone, atol=1e-6
    )


def test_label_wise_attention_equals_the_plain_form():
    network = Network((9, 4), 3, "lwan", Bigru(hidden_size=5), None).eval()
    ids = torch.tensor([[2, 3, 4]])
    words = network.embedding(ids)
    states = torch.cat([network.forwards[0](words)[0], network.backwards[0](words.flip(1))[0].flip(1)], 2)[0]
    documents = network.attention(states).softmax(0).T @ states
    plain = (documents * network.output.weight).sum(1) + network.output.bias
    assert torch.allclose(network.logits(ids, torch.ones_like(ids))[0], plain, atol=1e-6)


def test_word_vectors_come_from_a_file(tmp_path):
    (tmp_path / "words.vec").write_text("2 3\nΦάρων 1 0 0\nάγνωστο 0 1 0\n", "utf-8")
    train_classifier(
        "sample", tmp_path / "m", "bigru-max", word_vectors=tmp_path / "words.vec", hidden_size=4, max_steps=1
    )
    assert Classifier.load(tmp_path / "m").method.words == ["φαρων"]


def test_a_single_level_transformer_agrees_with_a_plain_pipeline(bert, easy, sample, tmp_path):
    train_classifier(easy, tmp_path / "m", model_name_or_path=bert, level="chapter", **TRANSFORMER)
    texts = [" ".join(act.articles) for act in sample.acts]
    plain = [
        each["label"] for each in transformers.pipeline("text-classification", tmp_path / "m")(texts, truncation=True)
    ]
    assert plain == [each["predictions"][0]["chapter"] for each in Classifier.load(tmp_path / "m").predict(texts)]
    assert len(set(plain)) >= 3


def test_windows_read_past_the_cut(bert, law, tmp_path):
    done = train_classifier("sample", tmp_path / "m", model_name_or_path=bert, max_length=32, windows=8, max_steps=2)
    method = Classifier.load(tmp_path / "m").method
    short, longer = (method.evidence([read_layout(text)])[0] for text in (law[:200], law[:300]))
    assert not np.allclose(short, longer) and done["test documents"] == 14
    assert "| Training acts cut short | 0 |" in (tmp_path / "m" / "README.md").read_text("utf-8")

"""These run only where the real data is; docs/architecture.md says where that is."""

import pytest

from greek_legal_code import Classifier, UserError, classify, evaluate, train_classifier
from greek_legal_code.dataset.sources import load_data
from greek_legal_code.ner.sources import count_entities, read_annotations
from greek_legal_code.nli.pairs import read_pairs
from greek_legal_code.scoring.entities import entity_spans
from greek_legal_code.text.inputs import read_inputs


@pytest.fixture(scope="module")
def benchmark_model(real_data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("real") / "model"
    train_classifier(real_data / "raptarchis-20k.tar.xz", folder)
    return folder


def test_the_volumes_give_nearly_every_act(real_data):
    data = load_data(real_data / "raptarchis-volumes.tar.xz")
    numbers = data.account["running_numbers"]
    assert len(data.acts) + len(data.dropped) >= 23_100 and numbers["found"] >= 0.99 * numbers["expected"]
    assert sum(act.year is not None for act in data.acts) >= 0.995 * len(data.acts)


def test_the_default_method_holds_its_scores(real_data, benchmark_model):
    scores = evaluate(benchmark_model, real_data / "raptarchis-20k.tar.xz", "validation")
    for level, least in {"volume": 0.935, "chapter": 0.885, "subject": 0.795}.items():
        assert scores[level]["all"]["f1"] >= least and scores[level]["all"]["ece"] <= 0.03


def test_everyday_greek_is_rarely_given_a_volume(real_data, benchmark_model):
    premises = {pair.premise for pair in read_pairs(real_data / "xnli-el")["validation"]}
    assert sum(
        bool(each["answer"]["volume"]) for each in Classifier.load(benchmark_model).predict(premises)
    ) < 0.02 * len(premises)


def test_gazette_pdfs_are_read_and_a_scan_is_refused(real_data, benchmark_model):
    model = Classifier.load(benchmark_model)
    records = classify(sorted((real_data / "gazette-pdf").glob("ΦΕΚ*")), model)
    assert len(records) >= 3 and not any("ΤΥΠΟΓΡΑΦΕΙΟ" in each["predictions"][0]["subject"] for each in records)
    text = next(read_inputs([real_data / "gazette-pdf" / "ΦΕΚ_A_10_-_24.01.2018.pdf"], "text", print)).text
    assert "Δημοτικού Συμβουλίου Αμοργού" in text and "\ufffe" not in text  # The PDF breaks Συμ-βουλίου.
    with pytest.raises(UserError, match="scan"):
        classify(real_data / "gazette-pdf" / "scanned.pdf", model)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_ner_set_counts_right_and_survives_brat(real_data, tmp_path, line_end):
    def entities(documents):
        found = [(kind, "".join(each.words[a:b])) for each in documents for kind, a, b in entity_spans(each.tags)]
        return [(kind, "".join(text.split())) for kind, text in found]

    splits = read_annotations(real_data / "greek-legal-ner.tar.xz")
    assert [count_entities(splits[name]) for name in ("train", "validation", "test")] == [19_317, 4_579, 4_245]
    for number, document in enumerate(splits["validation"]):
        text, marks = "", []
        for words, tags in document.sentences:
            for kind, first, end in entity_spans(tags):
                quoted, start = " ".join(words[first:end]), len(text) + sum(len(word) + 1 for word in words[:first])
                marks.append(f"T{len(marks)}\t{kind} {start} {start + len(quoted)}\t{quoted}")
            text += " ".join(words) + "\n"
        for suffix, content in ("txt", text), ("ann", "\n".join(marks)):
            (tmp_path / f"{number:02}.{suffix}").write_text(content, "utf-8", newline=line_end)
    assert entities(read_annotations(tmp_path)["unsplit"]) == entities(splits["validation"])

import itertools
import json

import numpy as np
import pytest
import transformers
from hypothesis import given
from hypothesis import strategies as st

from greek_legal_code import EntityTagger, UserError, evaluate
from greek_legal_code.ner.decoding import best_tags
from greek_legal_code.ner.sources import read_annotations
from greek_legal_code.ner.windows import windows
from greek_legal_code.ner.words import split_words

TEXT = "Ο Δήμος Αθηναίων\nκαι ο Δήμος\nΠειραιώς, κατά τον ν. 590/1977."


@pytest.fixture(scope="module")
def tagger(tagger_folder):
    return EntityTagger.load(tagger_folder)


def tagged(source):
    (documents,) = read_annotations(source).values()
    return [(word, tag) for each in documents for word, tag in zip(each.words, each.tags, strict=True) if tag != "O"]


def brat(folder, annotations, text=TEXT):
    (folder / "a.txt").write_bytes(text.encode())
    (folder / "a.ann").write_bytes(annotations.encode())
    return folder


def test_raw_text_is_cut_as_the_training_files_are():
    text = "Οι Ο.Τ.Α. (άρθρο 5, παρ. 2) του ν. 3242/2004 (Α΄ 102) στη σύ\ufffeσταση. Τέλος"
    words = "Οι Ο.Τ.Α. άρθρο 5 παρ. 2 του ν. 3242/2004 Α΄ 102 στη σύ\ufffeσταση . Τέλος"
    assert [text[start:end] for start, end in split_words(text, punctuation=False)] == words.split()


@pytest.mark.parametrize("tags", ["I-A I-A B-A O I-B", "B-A I-A B-A O B-B", "B-A E-A S-A O S-B"])
def test_every_tag_scheme_reads_the_same(tmp_path, tags):
    (tmp_path / "a.conll").write_text(
        "\r\n".join(f"{word} -X- {tag}" for word, tag in zip("αβγδε", tags.split(), strict=True)), "utf-8"
    )
    (tmp_path / "a.jsonl").write_text(json.dumps({"tokens": list("αβγδε"), "ner_tags": tags.split()}))
    assert (
        tagged(tmp_path / "a.conll")
        == tagged(tmp_path / "a.jsonl")
        == [("α", "B-A"), ("β", "I-A"), ("γ", "B-A"), ("ε", "B-B")]
    )


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("offsets", ["23 28;29 37", "24 29;31 39"])
def test_brat_is_read_by_offsets_under_either_line_end(tmp_path, line_end, offsets):
    brat(
        tmp_path,
        f"T1\tORG {offsets}\tΔήμος Πειραιώς{line_end}#1\tAnnotatorNotes T1\tx{line_end}",
        TEXT.replace("\n", line_end),
    )
    assert tagged(tmp_path) == [("Δήμος", "B-ORG"), ("Πειραιώς", "I-ORG")]


def test_nested_and_discontinuous_spans_are_counted(glc, tmp_path):
    (tmp_path / "in").mkdir()
    brat(
        tmp_path / "in",
        "T1\tORG 2 16\tΔήμος Αθηναίων\nT2\tGPE 8 16\tΑθηναίων\nT3\tX 17 20;39 43\tκαι κατά\nT4\tN 51 54\t590\n",
    )
    done = glc("export-conll", tmp_path / "in", "--output-dir", tmp_path / "out")
    assert "split: 1" in done.err and "dropped: 1" in done.err
    expected = [("Δήμος", "B-ORG"), ("Αθηναίων", "I-ORG"), ("και", "B-X"), ("κατά", "B-X"), ("590", "B-N")]
    assert tagged(tmp_path / "out") == tagged(tmp_path / "in") == expected


def test_a_span_that_differs_from_its_quotation_is_named(tmp_path):
    with pytest.raises(UserError, match=r"a\.ann, T7"):
        read_annotations(brat(tmp_path, "T7\tORG 8 13\tΔήμος\n"))


def test_decoding_finds_the_best_valid_sequence():
    tags = ["O", "B-A", "I-A", "B-B", "I-B"]
    paths = itertools.product(range(5), repeat=4)
    valid = [
        path
        for path in paths
        if all(now not in (2, 4) or was in (now - 1, now) for was, now in itertools.pairwise((0, *path)))
    ]
    for scores in np.random.default_rng(0).normal(size=(20, 4, 5)):
        assert tuple(best_tags(scores, tags)) == max(valid, key=lambda path: scores[range(4), path].sum())


def test_the_saved_costs_keep_an_unsure_entity_whole(tagger, monkeypatch):
    scores = np.full((3, len(tagger.tags)), -9.0)
    for word, tag, score in (0, "B-ORG", 0), (1, "O", -0.3), (1, "I-ORG", -1.2), (2, "B-ORG", -0.3), (2, "I-ORG", -1.2):
        scores[word, tagger.tags.index(tag)] = score
    assert tagger.decode(scores, (0, 0)) == ["B-ORG", "O", "B-ORG"]
    monkeypatch.setattr(tagger.encoder.model.config, "tag_costs", [1, 1])
    assert tagger.decode(scores) == ["B-ORG", "I-ORG", "I-ORG"]


@given(
    st.lists(st.sampled_from(["ο", "φαροφύλακας", "\u200b", "9001/1975", "ξψ" * 40]), max_size=120),
    st.sampled_from([0, 0.1, 0.4]),
)
def test_every_word_is_tagged_once_from_its_first_piece(tagger, words, margin):
    (cut,) = windows(tagger.encoder, [words], margin)
    firsts = [(tagger.encoder.pieces([word])[0] or [tagger.encoder.tokenizer.unk_token_id])[0] for word in words]
    assert [piece for each in cut for piece in each.input_ids[each.positions[each.own]]] == firsts
    assert all(len(each.input_ids) <= 48 for each in cut)


def test_the_tagger_learns_and_is_scored_three_ways(tagger_folder, entity_data):
    scores = evaluate(tagger_folder, entity_data)
    assert scores["micro"]["f1"] > 0.9 and scores["per_class"]["ORG"]["support"] == 12
    assert scores["per_token"]["per_class"]["ORG"]["support"] == 21 and not scores["unseen_sentences"]["per_class"]


def test_an_entity_in_the_last_line_of_a_long_document_is_found(tagger):
    text = "ο μισθός του πληρώματος είναι.\n" * 20_000 + "ο μισθός (ν. 9007/1981), της «λιμενική αρχή» είναι."
    entities = tagger.predict([text, ""])
    assert [each["text"] for each in entities[0][-2:]] == ["ν. 9007/1981", "λιμενική αρχή"] and entities[1] == []
    assert entities[0][-2]["citation"] == {"type": "ΝΟΜΟΣ", "number": 9007, "year": 1981}
    assert all(text[each["start"] : each["end"]] == each["text"] for each in entities[0])


def test_the_command_and_plain_transformers_find_the_same(glc, tagger_folder, tmp_path):
    text = "ο μισθος ν. 9007/1981 της λιμενικη αρχη ειναι ."
    (tmp_path / "a.txt").write_text(text, "utf-8")
    (record,) = glc("entities", tmp_path / "a.txt", "--model", tagger_folder, "--format", "jsonl").records
    plain = transformers.pipeline("token-classification", tagger_folder, aggregation_strategy="first")(text)
    assert record["entities"][-1]["text"] == text[plain[-1]["start"] : plain[-1]["end"]] == "λιμενικη αρχη"
    assert "ΝΟΜΟΣ,9007,1981" in glc("entities", tmp_path / "a.txt", "--model", tagger_folder, "--format", "csv").out

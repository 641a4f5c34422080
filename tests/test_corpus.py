import json

import pytest
import transformers
from datasets import load_dataset

from greek_legal_code.errors import UserError
from greek_legal_code.pretraining.corpus import build
from greek_legal_code.pretraining.corpus.build import build_corpus, read_texts
from greek_legal_code.pretraining.corpus.journal import Journal
from greek_legal_code.pretraining.corpus.minutes import download_minutes

SPEECH = "Κύριε Πρόεδρε, η συζήτηση για την αλιεία των νησιών πρέπει να γίνει σήμερα και όχι την επόμενη εβδομάδα."


def texts(folder):
    return [*read_texts(folder, "train"), *read_texts(folder, "validation")]


def write(folder, files):
    folder.mkdir()
    for name, text in files.items():
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def test_each_kind_of_source_is_read_and_each_loss_is_counted(glc, law, tmp_path):
    eur_lex = {"celex_id": "1", "concepts": ["155"], "text": f"Απόφαση της Επιτροπής. {SPEECH}"}
    files = {
        "a.txt": law.encode("cp1253"),
        "again.md": law.upper(),
        "ep.el": f'<CHAPTER ID=1>\n<SPEAKER ID=1 NAME="Πρόεδρος">\n{SPEECH.replace("μ", "µ")}',
        "minutes.xml": f'<akomaNtoso xmlns="urn:x"><speech><p>Βουλή: {SPEECH}</p></speech></akomaNtoso>',
        "lex.json": json.dumps(eur_lex),
        "english.txt": "The keeper lights the lamp. " * 9,
        "backwards.txt": (SPEECH + " Ο νόμος της χώρας μας.")[::-1] * 9,
        "font.txt": "ΞΨΓΔ ΘΛΠΦ ΖΒΩΣΤ " * 90,
        "broken.pdf": b"junk",
    }
    (tmp_path / "terms.json").write_text(json.dumps({"155": {"label": "ναυπηγικές κατασκευές"}}))
    done = glc(
        "corpus", write(tmp_path / "in", files), "--output-dir", tmp_path / "out", "--eurovoc", tmp_path / "terms.json"
    )
    assert done.status == 2 and "train 3, validation 1, duplicate 1, garbled 2, not Greek 1, unreadable 1" in done.out
    assert {SPEECH, f"Βουλή: {SPEECH}", f"{eur_lex['text']}\nναυπηγικές κατασκευές"} < set(texts(tmp_path / "out"))
    assert str(tmp_path) not in (tmp_path / "out" / "dropped.jsonl").read_text("utf-8")


def test_only_a_datasets_train_split_goes_in(corpus, sample, tmp_path):
    rows = load_dataset(str(corpus), cache_dir=str(tmp_path))
    whole = "\n".join([*rows["train"]["text"], *rows["validation"]["text"]])
    assert {act.law_id for act in sample.acts if act.law_id in whole} == {act.law_id for act in sample.splits["train"]}


def test_raw_volumes_are_refused_because_they_hold_the_test_acts(tmp_path):
    write(tmp_path / "in", {"1.txt": f"ΤΟΜΟΣ\n1\nΑΛΙΕΙΑ\nΘΕΜΑ\nα\nΝησιά\n{SPEECH}"})
    with pytest.raises(UserError, match="glc build"):
        build_corpus([tmp_path / "in"], tmp_path / "out")


def test_evaluation_text_is_kept_out_even_inside_another_document(law, tmp_path):
    write(tmp_path / "in", {"a.txt": f"{law}\n{SPEECH}", "b.txt": SPEECH})
    write(tmp_path / "held", {"test.txt": "\n".join(f"{word.strip(',').upper()}\tO" for word in SPEECH.split())})
    report = build_corpus([tmp_path / "in", "sample"], tmp_path / "out", exclude=[tmp_path / "held"])
    assert report["sources"]["in"] == {"train": 1, "evaluation text": 1} and "αλιεία" not in "".join(
        texts(tmp_path / "out")
    )


def test_an_interrupted_run_resumes_to_the_same_corpus(corpus, tmp_path, monkeypatch):
    def add(journal, number, *rest):
        added.append(number)
        if added == [0, 1, 2]:
            with journal.files["train"].open("a") as file:
                file.write('{"text": "half a li')
            raise KeyboardInterrupt
        whole(journal, number, *rest)

    whole, added = Journal.add, []
    monkeypatch.setattr(Journal, "add", add)
    monkeypatch.setattr(build, "_BATCH_BYTES", 3000)
    with pytest.raises(KeyboardInterrupt):
        build_corpus(["sample"], tmp_path / "out", validation_share=0.1)
    build_corpus(["sample"], tmp_path / "out", validation_share=0.1)
    assert (
        added[:5] == [0, 1, 2, 2, 3]
        and texts(tmp_path / "out") == texts(corpus)
        and not (tmp_path / "out.work").exists()
    )


def test_the_vocabulary_ignores_case_and_accents_and_keeps_punctuation(corpus, bert):
    for folder in corpus, bert:
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        assert tokenizer.tokenize("ΝΟΜΟΣ") == tokenizer.tokenize("νόμος") == ["νομος"]
        assert "".join(tokenizer.tokenize("2019/75")).replace("#", "") == "2019/75"


def test_minutes_are_fetched_once_and_a_failure_is_tried_again(serve, tmp_path):
    def row(kind, date, *files):
        links = "".join(f'<a href="/UserFiles/a/{name}">x</a>' for name in files)
        return f'<tr class="{kind}"><td>{date}</td><td>ΙΗ΄</td><td>Β΄</td><td>Α΄</td><td>{links}</td></tr>'

    pages = {
        "1": row("odd", "24/08/2021", "s.pdf", "s.docx") + row("even", "23/08/2021"),
        "2": row("odd", "03/07/1989", "..%2Fπρ 1.txt"),
    }
    asked = []

    def reply(_, path, __):
        if "pageNo" in path:
            return 200, f'<meta charset="utf-8"><table><tbody>{pages.get(path[-1], "")}</tbody></table>'.encode()
        asked.append(path)
        return (404, b"") if len(asked) == 2 else (200, path.encode())

    url = serve(reply) + "/Praktika"
    assert download_minutes(tmp_path, url, pause=0) == {"downloaded": 1, "without minutes": 1, "failed": 1}
    assert download_minutes(tmp_path, url, pause=0) == {"already there": 1, "without minutes": 1, "downloaded": 1}
    assert (
        sorted(file.name for file in tmp_path.iterdir()) == ["1989-07-03-πρ_1.txt", "2021-08-24-s.docx"]
        and len(asked) == 3
    )

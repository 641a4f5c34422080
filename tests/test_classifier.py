"""The default method, as its users meet it."""

import csv
import io
import json
import unicodedata
from pathlib import Path

import pytest

from greek_legal_code import Classifier, UserError, classify, evaluate, train_classifier
from greek_legal_code.text.greek import capitals

BEES = "Περί των κυψελών και της μελισσοκομίας. Ο μελισσοκόμος δηλώνει τις κυψέλες και το μέλι του."


def test_an_answer_is_the_best_path_cut_where_it_is_unsure(model, law):
    (result,) = model.predict([law], top_k=2)
    assert result["answer"] == {"volume": "ΕΜΠΟΡΙΚΗ ΝΑΥΤΙΛΙΑ", "chapter": "ΛΙΜΕΝΕΣ", "subject": "ΦΑΡΟΙ"}
    sure = result["predictions"][0]["confidence"]
    assert len(result["predictions"]) == 2 and sure["volume"] >= sure["chapter"] >= sure["subject"]
    assert model.predict([law], min_confidence=1)[0]["answer"]["subject"] is None


def test_spelling_and_company_change_nothing(model, law, sample):
    forms = [law.upper(), law.lower(), capitals(law), unicodedata.normalize("NFD", law), law.replace("μ", "µ")]
    assert model.predict([*forms, *(act.text for act in sample.acts)] * 5)[:5] == model.predict([law]) * 5


@pytest.mark.parametrize(
    "text", ["", " \n", "12345", "The lighthouse keeper lights the lamp.", "Χθες φάγαμε παγωτό και μετά πήγαμε βόλτα."]
)
def test_text_that_is_no_act_gets_no_answer(model, text):
    assert model.predict([text])[0]["answer"] == {"volume": None, "chapter": None, "subject": None}


def test_the_same_seed_gives_the_same_files(model_folder, tmp_path):
    train_classifier("sample", tmp_path / "again")
    assert all(file.read_bytes() == (tmp_path / "again" / file.name).read_bytes() for file in model_folder.iterdir())


def test_an_explanation_points_into_the_users_text(model, law):
    text = "🙂 " + unicodedata.normalize("NFD", law)
    explanation = model.predict([text], explain=True)[0]["explanation"]
    assert all(text[word["start"] : word["end"]] == word["text"] for word in explanation["words"])
    assert "ΦΑΡ" in capitals(explanation["words"][0]["text"]) and explanation["similar"][0]["subject"] == "ΦΑΡΟΙ"


def test_a_path_with_a_name_and_no_act_can_be_predicted(tmp_path):
    (tmp_path / "paths.csv").write_text("volume,chapter,subject\nΓεωργία και δάση,Καλλιέργειες,Μελισσοκομία", "utf-8")
    train_classifier("sample", tmp_path / "model", taxonomy=tmp_path / "paths.csv")
    best = Classifier.load(tmp_path / "model").predict([BEES])[0]["predictions"][0]
    assert (best["volume"], best["subject"]) == ("ΓΕΩΡΓΙΑ ΚΑΙ ΔΑΣΗ", "Μελισσοκομία")


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_a_users_own_table_trains(glc, sample, law, tmp_path, depth):
    names = ["Τομέας", "Ενότητα", "Θέμα"][-depth:]
    with (tmp_path / "own.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=";").writerows(
            [["Κείμενο", *names], *([act.text, *act.path[-depth:]] for act in sample.acts)]
        )
    assert not glc(
        "train",
        tmp_path / "own.csv",
        "--output-dir",
        tmp_path / "m",
        "--text-column",
        "κείμενο",
        "--label-columns",
        *names,
    ).status
    answer = Classifier.load(tmp_path / "m").predict([law])[0]["answer"]
    assert [name for name in answer.values() if name] == ["ΕΜΠΟΡΙΚΗ ΝΑΥΤΙΛΙΑ", "ΛΙΜΕΝΕΣ", "ΦΑΡΟΙ"][-depth:]


def test_corrected_csv_output_teaches_a_new_subject(glc, model_folder, tmp_path):
    (tmp_path / "bees.txt").write_text(f"=1+1 {BEES}", "utf-8")
    done = glc("classify", tmp_path / "bees.txt", "--model", model_folder, "--format", "csv")
    (row,) = csv.DictReader(io.StringIO(done.out.removeprefix("\ufeff")))
    assert done.out[0] == "\ufeff" and row["text"].startswith("'=") and row["title"].startswith("'=")
    with (tmp_path / "corrected.csv").open("w", encoding="cp1253", newline="") as file:
        row |= {"volume": "γεωργία και δάση", "chapter": "ΚΑΛΛΙΕΡΓΕΙΕΣ", "subject": "ΜΕΛΙ"}
        csv.writer(file, delimiter=";").writerows([row, row.values()])
    assert not glc("train", "sample", tmp_path / "corrected.csv", "--output-dir", tmp_path / "m").status
    best = Classifier.load(tmp_path / "m").predict(["Περί μεταφοράς των κυψελών από τους μελισσοκόμους"])[0][
        "predictions"
    ][0]
    assert (best["volume"], best["subject"]) == ("ΓΕΩΡΓΙΑ ΚΑΙ ΔΑΣΗ", "ΜΕΛΙ")


def test_one_bad_file_is_named_and_the_rest_are_answered(glc, model, model_folder, law, tmp_path):
    (tmp_path / "α.pdf").write_bytes(b"junk")
    (tmp_path / "β.txt").write_text(law, "utf-8")
    done = glc("classify", tmp_path, "--model", model_folder, "--format", "jsonl")
    assert done.refused("α.pdf") and done.records == classify(tmp_path / "β.txt", model)
    assert done.records[0]["predictions"] == model.predict([law])[0]["predictions"]


def test_evaluate_says_what_it_scored(glc, model_folder, tmp_path):
    done = glc("evaluate", model_folder, "--data", "sample", "--format", "json", "--report", tmp_path / "r.html")
    assert done.records == [evaluate(model_folder, "sample")] and done.records[0]["page_furniture"] == "removed"
    assert done.records[0]["subject"]["few"]["f1"] > 0.9 and "table 12" in (tmp_path / "r.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("options", "word"),
    [(["--cost", "-1"], "--cost"), (["--colour", "red"], "--colour"), (["--method", "magic"], "magic")],
)
def test_a_wrong_option_is_named(glc, tmp_path, options, word):
    assert glc("train", "sample", "--output-dir", tmp_path / "m", *options).refused(word)


def test_one_text_must_come_in_a_list(model):
    with pytest.raises(UserError, match="list"):
        model.predict("νόμος")


def test_the_default_path_imports_nothing_heavy(python, model_folder):
    script = """
import json, sys, greek_legal_code
greek_legal_code.Classifier.load(sys.argv[1]).predict(["α"])
print(json.dumps(list(sys.modules)))
"""
    assert not {"torch", "transformers", "datasets", "sklearn"} & set(python("-c", script, model_folder).records[0])


def test_a_search_and_seeds_keep_one_model_and_their_record(tmp_path):
    scores = train_classifier("sample", tmp_path / "m", search=3, seeds=2)
    record = json.loads((tmp_path / "m" / "tuning.json").read_bytes())
    assert (len(record["trials"]), len(record["seeds"])) == (3, 2) and "test subject F1, deviation" in scores
    best = min(record["trials"], key=lambda trial: trial["criterion"])["options"]
    assert Classifier.load(tmp_path / "m").settings.cost == best["cost"] and not (tmp_path / "m.work").exists()


def test_a_model_of_the_first_format_still_gives_its_answer(law):
    (result,) = Classifier.load(Path(__file__).with_name("saved") / "format-1").predict([law], explain=True)
    assert result["answer"]["subject"] == "ΦΑΡΟΙ"
    assert result["explanation"]["similar"][0]["similarity"] == pytest.approx(0.54, abs=0.01)

import io
import shutil
import subprocess
import tarfile
import zipfile

import openpyxl
import pytest

from greek_legal_code.errors import TooLargeError, UserError
from greek_legal_code.storage import check_saved, saving, write_json
from greek_legal_code.text import documents, files
from greek_legal_code.text.documents import read_document
from greek_legal_code.text.files import SourceFile, walk
from greek_legal_code.text.tables import read_table

TEXT = "Άρθρο 1. Ο φαροφύλακας ανάβει τον φάρο με τη δύση του ηλίου."


def cells(name, data):
    return [(row.text("text"), row.text("label")) for row in read_table(SourceFile.of_bytes(name, data), "text")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1253"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_text_reads_the_same_however_it_was_saved(law, encoding, line_end):
    assert read_document(SourceFile.of_bytes("νόμος.txt", law.replace("\n", line_end).encode(encoding))) == law


@pytest.mark.parametrize(
    "table",
    [
        "text,label\n{},Φάροι\n",
        "Text ; LABEL\r\n\r\n{};Φάροι\r\n;\r\n",
        "Νόμοι του 2025\n\ntext\tlabel\n{}\tΦάροι",
        'sep=;\nlabel;text\nΦάροι;"{}"',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1253", "utf-16"])
def test_a_table_reads_the_same_however_it_was_saved(table, encoding):
    assert cells("a.csv", table.format(TEXT).encode(encoding)) == [(TEXT, "Φάροι")]


def test_a_workbook_is_a_table():
    workbook, saved = openpyxl.Workbook(), io.BytesIO()
    for row in ["Τίτλος"], [], ["TEXT", "Label"], [TEXT, 7.0]:
        workbook.active.append(row)
    workbook.save(saved)
    assert cells("a.xlsx", saved.getvalue()) == [(TEXT, "7")]


def test_quotation_marks_do_not_join_the_rows_of_a_bare_tsv():
    assert cells("a.tsv", b'text\tlabel\n"one\ta\ntwo"\tb\nthree\tc\n') == [
        ('"one', "a"),
        ('two"', "b"),
        ("three", "c"),
    ]


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("a.csv", b"body,label\nx,y", "no column named text"),
        ("a.csv", b"text,label\nx,y,z", "line 2 has more cells"),
        ("a.csv", b'text,label\n"x,y', "quotation mark"),
        ("a.jsonl", b'{"text": "x"}\n{"text": ', "line 2 is not valid JSON"),
        ("a.parquet", b"PAR1", "not a whole Parquet"),
        ("a.xlsx", b"PK", "not a whole Excel"),
    ],
)
def test_a_bad_table_is_refused_by_place(name, data, words):
    with pytest.raises(UserError, match=words):
        cells(name, data)


@pytest.mark.parametrize("name", ["a.pdf", "a.docx", "a.doc", "a.png"])
def test_a_corrupt_document_is_refused_by_name(name):
    with pytest.raises(UserError, match=name):
        read_document(SourceFile.of_bytes(name, b"\x89\x00\x01junk"))


def test_what_expands_past_a_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(documents, "MAX_EXPANDED_BYTES", 1000)
    monkeypatch.setattr(files, "MAX_ARCHIVE_BYTES", 1000)
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as zipped:
        zipped.writestr("a.txt", "x" * 2000)
    with pytest.raises(TooLargeError):
        list(walk(tmp_path / "a.zip", (".txt",)))
    with pytest.raises(TooLargeError):
        read_document(SourceFile.of_bytes("a.docx", (tmp_path / "a.zip").read_bytes()))


def test_an_archive_is_read_without_writing_anything(tmp_path):
    (tmp_path / "in").mkdir()
    with tarfile.open(tmp_path / "in" / "a.tar", "w") as tar:
        member = tarfile.TarInfo("../outside.txt")
        member.size = 2
        tar.addfile(member, io.BytesIO(b"ok"))
    assert [read_document(file) for file in walk(tmp_path / "in", (".txt",))] == ["ok"]
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a.tar", "in"]


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice makes the files")
def test_one_law_gets_one_subject_in_every_format(glc, law, model_folder, tmp_path):
    (tmp_path / "laws").mkdir()
    (tmp_path / "laws" / "law.txt").write_text(law, "utf-8-sig")
    for suffix in "docx", "doc", "pdf":
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", suffix, "law.txt"]
        subprocess.run(command, cwd=tmp_path / "laws", check=True, capture_output=True, timeout=120)
    records = glc("classify", tmp_path / "laws", "--model", model_folder, "--format", "jsonl").records
    assert [record["answer"]["subject"] for record in records] == ["ΦΑΡΟΙ"] * 4


def test_a_folder_that_holds_anything_else_is_never_replaced(tmp_path):
    with saving(tmp_path / "out", "corpus") as folder:
        (folder / "a").write_text("first")
    (tmp_path / "out" / "notes.txt").write_text("mine")
    with pytest.raises(UserError, match=r"notes\.txt"), saving(tmp_path / "out", "corpus"):
        pass
    assert (tmp_path / "out" / "a").read_text() == "first"


def test_a_newer_format_asks_for_an_upgrade(tmp_path):
    write_json(tmp_path / "glc.json", {"kind": "corpus", "format": 99, "files": []})
    with pytest.raises(UserError, match="upgrade"):
        check_saved(tmp_path, "corpus")

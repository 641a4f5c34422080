"""Everything that talks to the Hugging Face Hub, against a stand-in on loopback."""

import hashlib
import io
import json
import re
import shutil
from urllib.parse import unquote, urlsplit

import pyarrow.parquet as pq
import pytest
from datasets import ClassLabel, Dataset, Features, List, Value

from greek_legal_code.dataset.sources import RELEASE_REVISION
from greek_legal_code.taxonomy import LEVELS

GLC = "-m", "greek_legal_code"


def parquet(columns, **features):
    saved = io.BytesIO()
    Dataset.from_dict(columns, Features({name: features.get(name, Value("string")) for name in columns})).to_parquet(
        saved
    )
    return saved.getvalue()


def repository(files, damaged=False):
    """Replies for one dataset repository."""

    def entry(name):
        sha = hashlib.sha256(files[name]).hexdigest()
        return {"type": "file", "path": name, "rfilename": name, "size": len(files[name]), "oid": sha[:40]}

    def reply(_, target, body):
        path = unquote(urlsplit(target).path)
        if found := re.search(r"/resolve/\w+/(.+)", path):
            if found[1] not in files:
                return 404, b"", {"X-Error-Code": "EntryNotFound", "X-Repo-Commit": RELEASE_REVISION}
            headers = {"ETag": hashlib.sha256(files[found[1]]).hexdigest(), "X-Repo-Commit": RELEASE_REVISION}
            return 200, files[found[1]][::-1] if damaged else files[found[1]], headers
        if "/paths-info/" in path:
            return 200, json.dumps([entry(name) for name in files if name in unquote(body.decode())]).encode()
        if found := re.search(r"/tree/\w+/?(.*)", path):
            folders = [
                {"type": "directory", "path": name, "oid": "0"} for name in {n.split("/")[0] for n in files if "/" in n}
            ]
            listed = [entry(name) for name in files if name.startswith(found[1])]
            return 200, json.dumps(listed + folders * (not found[1])).encode()
        about = {"id": "/".join(path.split("/")[3:5]), "sha": RELEASE_REVISION, "siblings": list(map(entry, files))}
        return 200, json.dumps(about).encode()

    return reply


@pytest.fixture(scope="module")
def release(sample):
    files = {}
    for level in LEVELS:
        label = ClassLabel(names=sample.names(level)[::-1])
        for split, acts in sample.splits.items():
            columns = {"text": [f" {act.text} µ" for act in acts], "label": [getattr(act.path, level) for act in acts]}
            files[f"{level}/{split}-00000-of-00001.parquet"] = parquet(columns, label=label)
    return files


def test_the_release_comes_out_unchanged(python, serve, release, tmp_path):
    done = python(
        *GLC, "build", "--output-dir", tmp_path / "out", hub=serve(repository(release)), HF_HOME=tmp_path / "hf"
    )
    assert done.status == 0, done.err
    for name, data in release.items():
        ours, theirs = pq.read_table(tmp_path / "out" / name), pq.read_table(io.BytesIO(data))
        assert ours.to_pydict() == theirs.to_pydict()
        assert Features.from_arrow_schema(ours.schema) == Features.from_arrow_schema(theirs.schema)


def test_a_damaged_download_is_refused(python, serve, release, tmp_path):
    done = python(
        *GLC, "build", "--output-dir", tmp_path / "out", hub=serve(repository(release, True)), HF_HOME=tmp_path / "hf"
    )
    assert done.refused("checksum")


def test_no_network_gets_one_sentence(python, tmp_path):
    assert python(*GLC, "build", "--output-dir", tmp_path / "out", HF_HOME=tmp_path / "hf").refused("check the network")


def test_classify_with_no_model_trains_one_once(python, serve, release, law, tmp_path):
    (tmp_path / "law.txt").write_text(law, "utf-8")
    command = *GLC, "classify", tmp_path / "law.txt", "--format", "jsonl"
    first = python(*command, hub=serve(repository(release)), HF_HOME=tmp_path / "hf", GLC_CACHE=tmp_path / "glc")
    second = python(*command, GLC_CACHE=tmp_path / "glc")
    assert "Fetching the release" in first.err and "Fetching" not in second.err
    assert first.records == second.records and first.records[0]["answer"]["subject"] == "ΦΑΡΟΙ"


def test_hub_labels_are_read_by_name(python, serve, tmp_path):
    columns = {"premise": ["α"], "hypothesis": ["β"], "label": [0], "tokens": [["στην", "Αθήνα"]], "ner_tags": [[1, 0]]}
    kinds = {"tokens": List(Value("string")), "ner_tags": List(ClassLabel(names=["B-GPE", "O"]))}
    configs = [
        {"config_name": name, "data_files": [{"split": "test", "path": f"{name}/test*"}]} for name in ("de", "el")
    ]
    files = {
        "README.md": f"---\n{json.dumps({'configs': configs})}\n---\n".encode(),
        "de/test.parquet": parquet({"premise": ["a"]}),
        "el/test.parquet": parquet(
            columns, label=ClassLabel(names=["contradiction", "neutral", "entailment"]), **kinds
        ),
    }
    script = """
import json
from greek_legal_code.ner.sources import read_annotations
from greek_legal_code.nli.pairs import read_pairs
print(json.dumps([read_pairs("facebook/xnli"), read_annotations("facebook/xnli:el")["test"][0].tags]))
"""
    done = python("-c", script, hub=serve(repository(files)), HF_HOME=tmp_path)
    assert done.records == [[{"test": [["α", "β", "contradiction"]]}, ["O", "B-GPE"]]], done.err


@pytest.mark.parametrize("exists_in_public", [False, True])
def test_publishing_is_private_and_sends_only_what_was_saved(python, serve, model_folder, tmp_path, exists_in_public):
    shutil.copytree(model_folder, tmp_path / "model")
    (tmp_path / "model" / "my-notes.txt").write_text("secret")
    sent = {}

    def reply(_, path, body):
        sent[path] = body
        replies = {
            "/repos/create": lambda: {"url": f"{url}/me/model"},
            "/preupload/": lambda: {
                "files": [
                    {**each, "uploadMode": "regular", "shouldIgnore": False} for each in json.loads(body)["files"]
                ]
            },
            "/commit/": lambda: {"commitUrl": f"{url}/me/model/commit/{'a' * 40}", "commitOid": "a" * 40},
            "": lambda: {"id": "me/model", "private": not exists_in_public, "sha": "b" * 40},
        }
        return 200, json.dumps(next(make() for part, make in replies.items() if part in path)).encode()

    url = serve(reply)
    done = python(*GLC, "publish", tmp_path / "model", "me/model", hub=url)
    created = json.loads(sent["/api/repos/create"])
    assert created.get("private") or created["visibility"] == "private"
    commits = [json.loads(line) for path, body in sent.items() if "/commit/" in path for line in body.splitlines()]
    uploaded = {each["value"]["path"] for each in commits if each["key"] == "file"}
    assert uploaded == (set() if exists_in_public else {file.name for file in model_folder.iterdir()}), done.err
    assert done.refused("is public") if exists_in_public else done.status == 0

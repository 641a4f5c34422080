import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings

from greek_legal_code import Classifier, train_classifier
from greek_legal_code.cli.main import main
from greek_legal_code.dataset.sources import load_data

ROOT = Path(__file__).parents[1]
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")
os.environ |= {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_TELEMETRY": "1", "OMP_NUM_THREADS": "1", "NO_PROXY": "127.0.0.1"}
os.environ["CUDA_VISIBLE_DEVICES"] = ""


@pytest.fixture(scope="session", autouse=True)
def own_caches(tmp_path_factory):
    folder = tmp_path_factory.mktemp("caches")
    os.environ |= {"GLC_CACHE": str(folder / "glc"), "HF_HOME": str(folder / "hf")}


class Done(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.split("\n") if line]

    def refused(self, *words):
        return (
            self.status == 2
            and "Traceback" not in self.err
            and all(word in self.err.splitlines()[-1] for word in words)
        )


@pytest.fixture
def glc(capsys):
    """The command line, in this process."""

    def run(*arguments):
        capsys.readouterr()
        try:
            status = main(list(map(str, arguments))) or 0
        except SystemExit as stop:
            status = stop.code
        return Done(status, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def python():
    """A new interpreter. With `hub`, it takes that address for the Hugging Face Hub."""

    def run(*arguments, cwd=None, hub=None, **variables):
        online = (
            {"HF_ENDPOINT": hub, "HF_HUB_OFFLINE": "0", "HF_HUB_DISABLE_XET": "1", "HF_TOKEN": "hf_test"} if hub else {}
        )
        env = os.environ | online | {name: str(value) for name, value in variables.items()}
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", cwd=cwd, env=env, timeout=300)
        return Done(done.returncode, done.stdout, done.stderr)

    return run


@pytest.fixture
def serve():
    """Starts a loopback server whose `reply(method, path, body)` gives a status, bytes and perhaps headers."""
    servers = []

    def start(reply):
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                status, body, *headers = reply(
                    self.command, self.path, self.rfile.read(int(self.headers["Content-Length"] or 0))
                )
                self.send_response(status)
                for name, value in {"Content-Length": len(body), **dict(*headers)}.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(b"" if self.command == "HEAD" else body)

            do_HEAD = do_POST = do_PUT = do_GET

            def log_message(self, *_):
                pass

        servers.append(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=servers[-1].serve_forever, args=[0.02], daemon=True).start()
        return f"http://127.0.0.1:{servers[-1].server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture(scope="session")
def real_data():
    folder = Path(os.environ.get("GLC_REAL_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("the real data is not here")
    return folder


@pytest.fixture(scope="session")
def sample():
    return load_data("sample")


@pytest.fixture(scope="session")
def model_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models") / "linear"
    train_classifier("sample", folder)
    return folder


@pytest.fixture(scope="session")
def model(model_folder):
    return Classifier.load(model_folder)


@pytest.fixture(scope="session")
def law():
    return (ROOT / "docs" / "example.txt").read_text("utf-8")


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    from greek_legal_code.pretraining.corpus.build import build_corpus

    folder = tmp_path_factory.mktemp("corpora") / "corpus"
    build_corpus(["sample"], folder, vocab_size=1000, validation_share=0.1)
    return folder


@pytest.fixture(scope="session")
def bert(corpus, tmp_path_factory):
    from greek_legal_code.pretraining.train import pretrain

    folder = tmp_path_factory.mktemp("models") / "bert"
    pretrain(corpus, folder, size="tiny", max_steps=20, max_length=96, warm_start=False)
    return folder


@pytest.fixture(scope="session")
def entity_data(tmp_path_factory):
    """CoNLL files in which ν. N/YEAR is a reference, and the words after "της" an organisation."""
    folder = tmp_path_factory.mktemp("entities")
    bodies = "δημοσια βιβλιοθηκη", "λιμενικη αρχη", "υπηρεσια φαρων", "δασαρχειο"
    for split, count in ("train", 120), ("dev", 12), ("test", 12):
        lines = []
        for n in range(count):
            first, *rest = bodies[n % 4].split()
            lines += [*(f"{word}\tO" for word in ["ο", "μισθος", "του", "πληρωματος"][: n % 5]), "ν.\tB-LEG-REFS"]
            lines += [f"{9001 + n % 60}/{1975 + n % 23}\tI-LEG-REFS", "της\tO", f"{first}\tB-ORG"]
            lines += [*(f"{word}\tI-ORG" for word in rest), "ειναι\tO", ".\tO", ""]
        (folder / f"{split}.conll").write_text("\n".join(lines), "utf-8")
    return folder


@pytest.fixture(scope="session")
def tagger_folder(bert, entity_data, tmp_path_factory):
    from greek_legal_code.ner.train import finetune_ner

    folder = tmp_path_factory.mktemp("models") / "ner"
    finetune_ner(
        entity_data,
        folder,
        model_name_or_path=str(bert),
        learning_rate=2e-3,
        per_device_train_batch_size=4,
        max_length=48,
        num_train_epochs=5,
    )
    return folder


@pytest.fixture(scope="session")
def pair_data(tmp_path_factory, sample):
    """Pairs whose hypothesis gives the label away."""
    folder = tmp_path_factory.mktemp("pairs")
    cues = {"entailment": "ο φαρος", "neutral": "το σχολειο", "contradictory": "δεν αποπλεει"}
    for split, acts in sample.splits.items():
        rows = [f"{act.text.splitlines()[-1]}\t{cue}\t{label}" for act in acts for label, cue in cues.items()]
        (folder / f"{split}.tsv").write_text("\n".join(["premise\thypo\tlabel", *rows]), "utf-8")
    return folder

"""The default classifier beside its peers, each as whole processes from raw text to predictions at every level."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from timing import GLC, print_table, timed

from greek_legal_code import Classifier
from greek_legal_code.taxonomy import LEVELS

PEERS = {
    "pecos": "TF-IDF + PECOS XR-Linear",
    "libmultilabel": "TF-IDF + LibMultiLabel tree",
    "fasttext": "fastText",
    "sklearn": "TF-IDF + scikit-learn LinearSVC",
}
PEER = Path(__file__).with_name("peer.py")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with train.jsonl, dev.jsonl and test.jsonl")
    parser.add_argument("--peers", nargs="*", default=list(PEERS), choices=PEERS)
    parser.add_argument("--peer-python", default=sys.executable, help="PECOS needs an environment with numpy<2")
    parser.add_argument("--volumes", help="also time glc build on these, beside the peers' TF-IDF step")
    arguments = parser.parse_args()
    test = list(map(json.loads, (arguments.data / "test.jsonl").read_bytes().splitlines()))
    levels = [level for level in LEVELS if level in test[0]]

    def accuracies(predicted):
        return [
            100 * sum(row[n] == name for row, name in zip(test, predicted[n], strict=True)) / len(test) for n in levels
        ]

    with tempfile.TemporaryDirectory() as scratch:
        model, one = Path(scratch, "model"), Path(scratch, "one.txt")
        timed(*GLC, "train", "sample", "--output-dir", model)  # numba compiles once after an install.
        train = timed(*GLC, "train", arguments.data, "--output-dir", model)
        classify = timed(*GLC, "classify", arguments.data / "test.jsonl", "--model", model, "--format", "jsonl")
        best = [json.loads(line)["predictions"][0] for line in classify.output.split("\n") if line]
        seconds, peak = train.seconds + classify.seconds, max(train.gigabytes, classify.gigabytes)
        rows = [["`linear`", *accuracies({n: [each[n] for each in best] for n in levels}), seconds, 1.0, peak]]
        loaded, start = Classifier.load(model), time.perf_counter()
        loaded.predict([row["text"] for row in test])
        bulk = time.perf_counter() - start
        one.write_text(test[0]["text"], "utf-8")
        cold = min(timed(*GLC, "classify", one, "--model", model).seconds for _ in range(3))
        importing = min(timed(sys.executable, "-c", "import sklearn.svm").seconds for _ in range(3))
        notes = [
            f"train {train.seconds:.1f} s, classify {classify.seconds:.1f} s, predict alone {bulk:.2f} s",
            f"model {sum(file.stat().st_size for file in model.iterdir()) / 1e6:.0f} MB",
            f"one document from a cold start {cold:.2f} s",
            f"import sklearn.svm {importing:.2f} s",
        ]
        for peer in arguments.peers:
            python = sys.executable if peer == "sklearn" else arguments.peer_python
            if subprocess.run([python, "-c", f"import {peer}"], capture_output=True).returncode:
                notes.append(f"{peer} is not installed")
                continue
            run = timed(python, PEER, peer, arguments.data)
            result = json.loads(run.output.splitlines()[-1])
            rows.append([PEERS[peer], *accuracies(result), run.seconds, run.seconds / seconds, run.gigabytes])
            notes.append(f"{peer}: predict alone {result['classify seconds']:.2f} s")
        if arguments.volumes:
            build = timed(*GLC, "build", arguments.volumes, "--output-dir", Path(scratch, "dataset"))
            tfidf = timed(sys.executable, PEER, "tfidf", arguments.data)
            notes.append(f"build {build.seconds:.1f} s in {build.gigabytes:.1f} GB; TF-IDF {tfidf.seconds:.1f} s")
            notes.append(f"TF-IDF of the test split alone {json.loads(tfidf.output)['classify seconds']:.2f} s")
    print_table(["Method", *map(str.capitalize, levels), "Seconds", "Times ours", "Peak GB"], rows)
    print("", *notes, sep="\n")


if __name__ == "__main__":
    main()

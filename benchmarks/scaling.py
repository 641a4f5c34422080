"""Time and memory of train and classify at ten times the documents and twice the labels."""

import argparse
import json
import random
import tempfile
from pathlib import Path

from timing import GLC, print_table, timed


def enlarge(source, target):
    """Each copy of an act loses a tenth of its words. Half of the copies are enciphered, under labels of their own."""
    letters = "αβγδεζηθικλμνξοπρστυφχψω"
    cipher = str.maketrans(letters + letters.upper(), (letters[1:] + "α") + (letters[1:] + "α").upper())
    chance = random.Random(0).random
    with target.open("w", encoding="utf-8") as file:
        for row in map(json.loads, source.read_bytes().splitlines()):
            for copy in range(10):
                new = row | {"text": " ".join(word for word in row["text"].split(" ") if chance() > 0.1)}
                new = {name: value.translate(cipher) for name, value in new.items()} if copy % 2 else new
                print(json.dumps(new, ensure_ascii=False), file=file)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with train.jsonl, dev.jsonl and test.jsonl")
    data, rows = parser.parse_args().data, []
    with tempfile.TemporaryDirectory() as scratch:
        large, model = Path(scratch, "large"), Path(scratch, "model")
        large.mkdir()
        for split in "train", "dev", "test":
            enlarge(data / f"{split}.jsonl", large / f"{split}.jsonl")
        for name, folder in ("as given", data), ("ten times", large):
            train = timed(*GLC, "train", folder, "--output-dir", model)
            classify = timed(*GLC, "classify", folder / "test.jsonl", "--model", model, "--format", "jsonl")
            rows.append([name, train.seconds, classify.seconds, max(train.gigabytes, classify.gigabytes)])
    print_table(["Documents", "Train s", "Classify s", "Peak GB"], rows)


if __name__ == "__main__":
    main()

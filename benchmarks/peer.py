"""One peer as its users run it, with a model for each level. It imports nothing of ours, so any Python can run it.

python peer.py NAME DATA    prints {level: predictions for DATA/test.jsonl, "classify seconds": ...}
"""

import json
import os
import re
import sys
import tempfile
import time
import unicodedata

import numpy as np


def indicator(labels):
    from scipy.sparse import identity

    return identity(labels.max() + 1, np.float32, "csr")[labels]


def linear_svc(rows, labels):
    from sklearn.svm import LinearSVC

    return LinearSVC().fit(rows, labels).predict


def xr_linear(rows, labels):
    from pecos.xmc import Indexer, LabelEmbeddingFactory
    from pecos.xmc.xlinear.model import XLinearModel

    targets = indicator(labels)
    model = XLinearModel.train(rows, targets, Indexer.gen(LabelEmbeddingFactory.pifa(targets, rows)))
    return lambda new: np.ravel(model.predict(new).argmax(axis=1))


def label_tree(rows, labels):
    from libmultilabel.linear import train_tree

    model = train_tree(indicator(labels), rows.astype(float), options="-s 1 -m 2", verbose=False)
    return lambda new: np.hstack(
        [model.predict_values(new[at : at + 256]).argmax(1) for at in range(0, new.shape[0], 256)]
    )


def fast_text(lines, labels):
    import fasttext

    with tempfile.TemporaryDirectory() as scratch:
        with open(f"{scratch}/train", "w", encoding="utf-8") as file:
            for label, line in zip(labels, lines, strict=True):
                print(f"__label__{label}", line, file=file)
        model = fasttext.train_supervised(f"{scratch}/train", lr=1.0, epoch=50, thread=os.cpu_count(), verbose=0)
    return lambda new: [int(top[0].removeprefix("__label__")) for top in model.predict(new)[0]]


def first_words(texts):
    bare = (re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text[:10_000].lower())) for text in texts)
    return [" ".join(re.findall(r"\w+", text)[:400]) for text in bare]


PEERS = {"tfidf": None, "sklearn": linear_svc, "pecos": xr_linear, "libmultilabel": label_tree, "fasttext": fast_text}


def main(name, folder):
    rows = {}
    for split in "train", "test":
        with open(f"{folder}/{split}.jsonl", encoding="utf-8") as file:
            rows[split] = list(map(json.loads, file))
    texts = {split: [row["text"] for row in rows[split]] for split in rows}
    if name == "fasttext":
        features, prepare = first_words(texts["train"]), first_words
    else:
        from sklearn.feature_extraction.text import TfidfVectorizer

        tfidf = TfidfVectorizer(
            ngram_range=(1, 2), min_df=2, sublinear_tf=True, strip_accents="unicode", dtype=np.float32
        )
        features, prepare = (
            tfidf.fit_transform(texts["train"]).sorted_indices(),
            lambda new: tfidf.transform(new).sorted_indices(),
        )
    start = time.perf_counter()
    test = prepare(texts["test"])
    result = {"classify seconds": time.perf_counter() - start}
    for level in ("volume", "chapter", "subject") if PEERS[name] else ():
        if level in rows["train"][0]:
            names, labels = np.unique([row[level] for row in rows["train"]], return_inverse=True)
            predict = PEERS[name](features, labels)
            start = time.perf_counter()
            result[level] = names[predict(test)].tolist()
            result["classify seconds"] += time.perf_counter() - start
    print("\n" + json.dumps(result))


if __name__ == "__main__":
    main(*sys.argv[1:])

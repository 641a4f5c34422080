"""`EntityTagger` beside the token-classification pipeline of transformers, with one model on the same raw text."""

import argparse
import time

import transformers
from timing import print_table

from greek_legal_code import EntityTagger
from greek_legal_code.ner.scores import score_tags
from greek_legal_code.ner.sources import read_annotations
from greek_legal_code.scoring.classes import score_items
from greek_legal_code.scoring.entities import entity_spans
from greek_legal_code.text.inputs import read_inputs


def gold_spans(documents):
    for number, document in enumerate(documents):
        starts = [0]
        for word in document.words:
            starts.append(starts[-1] + len(word) + 1)
        yield from (
            (kind, (number, starts[first], starts[end] - 1)) for kind, first, end in entity_spans(document.tags)
        )


def spans(texts, found):
    """Without the white space that the pipeline takes in."""
    for number, (text, entities) in enumerate(zip(texts, found, strict=True)):
        for each in entities:
            start = each["end"] - len(text[each["start"] : each["end"]].lstrip())
            yield each.get("type") or each["entity_group"], (number, start, each["end"])


def ablations(tagger, documents):
    whole = tagger.word_scores([each.words for each in documents])
    alone = tagger.word_scores([sentence.words for each in documents for sentence in each.sentences])
    names = tagger.tags
    variants = {
        "as shipped": list(map(tagger.decode, whole)),
        "each word's likeliest tag": [[names[tag] for tag in each.argmax(axis=1)] for each in whole],
        "each sentence alone": list(map(tagger.decode, alone)),
    }
    print_table(
        ["On validation", "F1"],
        [[name, 100 * score_tags(documents, tags)["micro"]["f1"]] for name, tags in variants.items()],
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("issues", nargs="+", help="documents to time")
    parser.add_argument("--data", help="annotations, to compare F1 on the test split's words joined by spaces")
    arguments = parser.parse_args()
    tagger = EntityTagger.load(arguments.model)
    plain = transformers.pipeline("token-classification", arguments.model, aggregation_strategy="first", stride=32)
    ways = {
        "`EntityTagger`": tagger.predict,
        "pipeline": plain,
        "pipeline, batches of 8": lambda texts: plain(texts, batch_size=8),
    }
    texts, rows = [each.text for each in read_inputs(arguments.issues, "text", print)], []
    splits = read_annotations(arguments.data) if arguments.data else {}
    for name, tag in ways.items():
        tag([texts[0][:2000]])
        start = time.perf_counter()
        tag(texts)
        rows.append([name, round(sum(len(text.split()) for text in texts) / (time.perf_counter() - start)), ""])
        if splits and "batches" not in name:
            joined = [" ".join(each.words) for each in splits["test"]]
            rows[-1][2] = 100 * score_items(gold_spans(splits["test"]), spans(joined, tag(joined)))["micro"]["f1"]
    print_table(["Tagger", "Words/s", "Test F1 on raw text"], rows)
    if splits:
        ablations(tagger, splits["validation"])


if __name__ == "__main__":
    main()

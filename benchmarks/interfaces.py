"""Each way to call a model, on a small and a large document, and the service under eight clients."""

import argparse
import http.client
import json
import re
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import psutil
import requests
from timing import GLC, print_table, timed

import greek_legal_code as glc
from greek_legal_code.text.inputs import read_inputs

CLIENTS, REQUESTS = 8, 5000


def seconds(call):
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def load(port, server, model, texts):
    texts = [texts[n % len(texts)] for n in range(REQUESTS)]
    start = time.perf_counter()
    expected = [model.predict([text])[0]["predictions"] for text in texts]
    alone, bodies = (
        time.perf_counter() - start,
        [json.dumps({"texts": [text]}, ensure_ascii=False).encode() for text in texts],
    )

    def client(first):
        connection, replies = http.client.HTTPConnection("127.0.0.1", port), []
        for n in range(first, REQUESTS, CLIENTS):
            connection.request("POST", "/classify", bodies[n], {"Content-Type": "application/json"})
            replies.append((n, connection.getresponse().read()))
        return replies

    for turn in 1, 2:
        start = time.perf_counter()
        with ThreadPoolExecutor(CLIENTS) as pool:
            replies = [reply for own in pool.map(client, range(CLIENTS)) for reply in own]
        served = time.perf_counter() - start
        acts = [(n, json.loads(reply)["acts"]) for n, reply in replies]
        right = sum(found[0]["predictions"] == expected[n] for n, found in acts)
        print(
            f"Round {turn}: {right} of {REQUESTS} as in Python, {sum(len(found) > 1 for _, found in acts)} split;",
            end=" ",
        )
        print(
            f"{REQUESTS / served:.0f} a second against {REQUESTS / alone:.0f}; {server.memory_info().rss / 1e6:.0f} MB"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs=2, type=Path, help="a small document and a large one")
    parser.add_argument("--model", required=True)
    parser.add_argument("--ner-model", required=True)
    parser.add_argument("--nli-model", required=True)
    parser.add_argument("--language-model", required=True)
    parser.add_argument("--acts", required=True, help="a table of acts for the clients to send")
    arguments = parser.parse_args()
    model, tagger = glc.Classifier.load(arguments.model), glc.EntityTagger.load(arguments.ner_model)
    features = {
        "classify": (arguments.model, {}, lambda file: glc.classify(file, model)),
        "classify --explain": (
            arguments.model,
            {"explain": True},
            lambda file: glc.classify(file, model, explain=True),
        ),
        "entities": (
            arguments.ner_model,
            {},
            lambda file: tagger.predict(each.text for each in read_inputs([file], "text", print)),
        ),
    }
    command = [*GLC, "serve", "--model", arguments.model, "--ner-model", arguments.ner_model, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            port = next(int(found[1]) for line in server.stderr if (found := re.search(r"127\.0\.0\.1:(\d+)", line)))

            def post(route, options, file):
                requests.post(
                    f"http://127.0.0.1:{port}/{route}/files", options, files={"files": (file.name, file.read_bytes())}
                ).raise_for_status()

            rows = []
            for name, (folder, options, call) in features.items():
                call(arguments.files[0])
                for file in arguments.files:
                    times = seconds(partial(call, file)), seconds(partial(post, name.split()[0], options, file))
                    line = timed(*GLC, *name.split(), file, "--model", folder).seconds
                    rows.append(
                        [
                            f"`{name}`",
                            f"{file.stat().st_size / 1000:.0f} kB {file.suffix}",
                            line,
                            *(f"{each:.3f}" for each in times),
                        ]
                    )
            load(
                port,
                psutil.Process(server.pid),
                model,
                [each.text for each in read_inputs([arguments.acts], "text", print)],
            )
        finally:
            server.terminate()
    judge, pair = (
        glc.EntailmentModel.load(arguments.nli_model),
        ("Ο νόμος ισχύει από σήμερα.", "Ο νόμος έχει καταργηθεί."),
    )
    line = timed(*GLC, "entail", *pair, "--model", arguments.nli_model).seconds
    rows += [
        ["`entail`", f"{n} pairs", line if n == 1 else "", f"{seconds(partial(judge.predict, [pair] * n)):.3f}", ""]
        for n in (1, 1000)
    ]
    rows.append(
        [
            "`fill-mask`",
            "1 sentence",
            timed(*GLC, "fill-mask", "Ο [MASK] ισχύει.", "--model", arguments.language_model).seconds,
            "",
            "",
        ]
    )
    rows.append(["`--help`", "", f"{timed(*GLC, '--help').seconds:.2f}", "", ""])
    print_table(["Feature", "Input", "Command s", "Python s", "HTTP s"], rows)


if __name__ == "__main__":
    main()

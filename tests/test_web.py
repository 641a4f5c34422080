import asyncio
import http.client
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from greek_legal_code import classify
from greek_legal_code.classifiers.filing import file_documents
from greek_legal_code.text.inputs import Document
from greek_legal_code.web.together import Together

SCRIPT = "<img src=x onerror=document.title='run'><script>document.title='run'</script>"


@pytest.fixture(scope="module")
def url(model_folder, tagger_folder):
    command = [
        sys.executable,
        "-m",
        "greek_legal_code",
        "serve",
        "--model",
        model_folder,
        "--ner-model",
        tagger_folder,
        "--port",
        "0",
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield next(found[0] for line in server.stderr if (found := re.search(r"http://127\.0\.0\.1:\d+", line)))
        finally:
            server.terminate()


def test_the_api_answers_as_python_does(url, model, law, tmp_path):
    from greek_legal_code.web.schemas import Acts

    (tmp_path / "νόμος.txt").write_text(law, "cp1253")
    (expected,) = classify(tmp_path / "νόμος.txt", model, explain=True)
    typed = requests.post(f"{url}/classify", json={"texts": [law], "explain": True}).json()
    files = [("files", ("νόμος.txt", law.encode("cp1253"))), ("files", ("bad.pdf", b"junk"))]
    uploaded = requests.post(f"{url}/classify/files", {"explain": "true"}, files=files).json()
    assert typed["acts"] == [expected | {"source": "0"}] and uploaded["acts"] == [expected | {"source": "νόμος.txt"}]
    assert uploaded["errors"][0]["source"] == "bad.pdf" and Acts(**uploaded).model_dump() == uploaded


def test_the_service_describes_itself(url):
    assert (
        requests.get(f"{url}/health").json()["entities"] and len(requests.get(f"{url}/taxonomy").json()["paths"]) == 8
    )
    assert {"/classify", "/entities/files"} < set(requests.get(f"{url}/openapi.json").json()["paths"])


def test_clients_at_once_each_get_their_own_answer(url, model, sample):
    texts = [act.text for act in sample.acts]
    with ThreadPoolExecutor(8) as pool:
        replies = pool.map(lambda text: requests.post(f"{url}/classify", json={"texts": [text]}).json(), texts)
    assert [reply["acts"][0]["predictions"] for reply in replies] == [
        each["predictions"] for each in model.predict(texts)
    ]


def test_texts_filed_together_keep_their_own_acts_and_options(model, law):
    heading = "\nΝΟΜΟΣ ΥΠ' ΑΡΙΘΜ. {}\nΤίτλος\nΟ ΠΡΟΕΔΡΟΣ ΤΗΣ ΕΛΛΗΝΙΚΗΣ ΔΗΜΟΚΡΑΤΙΑΣ\nΕκδίδομε τον νόμο:\n"
    two = "".join(heading.format(number) + "Κείμενο για τα δάση. " * 30 for number in (1, 2))
    asked = [
        (Document("0", text), (top_k, 0.7, False)) for text, top_k in [(two, 3), ("", 3), (law, 1), (law, 3), (two, 1)]
    ]

    async def at_once():
        together = Together(model)
        return await asyncio.gather(*(together.file(*each) for each in asked))

    answers = asyncio.run(at_once())
    assert [len(acts) for acts in answers] == [2, 1, 1, 1, 2]
    assert answers == [[act for act, _ in file_documents(model, [text], *options)] for text, options in asked]


def test_health_is_answered_during_a_long_request(url):
    with ThreadPoolExecutor(1) as pool:
        long, answered = pool.submit(requests.post, f"{url}/entities", json={"texts": ["ο μισθός είναι. " * 50_000]}), 0
        while not long.done():
            answered += requests.get(f"{url}/health").ok
    assert long.result().ok and answered > 5


@pytest.mark.parametrize(
    ("route", "body", "status"),
    [
        ("classify", "{", 422),
        ("classify", "[" * 100_000, 400),
        ("classify", '{"texts": [1]}', 422),
        ("classify", '{"texts": ["\\ud800"]}', 422),
        ("classify", '{"texts": ["a"], "top_k": 0}', 422),
        ("classify", '{"texts": ["a"], "min_confidence": NaN}', 422),
        ("classify", '{"texts": [' + '"a",' * 1000 + '"a"]}', 413),
        ("entities", '{"texts": ["' + "a" * 1_000_001 + '"]}', 413),
        ("classify/files", "{}", 422),
    ],
    ids=range(9),
)
def test_a_bad_request_gets_one_sentence(url, route, body, status):
    reply = requests.post(f"{url}/{route}", body, headers={"Content-Type": "application/json"})
    assert reply.status_code == status and isinstance(reply.json()["detail"], str) and len(reply.content) < 300


def test_an_oversized_body_is_refused_before_it_is_sent(url):
    connection = http.client.HTTPConnection(url.removeprefix("http://"), timeout=30)
    connection.request("POST", "/classify", headers={"Content-Length": "60000000"})
    assert connection.getresponse().status == 413
    assert requests.post(f"{url}/classify", iter([b" " * 1_000_000] * 51)).status_code == 413


def test_other_sites_cannot_use_the_service(url):
    assert requests.get(f"{url}/health", headers={"Host": "other.invalid"}).status_code == 400
    assert (
        requests.post(f"{url}/classify", json={"texts": ["α"]}, headers={"Sec-Fetch-Site": "cross-site"}).status_code
        == 403
    )


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_the_page_works_by_keyboard_on_a_phone_and_keeps_text_as_text(url, law):
    from playwright.sync_api import expect, sync_playwright

    typed = law.replace("Άρθρο 1", f"Άρθρο 1 🙂{SCRIPT}")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, asked = browser.new_page(viewport={"width": 360, "height": 700}, locale="el-GR"), []
        expect.set_options(timeout=30_000)
        page.on("request", lambda request: asked.append(request.url))
        page.goto(url)
        for _ in range(2):
            page.keyboard.press("Tab")
        page.keyboard.insert_text(typed)
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        expect(page.get_by_role("status")).to_have_text("Βρέθηκε 1 πράξη.")
        expect(page.locator(".answer")).to_contain_text("ΦΑΡΟΙ")
        page.get_by_label("Όλο το κείμενο").check()
        assert page.locator(".text").text_content() == typed and "φάρων" in page.locator("mark").all_text_contents()
        expect(page.locator("dl")).to_contain_text("9035/1985")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360 and page.title() != "run"
        page.get_by_role("button", name="English").click()
        page.locator("#file").set_input_files({"name": "scan.pdf", "mimeType": "application/pdf", "buffer": b"junk"})
        expect(page.get_by_role("status")).to_contain_text("Error: scan.pdf")
        page.locator("#file").set_input_files(
            {"name": "law.txt", "mimeType": "text/plain", "buffer": law.encode("utf-16")}
        )
        expect(page.locator(".answer")).to_contain_text("ΦΑΡΟΙ")
        assert all(each.startswith(url) for each in asked)

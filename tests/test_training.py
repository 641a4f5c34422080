"""The Trainer core: its fast paths, resuming, and several processes."""

import copy
import os
import signal
import socket
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers
from safetensors.torch import load_file

from greek_legal_code import train_classifier
from greek_legal_code.errors import StoppedError
from greek_legal_code.pretraining.train import pretrain
from greek_legal_code.settings import read_options
from greek_legal_code.training import batches, hardware
from greek_legal_code.training.batches import LengthSampler, Padder
from greek_legal_code.training.callbacks import Progress
from greek_legal_code.training.encoders import Encoder, load_tokenizer
from greek_legal_code.training.settings import FineTuning

ROOT = Path(__file__).parents[1]
EXAMPLES = [{"input_ids": np.arange(5, 5 + length), "labels": length % 2} for length in (9, 3, 30, 4)]


@pytest.fixture
def encoder(bert):
    return Encoder.pretrained(
        transformers.AutoModelForSequenceClassification, FineTuning(str(bert), dropout=0), ["a", "b"], 0
    )


def test_sorted_batches_give_what_each_example_gives_alone(encoder):
    alone = [
        encoder.model.eval()(torch.tensor(each["input_ids"])[None]).logits[0].detach().numpy() for each in EXAMPLES
    ]
    assert np.array(encoder.predict(EXAMPLES)) == pytest.approx(np.array(alone), abs=1e-5)


def test_training_only_the_tokens_that_occur_equals_training_all(encoder):
    def step(model, loss):
        optimizer = torch.optim.SGD(model.parameters(), 0.1)
        loss(**encoder.collate(EXAMPLES))["loss"].backward()
        optimizer.step()

    plain = copy.deepcopy(encoder.model)
    step(plain, plain)
    with encoder.only_tokens_of(EXAMPLES):
        step(encoder, encoder)
    torch.testing.assert_close(encoder.model.state_dict(), plain.state_dict())


@pytest.mark.parametrize("kind", ["bert", "xlm-roberta"])
def test_the_head_is_found_wherever_the_architecture_lists_it(encoder, kind):
    sizes = {"vocab_size": 9, "hidden_size": 12, "num_hidden_layers": 1, "intermediate_size": 8, "num_labels": 5}
    model = transformers.AutoModelForSequenceClassification.from_config(
        transformers.AutoConfig.for_model(kind, **sizes)
    )
    assert Encoder(model, encoder.tokenizer).last_layer().out_features == 5


def test_batches_hold_like_lengths_and_each_example_once():
    lengths = np.random.default_rng(0).integers(1, 500, 403)
    order = list(LengthSampler(lengths, 8, 1))
    assert sorted(order) == list(range(403)) and np.ptp(lengths[order[:400]].reshape(-1, 8), axis=1).mean() < 20


def test_xla_gets_a_few_shapes(monkeypatch):
    monkeypatch.setattr(batches, "is_torch_xla_available", lambda: True)
    assert {Padder(0, 512)([{"input_ids": [1] * n}])["input_ids"].shape[1] for n in range(1, 513)} == {
        64,
        128,
        256,
        512,
    }


@pytest.mark.parametrize(("capability", "precision"), [((7, 5), "fp16"), ((8, 0), "bf16"), (None, "fp32")])
def test_precision_follows_the_hardware(monkeypatch, capability, precision):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: bool(capability))
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda: capability)
    assert hardware.choose_precision()[0] == precision


def test_a_vocabulary_without_accents_gets_text_without_them(tmp_path):
    (tmp_path / "vocab.txt").write_text("[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\nνομου\n", "utf-8")
    (tmp_path / "tokenizer_config.json").write_text('{"tokenizer_class": "BertTokenizer", "do_lower_case": false}')
    load_tokenizer(str(tmp_path)).save_pretrained(tmp_path / "saved")
    assert transformers.AutoTokenizer.from_pretrained(tmp_path / "saved").tokenize("Νόμου") == ["νομου"]


@pytest.mark.parametrize("stop_at", [4, 5])
@pytest.mark.parametrize("task", ["pretrain", "classify"])
def test_a_stopped_run_ends_with_the_weights_of_an_unbroken_one(task, stop_at, corpus, bert, tmp_path, monkeypatch):
    def run(name):
        shared = {"per_device_train_batch_size": 4, "gradient_accumulation_steps": 2, "dropout": 0.1, "max_steps": 13}
        if task == "pretrain":
            pretrain(corpus, tmp_path / name, size="tiny", max_length=32, eval_steps=3, **shared)
        else:
            train_classifier("sample", tmp_path / name, model_name_or_path=bert, learning_rate=1e-3, **shared)
        return load_file(tmp_path / name / "model.safetensors")

    def terminate(_, args, state, *__, **___):
        steps.append(state.global_step)
        if steps == list(range(stop_at)):
            os.kill(os.getpid(), signal.SIGTERM)

    unbroken, steps = run("unbroken"), []
    monkeypatch.setattr(Progress, "on_step_begin", terminate)
    with pytest.raises(StoppedError):
        run("broken")
    torch.testing.assert_close(run("broken"), unbroken, rtol=0, atol=0)
    assert steps == list(range(13))


@pytest.mark.parametrize(
    ("launcher", "data", "printed"),
    [
        ("train_classifier.py", None, "test documents: 14"),
        ("pretrain_mlm.py", "corpus", "steps: 3"),
        ("finetune_ner.py", "entity_data", "test micro F1"),
        ("finetune_nli.py", "pair_data", "test micro F1"),
    ],
)
def test_a_launcher_runs_as_two_processes(python, request, bert, tmp_path, launcher, data, printed):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launch = "-m", "accelerate.commands.launch", "--multi_gpu", "--num_processes", 2, "--main_process_port", port
    options = (
        "--model-name-or-path",
        bert,
        "--output-dir",
        tmp_path / "m",
        "--use-cpu",
        "--max_steps",
        3,
        "--max-length",
        32,
    )
    done = python(*launch, ROOT / launcher, request.getfixturevalue(data) if data else "sample", *options)
    assert done.status == 0 and done.out.count(printed) == 1, done.err
    assert "| processes | 2 |" in (tmp_path / "m" / "README.md").read_text("utf-8")


@pytest.mark.parametrize("file", sorted((ROOT / "settings").glob("*.yaml")), ids=lambda file: file.stem)
def test_each_settings_file_runs(glc, request, bert, tmp_path, file):
    options, task = read_options(file), file.stem.split("-")[1]
    commands = {
        "ner": ("finetune-ner", "entity_data"),
        "nli": ("finetune-nli", "pair_data"),
        "pretraining": ("pretrain", "corpus"),
    }
    command, data = commands.get(task, ("train", None))
    small = ["--model-name-or-path", bert] if "model_name_or_path" in options else []
    small += ["--size", "tiny", "--max-length", 32, "--per-device-train-batch-size", 2] if task == "pretraining" else []
    small += {"svm": [], "xgboost": ["--trees", 2]}.get(task, ["--max-steps", 1])
    source = request.getfixturevalue(data) if data else "sample"
    done = glc(command, source, "--settings", file, "--output-dir", tmp_path / "m", *small)
    assert done.status == 0 and (tmp_path / "m" / "glc.json").exists(), done.err


@pytest.mark.parametrize("file", sorted((ROOT / "settings" / "accelerate").iterdir()), ids=lambda file: file.stem)
def test_accelerate_reads_each_config(file):
    from accelerate.commands.config.config_args import load_config_from_file

    assert load_config_from_file(str(file)).distributed_type == read_options(file)["distributed_type"]

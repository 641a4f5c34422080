import copy

import numpy as np
import pytest
import torch
import transformers

from greek_legal_code.pretraining.model import MaskedModel, new_model
from greek_legal_code.pretraining.sequences import Sequences, stack
from greek_legal_code.pretraining.settings import Pretraining
from greek_legal_code.pretraining.tokens import token_file
from greek_legal_code.pretraining.train import pretrain


@pytest.fixture(scope="module")
def tokenizer(corpus):
    return transformers.AutoTokenizer.from_pretrained(corpus)


def sequences(corpus, tokenizer, **settings):
    return Sequences(token_file(corpus, "train", tokenizer), tokenizer, Pretraining(**settings), 64, 0)


@pytest.mark.parametrize("kind", ["bert", "next sentence", "roberta"])
def test_the_head_on_masked_positions_gives_the_stock_loss_and_gradients(corpus, tokenizer, kind):
    settings = Pretraining(size="tiny", next_sentence=kind == "next sentence")
    data = sequences(corpus, tokenizer, next_sentence=settings.next_sentence)
    stock = new_model(settings, tokenizer, data.tokens)
    if kind == "roberta":
        sizes = {"hidden_size": 24, "num_hidden_layers": 1, "intermediate_size": 24}
        stock = transformers.XLMRobertaForMaskedLM(
            transformers.XLMRobertaConfig(vocab_size=len(tokenizer), **sizes)
        ).eval()
    ours, batch = MaskedModel(copy.deepcopy(stock)), stack([data[n] for n in range(4)])
    labels = torch.full_like(batch["input_ids"], -100).scatter(1, batch["positions"], batch["labels"])
    pair = (
        {"token_type_ids": batch["token_type_ids"], "next_sentence_label": batch["is_random"]}
        if settings.next_sentence
        else {}
    )
    losses = ours(**batch)["loss"], stock(batch["input_ids"], labels=labels, **pair).loss
    sum(losses).backward()
    torch.testing.assert_close(*losses)
    torch.testing.assert_close(*([each.grad for each in model.parameters()] for model in (ours, stock)))


@pytest.mark.parametrize("size", ["tiny", "small"])
def test_a_warm_start_puts_tokens_that_occur_together_close(tokenizer, size):
    random = np.random.default_rng(0)
    groups = np.arange(10, 10 + 200 * 4).reshape(200, 4)
    tokens = np.concatenate([random.choice(groups[n % 200], 64) for n in range(1000)])
    words = new_model(Pretraining(size=size), tokenizer, tokens).get_input_embeddings().weight[groups.ravel()]
    nearest = (words @ words.T).fill_diagonal_(-1).argmax(dim=1)
    assert (nearest // 4 == torch.arange(800) // 4).float().mean() > 0.9


@pytest.mark.parametrize("count", [1, 63, 130])
def test_a_warm_start_takes_the_smallest_corpus(tokenizer, count):
    model = new_model(Pretraining(), tokenizer, np.full(count, 7))
    assert all(each.isfinite().all() for each in model.parameters())


def test_sequences_are_well_formed_with_whole_words_masked_80_10_10(corpus, tokenizer):
    data = sequences(corpus, tokenizer)
    batch = stack([data[n] for n in range(600)])  # Stacking proves that all have one shape.
    real = batch["labels"] != -100
    shown = batch["input_ids"].gather(1, batch["positions"])[real]
    assert real.sum() / (600 * 62) == pytest.approx(0.3, abs=0.02)
    assert (shown == tokenizer.mask_token_id).float().mean() == pytest.approx(0.8, abs=0.02)
    assert (shown == batch["labels"][real]).float().mean() == pytest.approx(0.1, abs=0.02)
    for ids, positions, labels, own in zip(*batch.values(), real, strict=True):
        pieces = tokenizer.convert_ids_to_tokens(ids.scatter(0, positions[own], labels[own]).tolist())
        masked = set(positions[own].tolist())
        assert (pieces[0], pieces[-1]) == ("[CLS]", "[SEP]") and not pieces[1].startswith("##")
        assert not any(pieces[n] in tokenizer.all_special_tokens for n in masked)
        assert all((n in masked) == (n - 1 in masked) for n, piece in enumerate(pieces) if piece.startswith("##"))


def test_each_pass_has_fresh_masks_and_each_index_its_own(corpus, tokenizer):
    data = sequences(corpus, tokenizer)
    assert len({data[n]["input_ids"].tobytes() for n in range(3 * data.per_pass)}) == 3 * data.per_pass
    assert np.array_equal(data[5]["input_ids"], sequences(corpus, tokenizer)[5]["input_ids"])


def test_the_model_learns_and_opens_in_plain_transformers(glc, corpus, tmp_path):
    still = pretrain(corpus, tmp_path / "new", size="tiny", warm_start=False, max_steps=1, learning_rate=0)
    moved = pretrain(
        corpus,
        tmp_path / "m",
        model_name_or_path=str(tmp_path / "new"),
        max_length=32,
        max_steps=30,
        learning_rate=2e-3,
    )
    assert moved["held-out loss"] < still["held-out loss"] - 0.3 and list((tmp_path / "m.work").rglob("events.out.*"))
    guess = transformers.pipeline("fill-mask", tmp_path / "m")("[MASK] 1.- Ο φάρος")[0]["token_str"]
    assert glc("fill-mask", "[MASK] 1.- Ο φάρος", "--model", tmp_path / "m").out.startswith(f"{guess} (")
    assert glc("fill-mask", "Ο φάρος", "--model", tmp_path / "m").refused("[MASK]")


def test_a_time_budget_gives_the_weights_of_a_run_with_as_many_steps(corpus, tmp_path):
    steps = pretrain(corpus, tmp_path / "timed", size="tiny", max_length=32, time_budget=0.05)["steps"]
    pretrain(corpus, tmp_path / "counted", size="tiny", max_length=32, max_steps=steps)
    assert (tmp_path / "timed" / "model.safetensors").read_bytes() == (
        tmp_path / "counted" / "model.safetensors"
    ).read_bytes()

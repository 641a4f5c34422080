PYTHON ?= python3
BIN := .venv/bin
SOURCE ?= sample
FILE ?= docs/example.txt
# The sample has folders of its own, so that it never replaces a real build.
NAME := $(if $(filter sample,$(SOURCE)),sample,greek_legal_code)

.PHONY: run test check

# SOURCE is anything that `glc build` takes; `release` is the published dataset.
run: .venv/run
	$(BIN)/glc build "$(SOURCE)" --output-dir data/$(NAME)
	$(BIN)/glc train data/$(NAME) --output-dir models/$(NAME)
	$(BIN)/glc evaluate models/$(NAME) --data data/$(NAME)
	$(BIN)/glc classify "$(FILE)" --model models/$(NAME) --explain

test: .venv/test
	$(BIN)/pytest -n 2

check: .venv/test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy -p greek_legal_code
	$(BIN)/mypy train_classifier.py pretrain_mlm.py finetune_ner.py finetune_nli.py
	$(BIN)/mypy -c "$$(cat greek_legal_code.py)"
	$(BIN)/lint-imports --no-cache

# `run` needs no torch, and so starts without that download.
.venv/run: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -c requirements.txt -e .
	touch $@

.venv/test: .venv/run
	$(BIN)/pip install -q -r requirements.txt
	touch $@

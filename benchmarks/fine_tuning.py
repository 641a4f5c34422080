"""A training step of the transformer method beside stock Trainer's, on one checkpoint and the same documents."""

import argparse
import logging
import random
import tempfile
import time
from functools import partial
from pathlib import Path

import torch
import transformers
from timing import print_table

from greek_legal_code.classifiers.levels import LevelHeads
from greek_legal_code.classifiers.method import Task
from greek_legal_code.classifiers.transformer import TransformerMethod
from greek_legal_code.dataset.sources import load_data
from greek_legal_code.training.arguments import training_arguments
from greek_legal_code.training.core import Core
from greek_legal_code.training.encoders import Encoder
from greek_legal_code.training.settings import FineTuning


class Clock(transformers.TrainerCallback):
    """The last epoch's seconds; the one before warms up."""

    def on_epoch_begin(self, *_, **__):
        self.start = time.perf_counter()

    def on_epoch_end(self, args, *_, **__):
        torch.zeros(1, device=args.device).item()  # Waits for the device.
        self.seconds = time.perf_counter() - self.start


def seconds(trainer):
    trainer.add_callback(clock := Clock())
    trainer.remove_callback(transformers.PrinterCallback)
    trainer.train()
    return clock.seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data")
    parser.add_argument("--model", default="minilm")
    parser.add_argument("--documents", type=int, default=1024)
    parser.add_argument("--batch", type=int, default=16)
    arguments = parser.parse_args()
    data = load_data(arguments.data)
    heads, task = LevelHeads(data.taxonomy), Task(data.taxonomy, [], [], False, None, {})
    load = partial(
        Encoder.pretrained, transformers.AutoModelForSequenceClassification, FineTuning(arguments.model), seed=0
    )
    encoder = load(heads.names())
    encoder.loss = heads.loss
    everything, _ = TransformerMethod(heads, encoder, 1).examples(task, data.splits["train"])
    examples = random.Random(0).sample(everything, arguments.documents)
    flat = [{"input_ids": each["input_ids"].tolist(), "labels": int(each["labels"][-1])} for each in examples]
    quiet = {"num_train_epochs": 2, "eval_strategy": "no", "save_strategy": "no", "disable_tqdm": True}
    with tempfile.TemporaryDirectory() as folder:
        ours = training_arguments(quiet | {"per_device_train_batch_size": arguments.batch}, {}, Path(folder, "m"))

        def stock(padding, **options):
            options |= quiet | {"bf16": ours.bf16, "fp16": ours.fp16, "use_cpu": ours.use_cpu}
            model, pad = (
                load(data.taxonomy.names(data.taxonomy.levels[-1])).model,
                transformers.DataCollatorWithPadding(encoder.tokenizer, padding),
            )
            return seconds(transformers.Trainer(model, transformers.TrainingArguments(folder, **options), pad, flat))

        times = {
            "thesis: batches of 8 padded to 512, one level": stock("max_length", per_device_train_batch_size=8),
            "stock, grouped by length, one level": stock(
                True, per_device_train_batch_size=arguments.batch, train_sampling_strategy="group_by_length"
            ),
        }
        with encoder.only_tokens_of(everything):
            times["ours, every level"] = last = seconds(Core(encoder, ours, examples, encoder.collate, dict, 0))
    print_table(
        ["Recipe", "Documents/s", "Times our time"],
        [[name, len(flat) / each, f"{each / last:.2f}"] for name, each in times.items()],
    )


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    main()

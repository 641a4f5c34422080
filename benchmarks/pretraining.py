"""`glc pretrain` beside stock BertForMaskedLM under Trainer: the same tokens, shape, batch and precision."""

import argparse
import logging
import tempfile
import time
from pathlib import Path

import numpy as np
import torch
import transformers
from timing import print_table

from greek_legal_code.pretraining.model import new_model
from greek_legal_code.pretraining.pace import Pace
from greek_legal_code.pretraining.settings import SIZES, Pretraining
from greek_legal_code.pretraining.tokens import token_file
from greek_legal_code.pretraining.train import pretrain
from greek_legal_code.training.hardware import choose_precision

ON_CPU = not torch.cuda.is_available()


class Chunks(torch.utils.data.Dataset):
    """As transformers' own example groups texts."""

    def __init__(self, corpus, split, tokenizer, length):
        self.tokens, self.length = np.memmap(*token_file(corpus, split, tokenizer), mode="r"), length

    def __len__(self):
        return len(self.tokens) // self.length

    def __getitem__(self, index):
        return {"input_ids": self.tokens[index * self.length : (index + 1) * self.length].tolist()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--size", default="small", choices=SIZES)
    parser.add_argument("--batch", type=int)
    parser.add_argument("--steps", type=int, default=20, help="for the speeds")
    parser.add_argument("--minutes", type=float, help="also race: stock trains this long")
    parser.add_argument("--our-share", type=float, default=1 / 3, help="of those minutes")
    parser.add_argument("--rates", type=float, nargs="+", default=[3e-4, 1e-3, 2e-3], help="stock takes the best")
    parser.add_argument("--peak-tflops", type=float, help="the device's, to give the share in use")
    arguments = parser.parse_args()
    size, corpus = SIZES[arguments.size], arguments.corpus
    tokenizer = transformers.AutoTokenizer.from_pretrained(corpus)
    batch, masker = arguments.batch or size.batch_size, transformers.DataCollatorForLanguageModeling(tokenizer)
    train, held_out = (Chunks(corpus, split, tokenizer, size.max_length) for split in ("train", "validation"))
    torch.manual_seed(0)
    fixed = [masker([held_out[n] for n in rows]) for rows in torch.randperm(len(held_out))[:512].split(16)]
    precision = choose_precision(ON_CPU, fastest=True)[0]

    @torch.no_grad()
    def held_out_loss(model):
        """On stock's own kind of masks."""
        return np.mean([model.cpu().eval()(**each).loss.item() for each in fixed])

    def stock(folder, steps, rate=1e-4, precision=precision):
        transformers.set_seed(0)
        model = new_model(Pretraining(arguments.size, dropout=0.1, warm_start=False), tokenizer, None)
        options = {"bf16": precision == "bf16", "fp16": precision == "fp16", "use_cpu": ON_CPU, "disable_tqdm": True}
        options |= {"save_strategy": "no", "logging_strategy": "no", "dataloader_num_workers": 0 if ON_CPU else 4}
        options |= {
            "max_steps": steps,
            "learning_rate": rate,
            "warmup_steps": 0.06,
            "per_device_train_batch_size": batch,
        }
        pace = Pace(0)
        trainer = transformers.Trainer(
            model, transformers.TrainingArguments(folder, **options), masker, train, callbacks=[pace]
        )
        trainer.remove_callback(transformers.PrinterCallback)
        trainer.train()
        return trainer.accelerator.unwrap_model(model, keep_fp32_wrapper=False), pace.steps_per_second

    with tempfile.TemporaryDirectory() as folder:
        per_step, losses = batch * size.max_length, []
        kinds = dict.fromkeys(["fp32" if ON_CPU else precision, precision])
        speeds = {f"stock, {kind}": stock(folder, arguments.steps, precision=kind)[1] * per_step for kind in kinds}
        if arguments.minutes:  # Before ours, which changes how the process keeps its memory.
            steps = int(arguments.minutes * 60 * speeds[f"stock, {precision}"] / per_step)
            trials = {rate: held_out_loss(stock(folder, steps // 12, rate)[0]) for rate in arguments.rates}
            rate, start = min(trials, key=trials.get), time.perf_counter()
            model, _ = stock(folder, steps, rate)
            losses.append([f"stock, rate {rate}", time.perf_counter() - start, steps, f"{held_out_loss(model):.3f}"])
            print("Stock's rates, after a twelfth of its steps:", trials)
        ours = {"size": arguments.size, "per_device_train_batch_size": batch}
        for compiled in [False] if ON_CPU else [False, True]:
            scores = pretrain(corpus, f"{folder}/m", max_steps=arguments.steps, compile_layers=compiled, **ours)
            speeds[f"ours, {precision}" + ", compiled" * compiled] = scores["tokens a second"]
        if arguments.minutes:
            start = time.perf_counter()
            steps = pretrain(corpus, f"{folder}/m", time_budget=arguments.minutes * arguments.our_share, **ours)[
                "steps"
            ]
            seconds, model = (
                time.perf_counter() - start,
                transformers.AutoModelForMaskedLM.from_pretrained(f"{folder}/m"),
            )
            losses.append(["ours", seconds, steps, f"{held_out_loss(model):.3f}"])
    rows = []
    for name, speed in speeds.items():
        # Six operations for each weight that a token meets, and attention's own products.
        head = (size.width + len(tokenizer)) * size.width * (Pretraining().mask_rate if name.startswith("ours") else 1)
        flops = 6 * (size.layers * (12 * size.width + 2 * size.max_length) * size.width + head) * speed / 1e12
        share = f"{flops / arguments.peak_tflops:.0%}" if arguments.peak_tflops else ""
        rows.append([name, round(speed), f"{speed / speeds[f'stock, {precision}']:.2f}", f"{flops:.3g}", share])
    print_table(["Recipe", "Tokens/s", "Times stock", "TFLOP/s", "Share of peak"], rows)
    if losses:
        print_table(["Recipe", "Seconds", "Steps", "Held-out loss"], losses)


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    main()

"""Fine-tuning an encoder, and the saved folder with its card."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from greek_legal_code.cards import public, write_card
from greek_legal_code.parallel import is_main_process
from greek_legal_code.settings import Options
from greek_legal_code.storage import clear_checkpoints, saving, write_json
from greek_legal_code.training.arguments import described
from greek_legal_code.training.batches import Example
from greek_legal_code.training.core import Core, Validate
from greek_legal_code.training.encoders import Encoder, fingerprint
from greek_legal_code.training.hardware import for_inference
from greek_legal_code.training.settings import FineTuning
from greek_legal_code.tuning.runs import Outcome

DEFAULTS: Options = {
    "per_device_train_batch_size": 16,
    "learning_rate": 5e-5,
    "warmup_steps": 0.06,
    "num_train_epochs": 10,
}


def fine_tune(
    encoder: Encoder,
    settings: FineTuning,
    arguments: Any,
    examples: tuple[list[Example], Sequence[Example]],
    validate: Validate,
    criterion: str,
) -> None:
    """`examples` are those of train and of validation."""
    both = [*examples[0], *examples[1]]
    with encoder.only_tokens_of(both):
        identity = settings, fingerprint(both)
        Core(encoder, arguments, examples[0], encoder.collate, validate, identity, criterion, settings.patience).fit()


def validation_scores(loss: float, scores: dict[str, Any]) -> dict[str, float]:
    return {"loss": loss, "f1": scores["micro"]["f1"], "macro_f1": scores["macro"]["f1"]}


def export(
    encoder: Encoder,
    settings: FineTuning,
    arguments: Any,
    output: Path,
    kind: str,
    data: dict[str, Any],
    items: dict[str, list[Any]],
    score: Callable[[list[Any]], dict[str, Any]],
) -> Outcome:
    """`score` takes a split of `items`. The search's criterion is the second thesis's: macro-F1 on validation."""
    if not is_main_process():
        return Outcome(0.0, {})
    with saving(output, kind) as folder:
        encoder.save(folder)
        for_inference(encoder)  # The card's scores are those of the model as it is loaded.
        splits = {name: score(items[name]) for name in items if name != "train"}
        scores = {f"{split} {mean} F1": splits[split][mean]["f1"] for split in splits for mean in ("micro", "macro")}
        write_json(folder / "settings.json", public(asdict(settings)))
        tables = {"Data": data, "Settings": asdict(settings) | described(arguments), "Scores": scores}
        task = "token-classification" if kind.startswith("NER") else "text-classification"
        write_card(
            folder,
            f"Greek {kind}",
            "Fine-tuned with `greek-legal-code`; it opens in plain `transformers`.",
            tables,
            task,
        )
    clear_checkpoints(output)
    return Outcome(-scores["validation macro F1"], scores)

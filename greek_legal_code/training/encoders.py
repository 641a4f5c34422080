"""Pretrained encoders, from the Hub or a folder, and their fine-tuning."""

import hashlib
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from torch import nn

from greek_legal_code.errors import UserError, first_line
from greek_legal_code.storage import check_saved
from greek_legal_code.training.batches import IGNORED, Example, Padder, infer
from greek_legal_code.training.hardware import for_inference, inference_device
from greek_legal_code.training.settings import CHECKPOINTS, FineTuning

_DROPOUTS = "hidden_dropout_prob", "attention_probs_dropout_prob", "dropout", "attention_dropout"


class Encoder(nn.Module):
    """A `transformers` model with a head, its tokenizer, and the loss that Trainer minimises."""

    def __init__(self, model: Any, tokenizer: Any) -> None:
        super().__init__()
        self.model, self.tokenizer, self.max_length = model, tokenizer, int(tokenizer.model_max_length)
        self.collate = Padder(tokenizer.pad_token_id, self.max_length)
        self.loss: Callable[[torch.Tensor, torch.Tensor], torch.Tensor] = _cross_entropy

    @classmethod
    def pretrained(cls, kind: Any, settings: FineTuning, labels: Sequence[str], seed: int) -> "Encoder":
        """With a new head for `labels`."""
        transformers.set_seed(seed)
        with opening(settings.model_name_or_path) as name:
            config, tokenizer = transformers.AutoConfig.from_pretrained(name), load_tokenizer(name)
            set_dropout(config, settings.dropout)
            config.id2label, config.label2id = dict(enumerate(labels)), {each: n for n, each in enumerate(labels)}
            model = kind.from_pretrained(name, config=config, ignore_mismatched_sizes=True, dtype=torch.float32)
        tokenizer.model_max_length = min(settings.max_length, longest_input(model), tokenizer.model_max_length)
        return cls(model, tokenizer)

    @classmethod
    def saved(cls, kind: Any, folder: Path) -> "Encoder":
        with opening(str(folder)) as name:
            model, tokenizer = kind.from_pretrained(name), transformers.AutoTokenizer.from_pretrained(name)
        return cls(model, tokenizer).to(inference_device()).eval()

    @classmethod
    def exported(cls, kind: Any, folder: Path, saved_as: str) -> "Encoder":
        """What `export` wrote, in the precision that it was scored in."""
        check_saved(folder, saved_as)
        encoder = cls.saved(kind, folder)
        for_inference(encoder)
        return encoder

    def save(self, folder: Path) -> None:
        self.model.cpu().save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)

    def forward(
        self,
        input_ids: torch.Tensor,
        attention_mask: torch.Tensor,
        token_type_ids: torch.Tensor | None = None,
        labels: torch.Tensor | None = None,
        tags: torch.Tensor | None = None,
    ) -> dict[str, torch.Tensor]:
        gold = labels if tags is None else tags
        assert gold is not None
        return {"loss": self.loss(self.logits(input_ids, attention_mask, token_type_ids).float(), gold)}

    def logits(
        self,
        input_ids: torch.Tensor,
        attention_mask: torch.Tensor,
        token_type_ids: torch.Tensor | None = None,
        **_: Any,
    ) -> Any:
        types = {} if token_type_ids is None else {"token_type_ids": token_type_ids}
        return self.model(input_ids=input_ids, attention_mask=attention_mask, **types).logits

    def predict(self, examples: Sequence[Example], shared: bool = False) -> list[np.ndarray]:
        return infer(self, self.logits, examples, self.collate, shared=shared)

    def fresh(self) -> list[nn.Parameter]:
        return list(self.last_layer().parameters())

    def last_layer(self) -> nn.Linear:
        body = set(self.model.base_model.modules())  # Some architectures list their head before it.
        return [each for each in self.model.modules() if isinstance(each, nn.Linear) and each not in body][-1]

    def pieces(self, texts: Sequence[str]) -> list[list[int]]:
        """Without special tokens, and uncut."""
        return list(self.tokenizer(list(texts), add_special_tokens=False, verbose=False)["input_ids"]) if texts else []

    def framed(self, pieces: Sequence[int] | np.ndarray) -> np.ndarray:
        return np.concatenate([[self.tokenizer.cls_token_id], pieces, [self.tokenizer.sep_token_id]]).astype(np.int32)

    @contextmanager
    def only_tokens_of(self, examples: Sequence[Example]) -> Iterator[None]:
        """Train only the embeddings that occur. The others get no gradient, yet are most of a multilingual model."""
        whole = self.model.get_input_embeddings()
        occurs = np.zeros(whole.num_embeddings, bool)
        for example in examples:
            occurs[example["input_ids"]] = True
        occurs[self.tokenizer.pad_token_id] = True
        used = _UsedRows(whole, torch.from_numpy(occurs))
        self.model.set_input_embeddings(used)
        yield
        whole.to(used.weight.device).weight.data[torch.from_numpy(occurs).to(used.weight.device)] = used.weight.data
        self.model.set_input_embeddings(whole)


class _UsedRows(nn.Module):
    rows: torch.Tensor

    def __init__(self, whole: nn.Embedding, occurs: torch.Tensor) -> None:
        super().__init__()
        self.weight = nn.Parameter(whole.weight.data[occurs])
        self.register_buffer("rows", occurs.cumsum(0) - 1, persistent=False)
        self._padding = (
            None if whole.padding_idx is None or not occurs[whole.padding_idx] else int(self.rows[whole.padding_idx])
        )

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        return nn.functional.embedding(self.rows[ids], self.weight, self._padding)


@contextmanager
def opening(name: str) -> Iterator[str]:
    """The checkpoint's full name; the library's many errors become one sentence."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        yield name if Path(name).is_dir() else CHECKPOINTS.get(name, name)
    except UserError:
        raise
    except Exception as error:
        raise UserError(
            f"{name} cannot be opened as a model ({first_line(error)}); check the folder or Hub name, and the network."
        ) from error


def load_tokenizer(name: str) -> Any:
    """A vocabulary without accented Greek needs lower-case, accent-free text, whatever its own settings say."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    if None in (tokenizer.cls_token_id, tokenizer.sep_token_id, tokenizer.pad_token_id):
        raise UserError(f"{name} is not an encoder like BERT; give one whose tokenizer has [CLS], [SEP] and [PAD].")
    vocabulary = " ".join(tokenizer.get_vocab())
    plain, marked = len(re.findall("[α-ω]", vocabulary)), len(re.findall("[άέήίόύώΑ-Ω]", vocabulary))
    if marked * 100 < plain and tokenizer.tokenize("Νόμου") != tokenizer.tokenize("νομου"):
        return transformers.AutoTokenizer.from_pretrained(name, do_lower_case=True, strip_accents=True)
    return tokenizer


def longest_input(model: Any) -> int:
    """A tokenizer with no stated limit reports 1e30, and RoBERTa's positions start after its padding index."""
    skipped = getattr(getattr(model.base_model, "embeddings", None), "padding_idx", -1) + 1
    return int(getattr(model.config, "max_position_embeddings", 512) - skipped)


def set_dropout(config: Any, rate: float) -> None:
    for name in _DROPOUTS:
        if hasattr(config, name):
            setattr(config, name, rate)


def fingerprint(examples: Sequence[Example]) -> str:
    content = hashlib.sha256()
    for example in examples:
        for value in example.values():
            content.update(np.asarray(value, np.int32).tobytes())
    return content.hexdigest()


def _cross_entropy(logits: torch.Tensor, gold: torch.Tensor) -> torch.Tensor:
    return nn.functional.cross_entropy(logits.flatten(0, -2), gold.flatten(), ignore_index=IGNORED)

"""Any masked-language model of `transformers`, with its head run on the masked positions alone."""

from typing import Any

import numpy as np
import torch
import transformers
from torch import nn

from greek_legal_code.errors import UserError
from greek_legal_code.pretraining.settings import SIZES, Pretraining
from greek_legal_code.pretraining.warm_start import HEAD_WIDTH, warm_start
from greek_legal_code.training.batches import IGNORED
from greek_legal_code.training.encoders import opening, set_dropout


class MaskedModel(nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(
        self,
        input_ids: torch.Tensor,
        positions: torch.Tensor,
        labels: torch.Tensor,
        token_type_ids: torch.Tensor | None = None,
        is_random: torch.Tensor | None = None,
    ) -> dict[str, torch.Tensor]:
        outputs = self._outputs(input_ids, positions, token_type_ids)
        loss = nn.functional.cross_entropy(outputs[0].flatten(0, 1), labels.flatten(), ignore_index=IGNORED)
        return {"loss": loss if is_random is None else loss + nn.functional.cross_entropy(outputs[1], is_random)}

    def tally(
        self,
        input_ids: torch.Tensor,
        positions: torch.Tensor,
        labels: torch.Tensor,
        token_type_ids: torch.Tensor | None = None,
        **_: Any,
    ) -> torch.Tensor:
        """(sequences, 3): the summed loss, the right guesses, and the masked tokens."""
        logits = self._outputs(input_ids, positions, token_type_ids)[0].float()
        losses = nn.functional.cross_entropy(
            logits.flatten(0, 1), labels.flatten(), ignore_index=IGNORED, reduction="none"
        )
        return torch.stack([losses.view_as(labels), logits.argmax(2) == labels, labels != IGNORED], dim=2).sum(dim=1)

    def compile_layers(self) -> None:
        """The layers are alike, so one compilation serves them all."""
        for layer in next(each for each in self.model.base_model.modules() if isinstance(each, nn.ModuleList)):
            layer.compile()

    def _outputs(self, input_ids: torch.Tensor, positions: torch.Tensor, token_type_ids: torch.Tensor | None) -> Any:
        def keep_masked(_module: Any, _inputs: Any, output: Any) -> None:
            states = output.last_hidden_state
            output.last_hidden_state = states.gather(1, positions[:, :, None].expand(-1, -1, states.shape[2]))

        types = {} if token_type_ids is None else {"token_type_ids": token_type_ids}
        with self.model.base_model.register_forward_hook(keep_masked):
            return self.model(input_ids=input_ids, **types)


def new_model(settings: Pretraining, tokenizer: Any, tokens: np.ndarray) -> Any:
    size = SIZES[settings.size]
    config = transformers.BertConfig(
        vocab_size=len(tokenizer),
        hidden_size=size.width,
        num_hidden_layers=size.layers,
        num_attention_heads=size.width // HEAD_WIDTH,
        intermediate_size=4 * size.width,
        max_position_embeddings=max(512, settings.max_length or 0),
        pad_token_id=tokenizer.pad_token_id,
    )
    set_dropout(config, settings.dropout)
    model = (transformers.BertForPreTraining if settings.next_sentence else transformers.BertForMaskedLM)(config)
    if settings.warm_start:
        warm_start(model, tokens)
    return model


def continued_model(settings: Pretraining) -> Any:
    with opening(str(settings.model_name_or_path)) as name:
        config = transformers.AutoConfig.from_pretrained(name)
        if settings.next_sentence and config.model_type != "bert":
            raise UserError(f"{name} is not a BERT, and so cannot predict next sentences; leave out --next-sentence.")
        set_dropout(config, settings.dropout)
        kind = transformers.BertForPreTraining if settings.next_sentence else transformers.AutoModelForMaskedLM
        return kind.from_pretrained(name, config=config, dtype=torch.float32)

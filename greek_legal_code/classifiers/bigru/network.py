"""A bidirectional GRU with max pooling, self-attention or label-wise attention (Chalkidis et al. 2019)."""

from collections.abc import Callable
from typing import Any

import torch
from torch import nn

from greek_legal_code.classifiers.methods import Bigru

PADDING, UNKNOWN = 0, 1


class Network(nn.Module):
    def __init__(
        self, shape: tuple[int, int], classes: int, pooling: str, settings: Bigru, loss: Callable[..., torch.Tensor]
    ) -> None:
        """`shape` is that of the word vectors."""
        super().__init__()
        self.pooling, self.word_dropout, self.loss = pooling, settings.word_dropout, loss
        self.embedding = nn.Embedding(*shape, PADDING).requires_grad_(not settings.freeze_vectors)
        widths = [shape[1], *[2 * settings.hidden_size] * (settings.layers - 1)]
        self.forwards, self.backwards = (
            nn.ModuleList(nn.GRU(width, settings.hidden_size, batch_first=True) for width in widths) for _ in range(2)
        )
        self.dropout = nn.Dropout(settings.dropout)
        if pooling != "max":
            self.attention = nn.Linear(2 * settings.hidden_size, classes if pooling == "lwan" else 1, bias=False)
        self.output = nn.Linear(2 * settings.hidden_size, classes)
        for name, parameter in self.named_parameters():
            if parameter.dim() == 2 and not name.startswith("embedding"):
                nn.init.xavier_uniform_(parameter)

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor, labels: torch.Tensor) -> dict[str, Any]:
        return {"loss": self.loss(self.logits(input_ids, attention_mask).float(), labels)}

    def logits(self, input_ids: torch.Tensor, attention_mask: torch.Tensor, **_: Any) -> Any:
        if self.training and self.word_dropout:
            input_ids = input_ids.masked_fill(
                torch.rand_like(input_ids, dtype=torch.float) < self.word_dropout, UNKNOWN
            )
        states, padding = self.dropout(self.embedding(input_ids)), attention_mask[:, :, None] == 0
        # Each row reversed within its own length keeps padding out of the backward pass, in a shape that XLA can hold.
        places = torch.arange(input_ids.shape[1], device=input_ids.device)
        mirror = torch.where(padding[:, :, 0], places, attention_mask.sum(1, keepdim=True) - 1 - places)[:, :, None]
        for forwards, backwards in zip(self.forwards, self.backwards, strict=True):
            back = backwards(states.gather(1, mirror.expand_as(states)))[0]
            states = self.dropout(torch.cat([forwards(states)[0], back.gather(1, mirror.expand_as(back))], dim=2))
        if self.pooling == "max":
            return self.output(states.masked_fill(padding, -torch.inf).amax(dim=1))
        weights = self.attention(states).float().masked_fill(padding, -torch.inf).softmax(dim=1)
        if self.pooling == "att":
            return self.output((weights * states).sum(dim=1))
        # Scoring each word first gives the same sums without a (batch, labels, hidden) tensor.
        return (weights * self.output(states)).sum(dim=1)

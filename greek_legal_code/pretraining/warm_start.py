"""First weights that already hold what a new BERT would spend its first thousands of steps on."""

from itertools import cycle
from typing import Any

import numpy as np
import torch
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

HEAD_WIDTH = 64
_SHIFTS = -1, 1, -2, None, 1, -1, 2, None  # A head with none starts by attending to the whole sequence.
_HEIGHT, _SHARPNESS = 0.05, 1.3
_SAMPLED_TOKENS, _PASSAGE, _TOPICS = 20_000_000, 64, 192


@torch.no_grad()
def warm_start(model: Any, tokens: np.ndarray) -> None:
    """Which words are common, which go together, and which positions are near."""
    size = min(_PASSAGE, len(tokens))
    passages = tokens[: len(tokens) // size * size].reshape(-1, size)[:: 1 + len(tokens) // _SAMPLED_TOKENS]
    ids = np.array(passages, np.int32).ravel()
    counts = np.bincount(ids, minlength=model.config.vocab_size) + 0.5
    model.get_output_embeddings().bias.copy_(torch.from_numpy(np.log(counts / counts.sum())))
    starts = np.arange(0, len(ids) + 1, size, dtype=np.int32)
    occurs = sparse.csr_array((np.ones(len(ids), np.float32), ids, starts), (len(passages), len(counts)))
    words = model.get_input_embeddings().weight[:, HEAD_WIDTH:]  # The first columns are the positions'.
    topics = _topics(occurs, min(_TOPICS, words.shape[1]))
    words *= 0.5
    words[:, : topics.shape[1]] += _HEIGHT * topics.shape[1] ** 0.5 * torch.from_numpy(topics)
    _attend_nearby(model)


def _topics(occurs: Any, count: int) -> np.ndarray:
    """Latent semantic analysis of (passages, tokens): a row of unit length for each token."""
    occurs.sum_duplicates()
    passages = np.bincount(occurs.indices)[occurs.indices]
    occurs.data = (np.log((occurs.shape[0] + 1) / passages) / (passages + 50) ** 0.25).astype(np.float32)
    _, _, axes = randomized_svd(normalize(occurs), count + 1, n_iter=1, random_state=0)
    return np.asarray(normalize(axes[len(axes) > 1 :].T))  # The first axis only says how common a token is.


def _attend_nearby(model: Any) -> None:
    """Positions start as 32 waves, and each head's query turns those by a token or two, so that it attends there."""
    speeds = torch.logspace(np.log10(3), np.log10(0.15), HEAD_WIDTH // 2)  # radians a token
    angles = torch.arange(1, model.config.max_position_embeddings)[:, None] * speeds
    positions = model.bert.embeddings.position_embeddings.weight.zero_()
    positions[1:, :HEAD_WIDTH] = _HEIGHT * torch.cat([angles.cos(), angles.sin()], dim=1)  # [CLS] looks everywhere.
    shifts = cycle(_SHIFTS)
    for layer in model.bert.encoder.layer:
        for rows in torch.arange(model.config.hidden_size).view(-1, HEAD_WIDTH):
            if (shift := next(shifts)) is None:
                continue
            cos, sin = torch.diag((speeds * shift).cos()), torch.diag((speeds * shift).sin())
            turn = torch.cat([torch.cat([cos, -sin], dim=1), torch.cat([sin, cos], dim=1)])
            layer.attention.self.query.weight[rows, :HEAD_WIDTH] += _SHARPNESS * turn
            layer.attention.self.key.weight[rows, :HEAD_WIDTH] += _SHARPNESS * torch.eye(HEAD_WIDTH)

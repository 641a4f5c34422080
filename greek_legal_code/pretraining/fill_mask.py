"""A language model's guesses for the masks in a text."""

from typing import Any

import transformers

from greek_legal_code.errors import TooLargeError, UserError
from greek_legal_code.text.greek import repair
from greek_legal_code.training.encoders import load_tokenizer, longest_input, opening

MASK = "[MASK]"


def fill_mask(text: str, model: str, top_k: int = 5) -> list[list[dict[str, Any]]]:
    """For each [MASK], the likeliest tokens with their probabilities."""
    if MASK not in text or top_k < 1:
        raise UserError(f"The text needs a {MASK} in place of a word, and --top-k a number from 1 up.")
    with opening(model) as name:
        tokenizer = load_tokenizer(name)
        network, loaded = transformers.AutoModelForMaskedLM.from_pretrained(name, output_loading_info=True)
    if loaded["missing_keys"]:
        raise UserError(f"{model} has no head for masked words; give a pretrained language model.")
    text, most = (
        repair(text).replace(MASK, tokenizer.mask_token),
        min(tokenizer.model_max_length, longest_input(network)),
    )
    if len(tokenizer(text, verbose=False)["input_ids"]) > most:
        raise TooLargeError(f"The text is over the model's {most} tokens; shorten it.")
    guesses = transformers.pipeline("fill-mask", model=network, tokenizer=tokenizer)(text, top_k=top_k)
    masks = guesses if isinstance(guesses[0], list) else [guesses]
    return [[{"token": each["token_str"], "probability": each["score"]} for each in mask] for mask in masks]

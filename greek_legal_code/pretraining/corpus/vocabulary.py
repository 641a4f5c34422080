"""An uncased, accent-free WordPiece vocabulary that keeps punctuation."""

from collections.abc import Iterable
from pathlib import Path

from tokenizers import Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, processors, trainers

from greek_legal_code.storage import write_json

_SPECIAL = {
    "pad_token": "[PAD]",
    "unk_token": "[UNK]",
    "cls_token": "[CLS]",
    "sep_token": "[SEP]",
    "mask_token": "[MASK]",
}
_ALWAYS = "αβγδεζηθικλμνξοπρσςτυφχψωabcdefghijklmnopqrstuvwxyz0123456789.,:;·!?()[]/-%&+=\"'’΄«»€§"


def train_vocabulary(texts: Iterable[str], size: int, folder: Path) -> int:
    """Save a tokenizer that `AutoTokenizer` opens, and return its size."""
    tokenizer = Tokenizer(models.WordPiece(unk_token="[UNK]"))
    # BERT's own rule gives νομοσ for ΝΟΜΟΣ but νομος for νόμος.
    final_sigma = normalizers.Replace(Regex(r"σ(?![α-ω])"), "ς")
    tokenizer.normalizer = normalizers.Sequence(
        [normalizers.BertNormalizer(strip_accents=True, lowercase=True), final_sigma]
    )
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.BertPreTokenizer(), decoders.WordPiece()
    trainer = trainers.WordPieceTrainer(
        vocab_size=size,
        special_tokens=list(_SPECIAL.values()),
        limit_alphabet=200,
        initial_alphabet=list(_ALWAYS),
        show_progress=False,
    )
    tokenizer.train_from_iterator(texts, trainer)
    tokenizer.post_processor = processors.TemplateProcessing(
        single="[CLS] $A [SEP]",
        pair="[CLS] $A [SEP] $B:1 [SEP]:1",
        special_tokens=[(name, tokenizer.token_to_id(name)) for name in ("[CLS]", "[SEP]")],
    )
    tokenizer.save(str(folder / "tokenizer.json"))
    # A BertTokenizer would rebuild the normaliser on loading, and lose the rule above.
    settings = {"tokenizer_class": "PreTrainedTokenizerFast", "model_max_length": 512, **_SPECIAL}
    write_json(
        folder / "tokenizer_config.json",
        settings | {"model_input_names": ["input_ids", "token_type_ids", "attention_mask"]},
    )
    return int(tokenizer.get_vocab_size())

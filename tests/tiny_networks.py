"""A tiny encoder with random weights, and recipes whose networks train in a second or two."""

import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers, processors

import arsrl

LETTERS = [chr(code) for code in range(0x621, 0x64B)]
WINDOW = 40


def save_encoder(folder, seed=0):
    """It reads a letter at a time, so that most sentences are longer than its window."""
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *LETTERS, *(f"##{c}" for c in LETTERS)]
    tokenizer = Tokenizer(models.WordPiece({p: n for n, p in enumerate(pieces)}, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    names = {f"{name}_token": f"[{name.upper()}]" for name in ("pad", "unk", "cls", "sep")}
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, **names).save_pretrained(
        folder
    )
    config = transformers.BertConfig(
        vocab_size=len(pieces),
        hidden_size=16,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=16,
        max_position_embeddings=WINDOW + 2,
    )
    torch.manual_seed(seed)
    transformers.BertModel(config).save_pretrained(folder)
    return folder


def tiny_recipe(name, **changes):
    sizes = {"embedding_width": 32, "sentence_width": 48, "predicate_width": 48}
    depths = {"sentence_layers": 1, "predicate_layers": 1, "epochs": 8, "silver_epochs": 2}
    settings = {**sizes, **depths, "dropout": 0.05, "learning_rate": 0.01, **changes}
    return arsrl.load_recipe(name).changed({f"network.{key}": v for key, v in settings.items()})

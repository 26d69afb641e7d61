"""The `encoder` extra's torch. Importing this without it names the command that installs it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from arsrl.errors import MissingExtraError

# Torch keeps a compiled routine for each of the last 1,024 shapes of input. Ours seldom repeat, so
# that only makes memory grow, by a gigabyte or more.
for _name in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
    os.environ.setdefault(_name, "32")

try:
    import torch
    from torch import nn
except ImportError as error:
    raise MissingExtraError.naming("torch transformers", "encoder") from error

__all__ = ["nn", "precision", "torch", "using"]


def precision(device: str) -> torch.dtype:
    """Choose bfloat16 on a processor that has it, where it is about four times as fast."""
    is_native = device == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16")
    return torch.bfloat16 if is_native else torch.float32


@contextmanager
def using(threads: int | None) -> Iterator[None]:
    """Limit torch's threads for a while."""
    before = torch.get_num_threads()
    torch.set_num_threads(threads or before)
    try:
        yield
    finally:
        torch.set_num_threads(before)

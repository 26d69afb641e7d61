"""The `[network]` table of a recipe."""

from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from arsrl.settings import Count, Positive, Share, Text

_Width = Annotated[int, Meta(ge=2, le=4096, multiple_of=2, description="even, from 2 to 4096")]
_Depth = Annotated[int, Meta(ge=1, le=64, description="a whole number from 1 to 64")]
_Times = Annotated[int, Meta(ge=1, description="a whole number, 1 or more")]


@dataclass(frozen=True)
class NetworkSettings:
    """docs/recipes.md explains each key."""

    encoder: Text | None = None
    encoder_layers: _Depth = 9
    vocabulary: Count = 30_000
    embedding_width: _Width = 32
    sentence_width: _Width = 256
    sentence_layers: _Depth = 2
    predicate_width: _Width = 256
    predicate_layers: _Depth = 2
    epochs: _Times = 12
    silver_epochs: Count = 6
    dropout: Share = 0.25
    learning_rate: Positive = 0.003
    threshold: Share = 0.2

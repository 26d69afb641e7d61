"""The models that come with arsrl. NOTICE.txt, beside them, has their licence and their sources."""

from pathlib import Path

from arsrl.files import StrPath

STARTER = "starter"
MODELS = (STARTER, "accurate")


def model_path(model: StrPath) -> Path:
    """Return the file of a shipped model's name, or else the path itself."""
    return Path(__file__).with_name(f"{model}.arsrl") if model in MODELS else Path(model)

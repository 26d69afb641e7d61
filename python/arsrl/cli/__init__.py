"""The `arsrl` command. A command parses flags, calls the library and prints."""

import gc
import os
import sys
from importlib import import_module

from arsrl.cli.reporting import reported

# Each command is the function `command` of the module of its name.
COMMANDS: tuple[str, ...] = (
    "convert",
    "check",
    "train",
    "label",
    "explain",
    "demo",
    "recipe",
    "examples",
    "evaluate",
    "show",
    "experiment",
    "tune",
)


def main() -> None:
    """Run the command line, loading only the command that was asked for."""
    # A corpus is millions of small objects with no cycles, which the collector need not revisit.
    gc.set_threshold(50_000, 20, 20)
    # Nothing here uses BLAS, whose idle threads would spin beside the core's.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with reported():
        if sys.argv[1:] == ["--version"]:
            core = import_module("arsrl._core")
            print(f"arsrl {core.__version__}, vector instructions: {core.instructions()}")
        elif sys.argv[1:2] == ["svm"]:
            import_module("arsrl.cli.svm").run(sys.argv[2:])
        else:
            _run_typer()


def _run_typer() -> None:
    import typer

    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback(help="Semantic role labeling for Arabic with tree-kernel SVMs.")(lambda: None)
    asked = [name for name in COMMANDS if sys.argv[1:2] == [name]]
    for name in asked or COMMANDS:
        app.command(name)(import_module(f"arsrl.cli.{name}").command)
    if not asked:
        app.command("svm", help=import_module("arsrl.cli.svm").SUMMARY)(lambda: None)
    app(prog_name="arsrl")

"""The `arsrl` command. A command parses flags, calls the library and prints."""

import atexit
import gc
import os
import sys
from importlib import import_module
from typing import Annotated

from arsrl.cli.reporting import reported, stop_cleanly_on_signals

# Each command is the function `command` of the module of its name.
COMMANDS: tuple[str, ...] = (
    "corpus",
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
    """Run the command line."""
    # A corpus is millions of small objects with no cycles, which the collector need not revisit.
    gc.set_threshold(2_000_000, 20, 20)
    # Nothing here uses BLAS, whose idle threads would spin beside the core's.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    stop_cleanly_on_signals()
    atexit.register(_skip_last_collection)
    with reported():
        run(sys.argv[1:])


def run(arguments: list[str]) -> None:
    """Run one command, and load no other."""
    if arguments[:1] == ["svm"]:
        import_module("arsrl.cli.svm").run(arguments[1:])
    else:
        _run_typer(arguments)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from arsrl._core import __version__, instructions

        print(f"arsrl {__version__}, vector instructions: {instructions()}")
        sys.exit()


def _run_typer(arguments: list[str]) -> None:
    import typer

    from arsrl.cli.options import flattened

    # The help is plain because typer's rich help shows a switch as if it took a value.
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    version = typer.Option("--version", callback=_print_version, help="Show the version and exit.")

    @app.callback()
    def arsrl(_: Annotated[bool, version] = False) -> None:
        """Semantic role labeling for Arabic with tree-kernel SVMs."""

    asked = [name for name in COMMANDS if arguments[:1] == [name]]
    for name in asked or COMMANDS:
        command = import_module(f"arsrl.cli.{name}").command
        summary = (command.__doc__ or "").partition("\n")[0]
        app.command(name, short_help=summary)(flattened(command))
    if not asked:
        app.command("svm", short_help=import_module("arsrl.cli.svm").SUMMARY)(lambda: None)
    app(arguments, prog_name="arsrl")


def _skip_last_collection() -> None:
    """It would visit all that the caches hold. But torch's compiler reports what is not freed."""
    if "torch" not in sys.modules:
        gc.freeze()

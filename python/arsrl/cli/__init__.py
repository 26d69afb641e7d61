"""The `arsrl` command. A command parses flags, calls the library and prints."""

import sys
from importlib import import_module

# Each command is the function or Typer group `command` of the module of its name.
COMMANDS: tuple[str, ...] = ("convert", "check", "train", "label", "recipe", "evaluate", "show")


def main() -> None:
    """Run the command line, loading only the command that was asked for."""
    import typer

    from arsrl.cli.reporting import reported

    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback(help="Semantic role labeling for Arabic with tree-kernel SVMs.")(lambda: None)
    for name in [name for name in COMMANDS if sys.argv[1:2] == [name]] or COMMANDS:
        command = import_module(f"arsrl.cli.{name}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    with reported():
        app(prog_name="arsrl")

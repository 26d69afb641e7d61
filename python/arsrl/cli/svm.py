"""`arsrl svm learn` and `arsrl svm classify`, which take SVM-Light-TK's flags.

They are parsed as that tool parses them and without typer, whose import would take longer than a
small job does.
"""

from collections.abc import Sequence
from pathlib import Path

from arsrl.cli.progress import steps
from arsrl.errors import OptionError
from arsrl.overwriting import protect
from arsrl.svm import flags, svmlight

SUMMARY = "Learn and classify as SVM-Light-TK 1.5 does, with its flags and files."
_USAGE = {
    "learn": ("[flags] EXAMPLES [MODEL]", flags.LEARN),
    "classify": ("[flags] EXAMPLES MODEL [OUTPUT]", flags.CLASSIFY),
}


def _usage(action: str) -> str:
    return f"Usage: arsrl svm {action} {_USAGE[action][0]}"


def _help(action: str) -> str:
    rows = (f"  {name:10}{f.meaning} [{f.default}]" for name, f in _USAGE[action][1].items())
    return "\n".join([_usage(action), *rows])


def run(arguments: Sequence[str]) -> None:
    action, *rest = arguments or ["--help"]
    if {"--help", "-?"} & {action, *rest}:
        print(SUMMARY, *map(_help, [action] if action in _USAGE else _USAGE), sep="\n\n")
        return
    if action not in _USAGE:
        raise OptionError(f"unknown command {action!r}. Use `arsrl svm learn` or `classify`.")
    values, names = flags.parse(rest, _USAGE[action][1])
    if action == "learn" and len(names) in (1, 2):
        examples, model, *_ = *names, "svm_model"
        protect([model, values["-a"]] if values["-a"] else [model], files=[examples])
        if values["-a"] and Path(values["-a"]).resolve() == Path(model).resolve():
            raise OptionError(f"-a {values['-a']} is the model's file too. Name another.")
        with steps(quiet=not values["-v"]) as show:
            summary = svmlight.learn(examples, model, values, lambda done: show("learning", done))
    elif action == "classify" and len(names) in (2, 3):
        examples, model, output, *_ = *names, "svm_predictions"
        protect([output], files=[examples, model])
        summary = svmlight.classify(examples, model, output, values["--threads"] or None)
    else:
        raise OptionError(f"{len(names)} file names were given.\n{_usage(action)}")
    if values["-v"] and "-" not in (names[-1], values.get("-a")):
        print(summary)

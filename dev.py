"""Set up `.venv`, build arsrl in it, and run the demo or every check.

    python3 dev.py demo
    python3 dev.py test

Needs only Python 3.11 or later and Rust.
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))

CAMEL_NEEDS = (
    "cachetools",
    "editdistance",
    "emoji",
    "muddler",
    "pyrsistent",
    "requests",
    "six",
    "tqdm",
)


def run(*command: str) -> None:
    print("+", *command, file=sys.stderr, flush=True)
    environment = {**os.environ, "PYO3_PYTHON": PYTHON}
    if status := subprocess.run(command, cwd=ROOT, env=environment).returncode:
        sys.exit(status)


def install(*requirements: str) -> None:
    if not Path(PYTHON).exists():
        venv.create(VENV, with_pip=True)
    run(PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *requirements)


def demo() -> None:
    install("--editable", ".")
    run(PYTHON, "-m", "arsrl", "demo")


def test() -> None:
    install("--editable", ".[dev]")
    # The adapter's tests need CAMeL Tools itself, but not all that it asks for.
    install("--no-deps", "camel-tools")
    install(*CAMEL_NEEDS)
    run("cargo", "fmt", "--check")
    run("cargo", "clippy", "--locked", "--all-targets", "--all-features", "--", "-D", "warnings")
    run(PYTHON, "-m", "ruff", "format", "--check")
    run(PYTHON, "-m", "ruff", "check")
    run(str(Path(PYTHON).with_name("lint-imports")), "--no-cache")
    run(PYTHON, "-m", "mypy")
    run(PYTHON, "-m", "mypy.stubtest", "--concise", "arsrl._core")
    run("cargo", "test", "--locked", "--quiet")
    run(PYTHON, "-m", "pytest", "--quiet", "-rs")


if __name__ == "__main__":
    tasks = {"demo": demo, "test": test}
    if len(sys.argv) != 2 or sys.argv[1] not in tasks:
        sys.exit(__doc__)
    if sys.version_info < (3, 11):  # noqa: UP036  (this script is what an older Python meets first)
        sys.exit("arsrl needs Python 3.11 or later.")
    if not shutil.which("cargo"):
        sys.exit("Building arsrl needs Rust: see https://rustup.rs")
    tasks[sys.argv[1]]()

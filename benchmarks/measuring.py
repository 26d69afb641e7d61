"""What the benchmarks share: whole-process timing, and rows that set a figure beside its target."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ARSRL = shutil.which("arsrl", path=Path(sys.executable).parent) or "arsrl"


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def run(*command: object, repeat: int = 1, **environment: str) -> Run:
    """Run a command, and return its median run's wall time, peak memory and standard output."""
    runs = []
    for _ in range(repeat):
        with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
            start = time.perf_counter()
            process = subprocess.Popen(
                list(map(str, command)), stdout=output, stderr=errors, env=os.environ | environment
            )
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
            process.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0)
            errors.seek(0)
            if process.returncode:
                sys.exit(f"{' '.join(map(str, command))} failed:\n{errors.read()}")
            kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
            runs.append(Run(seconds, kilobytes / 1024, output.read()))
    return sorted(runs)[repeat // 2]


def report(name: str, figure: str, holds: bool | None = None, target: str = "") -> None:
    verdict = "" if holds is None else f"  [{'meets' if holds else 'MISSES'} {target}]"
    print(f"{name:56}{figure}{verdict}", flush=True)


def corpora(data: Path) -> dict[str, tuple[Path, Path]]:
    """Return the training and development splits of each language in the data folder."""
    arabic, english = data / "arabic-propbank", data / "english-ewt"
    return {
        "Arabic": (arabic / "train", arabic / "dev"),
        "English": (english / "train.gold_conll", english / "dev.gold_conll"),
    }

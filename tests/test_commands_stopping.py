"""A signal or a full disk leaves nothing behind."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

import arsrl
from arsrl import starter
from waiting import until

resource = pytest.importorskip("resource", reason="needs POSIX signals and limits")
ARSRL = [sys.executable, "-m", "arsrl"]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """An empty folder that is the current one, and the one for temporary files."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)


@contextmanager
def started(*command, **options):
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, start_new_session=True, **pipes, **options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def stop(process, name):
    process.send_signal(number := signal.Signals[name])
    # The pipe closes only once every worker has gone too.
    _, errors = process.communicate(timeout=60)
    assert (process.returncode, errors.decode().strip()) == (128 + number, "")


def names():
    return sorted(os.listdir())  # noqa: PTH208


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_stops_the_core_and_removes_its_unfinished_model(name):
    # The core calls back as it works, and these examples would keep it busy for minutes.
    script = """
import signal, sys
from arsrl.cli import main
from arsrl.svm import svmlight
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)
solve = svmlight.optimize
svmlight.optimize = lambda *a, **k: solve(*a, **k | {"progress": lambda _: print(flush=True)})
main()
"""
    lines = (f"{(-1) ** (n * n // 7):+} 1:{n % 101} 2:{n % 103} 3:{n % 107}\n" for n in range(9999))
    Path("e.dat").write_text("".join(lines))
    learn = ["svm", "learn", "-c", "1000", "--threads", "1", "e.dat"]
    with started(sys.executable, "-c", script, *learn, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        assert len(names()) == 2
        stop(process, name)
    assert names() == ["e.dat"]


def test_a_stopped_tuning_leaves_only_its_finished_runs():
    grid = "roles.c=" + ",".join(map(str, range(1, 200)))
    line = f"tune starter-test --recipe moschitti2005 --grid {grid} --jobs 2 -o best.toml"
    with started(*ARSRL, *line.split()) as process:
        until(lambda: list(Path().glob("best.toml.runs/*.json")))
        assert list(Path().glob("arsrl-*/shared"))
        stop(process, "SIGTERM")
    assert names() == ["best.toml.runs"]
    assert {path.suffix for path in Path("best.toml.runs").iterdir()} == {".json"}


def test_a_hangup_is_still_ignored_under_nohup():
    with started("nohup", *ARSRL, "svm", "learn", "-", "model") as process:
        until(lambda: list(Path().glob(".arsrl-*")))
        process.send_signal(signal.SIGHUP)
        process.communicate(b"+1 1:1\n-1 2:1\n", timeout=60)
        assert process.returncode == 0


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("convert c.jsonl -o out.jsonl.gz", "out.jsonl.gz"),
        ("recipe -o out.toml", "out.toml"),
        ("evaluate c.jsonl c.jsonl -o scores --html page.html", "page.html"),
        ("show c.jsonl", "standard output"),
        ("recipe", "standard output"),
    ],
)
def test_a_full_disk_is_named_by_the_file(line, name):
    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    arsrl.write(starter.sentences("test")[:40], "c.jsonl")
    with Path("printed").open("w") as printed:
        options = {"stdout": printed, "stderr": subprocess.PIPE, "preexec_fn": fill_the_disk}
        result = subprocess.run([sys.executable, "-B", "-m", "arsrl", *line.split()], **options)
    assert (result.returncode, result.stderr.decode()) == (1, f"error: {name}: File too large\n")
    assert names() == ["c.jsonl", "printed"]

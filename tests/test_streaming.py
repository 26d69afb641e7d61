"""Results come while the input is still open, and a pipe is not kept."""

import io
import json
import os
import select
import signal
import subprocess
import sys
import threading
from itertools import count, islice
from pathlib import Path

import pytest

import arsrl
from arsrl import batching
from arsrl.batching import batches, promptly
from arsrl.cli.inputs import opened
from arsrl.corpus import pipes, source
from arsrl.documents.rows import Columns
from arsrl.errors import InputError
from waiting import until

ONE, TWO = "افتتح الوزير مدرسة في بيروت.", "وصل الوفد إلى عمان."


def two_stages(items):
    first = (item for batch in batches(items, 3) for item in batch)
    return batches(first, 5)


def test_batches_are_full_while_the_input_keeps_up(monkeypatch):
    monkeypatch.setattr(batching, "PAUSE_SECONDS", 60)
    assert list(promptly(two_stages, range(3003))) == list(two_stages(range(3003)))


def test_what_came_before_an_error_is_finished():
    results = promptly(two_stages, (1 // n for n in (1, 1, 0)))
    finished = []
    with pytest.raises(ZeroDivisionError):
        for batch in results:
            finished += batch
    assert finished == [1, 1]


def test_endless_input_is_read_only_so_far_ahead_and_is_let_go():
    numbers, threads = count(), threading.active_count()
    results = promptly(two_stages, numbers)
    assert next(results)[0] == 0
    results.close()
    until(lambda: threading.active_count() <= threads)
    assert next(numbers) < 3000


@pytest.mark.parametrize("options", [{}, {"predicates": ["وصل", "افتتح"]}])
def test_a_generator_that_pauses_holds_nothing_back(options):
    labeler, may_go_on = arsrl.load(), threading.Event()
    rows = [{"text": ONE}, {"text": TWO}, {"text": ""}, {"text": ONE}]

    def slowly():
        yield from rows[:3]
        assert may_go_on.wait(60)
        yield rows[3]

    labelled = labeler.label_documents(slowly(), live=True, **options)
    early = list(islice(labelled, 2))
    may_go_on.set()
    assert [*early, *labelled] == list(labeler.label_documents(rows, **options))


@pytest.mark.skipif(os.name != "posix", reason="needs select on pipes, and signals")
@pytest.mark.parametrize(
    ("first", "second", "name"),
    [
        (f"{ONE}\n", f"\n{TWO}\n", "SIGINT"),
        (f"id;text\r\n1;{ONE}\r\n", f"2;{TWO}\r\n", "SIGTERM"),
        (*(json.dumps({"tokens": t.split(), "text": t}) + "\n" for t in (ONE, TWO)), "SIGTERM"),
    ],
    ids=["text", "table", "corpus"],
)
def test_standard_input_gives_results_while_it_is_open(first, second, name):
    script = "import signal as s, arsrl.cli as c; s.signal(2, s.default_int_handler); c.main()"
    ends = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    environment = os.environ | {"PYTHONUNBUFFERED": ""}
    command = [sys.executable, "-c", script, "label"]
    with subprocess.Popen(command, bufsize=0, env=environment, **ends) as process:
        try:
            for piece, text in ((first, ONE), (second, TWO)):
                process.stdin.write(piece.encode())
                assert select.select([process.stdout], [], [], 120)[0]
                assert json.loads(process.stdout.readline())["text"] == text
            process.send_signal(number := signal.Signals[name])
            assert process.wait(60) == 128 + number
            assert b"Error" not in process.stderr.read()
        finally:
            process.kill()


def piped(monkeypatch, content):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
    monkeypatch.setattr(pipes, "_IN_MEMORY", 1000)
    reading = {"format": None, "encoding": "utf-8", "morphology": None, "trees": None}
    return opened(Path("-"), None, may_be_text=True, columns=Columns(), **reading)


@pytest.mark.parametrize(
    ("header", "line"),
    [
        ("", ONE),
        ("id,text\n", f"1,{ONE}"),
        ("", json.dumps({"text": ONE})),
        ("", json.dumps({"tokens": ["وصل"]})),
        ("", "(S (VBD وصل) (NN الوفد))"),
        ("", "1\tوصل\t_\tVERB\t_\t_\t0\troot\t_\t_\n"),
    ],
)
def test_only_the_opening_of_a_pipe_is_kept(monkeypatch, header, line):
    kept = io.BytesIO()
    monkeypatch.setattr(pipes, "SpooledTemporaryFile", lambda size: kept)
    given = piped(monkeypatch, header + f"{line}\n" * 2000)
    given = given.read_once() if isinstance(given, arsrl.corpus.Corpus) else given
    assert sum(1 for _ in given) == 2000
    assert len(kept.getvalue()) < len(line.encode()) * 200 + 20_000


def test_a_piped_corpus_can_still_be_read_twice(monkeypatch):
    corpus = piped(monkeypatch, '{"tokens": ["وصل"]}\n' * 2000)
    assert len(list(corpus)) == len(list(corpus)) == 2000


def test_a_line_that_never_ends_is_refused(monkeypatch):
    monkeypatch.setattr(source, "LONGEST_LINE", 500)
    with pytest.raises(InputError, match="<stdin>:2: this line reaches"):
        list(piped(monkeypatch, f"{ONE}\n" + ONE * 100))

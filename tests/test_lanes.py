import threading
import time

import pytest

from arsrl import turns
from arsrl.batching import batches, in_lanes
from arsrl.labeling.work import Work


def doubled(batch, threads):
    return [2 * n for n in batch]


@pytest.mark.parametrize("in_turns", [False, True])
@pytest.mark.parametrize("threads", [1, 2, 5])
def test_all_that_came_before_bad_input_is_finished_in_order(threads, in_turns):
    def groups():
        yield from batches(range(20), 3)
        raise ValueError("a bad line")

    done = []
    with pytest.raises(ValueError, match="a bad line"):
        for result in in_lanes(doubled, groups(), threads, in_turns=in_turns):
            done.append(result)
    assert done == list(range(0, 40, 2))


def test_two_batches_run_at_once_on_half_the_threads_and_one_alone_on_all():
    both = threading.Barrier(2, timeout=30)

    def meeting(batch, threads):
        both.wait()
        return [threads]

    assert list(in_lanes(meeting, [[1], [2]], 4)) == [2, 2]
    assert list(in_lanes(lambda batch, threads: [threads], [[1]], 4)) == [4]


def test_lanes_in_turns_run_together_only_aside(monkeypatch):
    monkeypatch.setattr(turns, "_PATIENCE", 30)
    both, inside = threading.Barrier(2, timeout=30), []

    def crowd():
        inside.append(None)
        time.sleep(0.005)
        count = len(inside)
        inside.pop()
        return count

    def work(batch, threads):
        before = crowd()
        with turns.aside():
            both.wait()
        return [before, crowd()]

    assert list(in_lanes(work, [[1], [2]], 2, in_turns=True)) == [1] * 4


def test_a_caller_who_keeps_the_turn_stops_no_lane(monkeypatch):
    monkeypatch.setattr(turns, "_PATIENCE", 0.01)
    is_held, is_done = threading.Event(), threading.Event()

    def work(batch, threads):
        if batch == [1]:
            with turns.aside():
                is_held.wait(30)
            is_done.set()
        return batch

    results = in_lanes(work, [[0], [1]], 2, in_turns=True)
    assert next(results) == 0
    is_held.set()
    assert is_done.wait(30)
    assert list(results) == [1]


def test_a_thread_waits_in_vain_only_once():
    waits = []

    class Taken:
        def acquire(self, timeout):
            waits.append(timeout)
            return False

    def work():
        for _ in range(3):
            with turns.aside():
                pass

    turns.Turn(Taken()).run(work)
    assert len(waits) == 1


def test_a_lanes_error_reaches_the_caller_and_frees_the_turn(monkeypatch):
    monkeypatch.setattr(turns, "_PATIENCE", 30)

    def work(batch, threads):
        with turns.aside():
            return [1 // n for n in batch]

    results = in_lanes(work, [[1], [0], [1]], 2, in_turns=True)
    assert next(results) == 1
    with pytest.raises(ZeroDivisionError):
        next(results)


def test_two_jobs_share_the_threads_and_report_in_order_to_the_callers_thread():
    both, reports = threading.Barrier(2, timeout=30), []

    def job(name):
        def run(work):
            work.progress(name, 0.5)
            both.wait()
            work.progress(name, 1.0)
            return work.threads, work.cache_mb

        return run

    work = Work(5, 50, progress=lambda *report: reports.append((*report, threading.get_ident())))
    assert work.both(job("a"), job("b")) == ((3, 25), (2, 25))
    assert reports == [(name, done, threading.get_ident()) for name in "ab" for done in (0.5, 1)]


def test_when_the_first_job_fails_the_second_stops():
    def endless(work):
        while True:
            work.progress("", 0)

    with pytest.raises(ZeroDivisionError):
        Work(2).both(lambda work: 1 / 0, endless)

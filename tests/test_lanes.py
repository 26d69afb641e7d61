import threading

import pytest

from arsrl.batching import batches, in_lanes
from arsrl.labeling.work import Work


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_all_that_came_before_bad_input_is_finished_in_order(threads):
    def groups():
        yield from batches(range(20), 3)
        raise ValueError("a bad line")

    done = []
    with pytest.raises(ValueError, match="a bad line"):
        for result in in_lanes(lambda batch, _: [2 * n for n in batch], groups(), threads):
            done.append(result)
    assert done == list(range(0, 40, 2))


def test_two_batches_run_at_once_on_half_the_threads_and_one_alone_on_all():
    both = threading.Barrier(2, timeout=30)

    def meeting(batch, threads):
        both.wait()
        return [threads]

    assert list(in_lanes(meeting, [[1], [2]], 4)) == [2, 2]
    assert list(in_lanes(lambda batch, threads: [threads], [[1]], 4)) == [4]


def test_two_jobs_share_the_threads_and_report_in_order_to_the_callers_thread():
    both, reports = threading.Barrier(2, timeout=30), []

    def job(name):
        def run(work):
            work.progress(name, 0.5)
            both.wait()
            work.progress(name, 1.0)
            return work.threads

        return run

    work = Work(5, progress=lambda *report: reports.append((*report, threading.get_ident())))
    assert work.both(job("a"), job("b")) == (3, 2)
    assert reports == [(name, done, threading.get_ident()) for name in "ab" for done in (0.5, 1)]


def test_when_the_first_job_fails_the_second_stops():
    def endless(work):
        while True:
            work.progress("", 0)

    with pytest.raises(ZeroDivisionError):
        Work(2).both(lambda work: 1 / 0, endless)

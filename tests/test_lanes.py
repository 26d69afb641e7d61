import threading

import pytest

from arsrl.batching import batches, in_lanes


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

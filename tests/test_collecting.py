import gc

import pytest

import arsrl
from arsrl import starter
from arsrl.collecting import rarely


@pytest.fixture(autouse=True)
def thresholds():
    before = gc.get_threshold()
    gc.set_threshold(500, 7, 9)
    yield
    gc.set_threshold(*before)


def test_the_threshold_comes_back_when_the_last_work_ends_in_any_order():
    first, second = rarely(), rarely()
    first.__enter__()
    second.__enter__()
    first.__exit__(None, None, None)
    assert gc.get_threshold()[0] > 100_000
    second.__exit__(None, None, None)
    assert gc.get_threshold() == (500, 7, 9)


@pytest.mark.parametrize("own", [0, 300, 5_000_000])
def test_a_threshold_that_the_caller_sets_meanwhile_stays(own):
    with rarely():
        gc.set_threshold(own)
    assert gc.get_threshold()[0] == own


def test_training_and_labeling_leave_the_collector_as_it_was():
    sentences, seen = starter.sentences("test"), set()
    labeler = arsrl.train(sentences, progress=lambda *_: seen.add(gc.get_threshold()[0]))
    assert min(seen) > 100_000
    next(labeler.label(sentences))
    assert gc.get_threshold() == (500, 7, 9)

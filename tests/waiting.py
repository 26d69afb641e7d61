import time


def until(condition):
    """Wait for another process to make `condition` give a true value, and return that."""
    deadline = time.monotonic() + 120
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return value

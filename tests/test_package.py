import re
from pathlib import Path

import arsrl


def test_the_stub_lists_the_names_that_load_on_first_use():
    stub = Path(arsrl.__file__).with_suffix(".pyi").read_text("utf-8")
    assert sorted(re.findall(r" as (\w+)", stub)) == sorted(arsrl.__all__)
    assert [getattr(arsrl, name).__name__ for name in arsrl.__all__] == arsrl.__all__

"""Universal tags, as the Arabic Treebank would give them."""

from arsrl.arabic.universal_tags import arabic_tag


def test_an_auxiliary_is_a_verb_unless_its_own_tag_says_particle():
    assert arabic_tag("AUX", "VP-A-3MS--", {"Aspect": "Perf"}) == "VBD"
    assert arabic_tag("AUX", "F---------", {}) == "RP"

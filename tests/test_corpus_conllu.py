"""CoNLL-U's offsets and documents, and CoNLL-U Plus."""

from unicodedata import normalize

import pytest

from arsrl.errors import ArsrlWarning, InputError
from corpus_samples import EXAMPLES, read_text

SAMPLE = EXAMPLES["conllu"]
COMMENT, *ROWS = SAMPLE.splitlines()
FIELDS = ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"]


def plus(names, rows=ROWS):
    cells = (dict(zip(FIELDS, row.split("\t"), strict=True)) for row in rows)
    lines = ("\t".join(row.get(name, "a b") for name in names) for row in cells)
    return "\n".join([f"# global.columns = {' '.join(names)}", COMMENT, *lines, ""])


def test_ranges_and_empty_nodes_are_not_tokens(tmp_path):
    [sentence] = read_text(tmp_path, SAMPLE.replace("4\tال", "3.1" + "\t_" * 9 + "\n4\tال"))
    assert [(t.word, t.tag, t.morphology.gloss, t.offsets) for t in sentence.tokens] == [
        ("و", "CC", "and", (0, 1)),
        ("كتب", "VBD", "write", (1, 4)),
        ("ها", "PRP", "it", (4, 6)),
        ("الولد", "NN", "boy", (7, 12)),
    ]


@pytest.mark.parametrize("text_form", ["NFC", "NFD"])
@pytest.mark.parametrize("row_form", ["NFC", "NFD"])
def test_offsets_hold_whichever_side_is_decomposed(tmp_path, text_form, row_form):
    text, _, rows = SAMPLE.replace("كتب", "أكل").replace("الولد", "الأب").partition("\n")
    [sentence] = read_text(tmp_path, f"{normalize(text_form, text)}\n{normalize(row_form, rows)}")
    assert [sentence.text[slice(*token.offsets)] for token in sentence.tokens] == [
        normalize(text_form, word) for word in ("و", "أكل", "ها", "الأب")
    ]


@pytest.mark.parametrize("form", ["و", "كتب", "ها"])
def test_tokens_that_do_not_spell_their_word_share_its_offsets(tmp_path, form):
    [sentence] = read_text(tmp_path, SAMPLE.replace(f"\t{form}\t", "\tمن\t"))
    assert [token.offsets for token in sentence.tokens] == [(0, 6)] * 3 + [(7, 12)]


def test_a_text_that_the_words_do_not_spell_is_reported(tmp_path):
    with pytest.warns(ArsrlWarning, match="txt:2: the words do not spell"):
        [sentence] = read_text(tmp_path, SAMPLE.replace("الولد", "البنت", 1))
    assert sentence.tokens[0].offsets is None


def test_a_bare_newdoc_ends_the_last_document(tmp_path):
    heads = ["# newdoc id = a\n", "", "# newdoc\n", "", "# newdoc id = b\n"]
    sentences = read_text(tmp_path, "\n".join(head + SAMPLE for head in heads))
    assert [sentence.document for sentence in sentences] == ["a", "a", None, None, "b"]


@pytest.mark.parametrize("name", ["a.conllup", "a.conllu", "a.txt"])
def test_columns_are_read_in_their_declared_order(tmp_path, name):
    assert read_text(tmp_path, plus(FIELDS[::-1]) * 2, name) == read_text(tmp_path, SAMPLE) * 2


def test_columns_may_be_left_out_or_added(tmp_path):
    [sentence] = read_text(tmp_path, plus(["ID", "FORM", "UPOS", "MY:NOTE"]))
    assert [token.tag for token in sentence.tokens] == ["CC", "VBP", "PRP", "NN"]
    [sentence] = read_text(tmp_path, "# global.columns = FORM UPOS\n#وسم\tX\nنام\tVERB\n")
    assert [token.word for token in sentence.tokens] == ["#وسم", "نام"]


def test_columns_without_words_or_without_names_are_refused(tmp_path):
    with pytest.raises(InputError, match=":1: there is no FORM column"):
        read_text(tmp_path, plus(["ID", "UP:PRED"]))
    with pytest.raises(InputError, match=r":2: this row has 11 columns.*\n.*global.columns"):
        read_text(tmp_path, plus([*FIELDS, "UP:PRED"]).partition("\n")[2])

"""Whether an input is a corpus, prose or a table, from a file or from standard input."""

import io
import json
import sys

import pytest

from arsrl.cli.inputs import opened as opened_input
from arsrl.errors import ArsrlWarning, InputError, OptionError
from corpus_samples import EXAMPLES, read_text, saved

ONE, TWO = "وصل الوزير إلى المدينة", "ثم غادر في المساء"


def opened(path, text=None, **options):
    defaults = {"format": None, "encoding": "utf-8", "morphology": None, "trees": None}
    return list(opened_input(path, text, **{"may_be_text": True, **defaults, **options}))


@pytest.fixture(params=["file", "standard input"])
def given(request, tmp_path, monkeypatch):
    def give(content, **options):
        path = saved(tmp_path, "news.txt", content)
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(path.read_bytes())))
        return opened(path if request.param == "file" else None, **options)

    return give


ORNAMENTS = ["* * *", "-", "(*)", "((…))", "((يتبع))", "(", "- *", "(1)", "(BBC Arabic)", "خبر (*)"]


@pytest.mark.parametrize("line", ORNAMENTS)
def test_an_ornament_does_not_make_prose_a_corpus(given, line):
    for text in (f"{ONE}\n{line}\n{TWO}\n", f"{line}\n{line}\n{ONE}\n"):
        assert "".join(given(text)) == text


@pytest.mark.parametrize(
    "text",
    [
        f"{ONE},{TWO}",
        f"{ONE}, {TWO}\n{TWO}, {ONE}\n",
        f"{ONE} 1,500\n{TWO} 2,300\n",
        f'"{ONE}", {TWO}\n"{TWO}\n',
        f"\t{ONE}\n\t{TWO}\t\n",
        f"1.\t{ONE}\n2)\t{TWO}\n•\t{ONE}\n",
        f"{ONE} | {TWO}\n{TWO} | {ONE}\n",
        f"Reuters, Cairo\n{ONE}, {TWO}\n",
        f"{ONE}\n(S (NP (NN example)))\n{TWO}\n",
    ],
)
def test_prose_with_a_tables_or_a_trees_punctuation(given, text):
    assert "".join(given(text)) == text


@pytest.mark.parametrize("format", sorted(set(EXAMPLES) - {"propbank"}))
def test_a_corpus_without_a_name_is_a_corpus(given, tmp_path, format):
    [sentence], [expected] = given(EXAMPLES[format]), read_text(tmp_path, EXAMPLES[format])
    assert (sentence.tokens, sentence.propositions) == (expected.tokens, expected.propositions)
    with pytest.raises(InputError, match=f"is a corpus in {format}"):
        given(EXAMPLES[format], must_be_text=True)


def test_props_that_open_with_many_sentences_without_a_predicate(given):
    assert len(given("-\n-\n-\n\n" * 20 + EXAMPLES["props"])) == 21


@pytest.mark.parametrize(
    "table",
    [
        f"id\ttext\n1\t{ONE}\n",
        f"1\t{ONE}",
        f"{ONE}\t{TWO}\n{TWO}\t{ONE}\n",
        f"1\t{ONE}" + "\tخبر" * 9,
        f"ID, Text\n1, {ONE}, {TWO}\n",
        f"text\n{ONE}\n{TWO}\n",
        f"1,2020,{ONE}\n2,2021,{TWO}\n",
        f'\ufeffرقم;نص\r\n;\r\n1;"{ONE}\r\n{TWO}\r\n{ONE}"\r\n',
        f'{ONE}\n\ntitle,body\n{ONE},"{ONE}, {TWO}"\n{TWO},{ONE}\n',
    ],
)
def test_a_table_is_not_prose_unless_the_user_says_so(given, table):
    for must_be_text in (False, True):
        with pytest.raises(InputError, match=r":1: this is a table.*\n.*--format text"):
            given(table, must_be_text=must_be_text)
    assert "".join(given(table, format="text")) == table.lstrip("\ufeff")


@pytest.mark.parametrize("name", ["a.csv", "a.TSV", "a.csv.gz"])
def test_a_table_is_known_by_its_name(tmp_path, name):
    with pytest.raises(InputError, match="this is a table"):
        opened(saved(tmp_path, name, ONE))


def test_a_model_that_needs_trees_says_so(given):
    with pytest.raises(InputError, match=r"(?s):1: .* raw text.*needs trees.*--model starter"):
        given(ONE, may_be_text=False)
    with pytest.raises(InputError, match="not utf-8 text"):
        given(EXAMPLES["conllu"].encode("utf-16"), may_be_text=False)


@pytest.mark.parametrize("options", [{}, {"format": "text"}, {"must_be_text": True}])
def test_an_unknown_encoding_is_refused_for_text_too(given, options):
    with pytest.raises(OptionError, match="'bogus' is not a text encoding"):
        given(ONE, encoding="bogus", **options)
    with pytest.raises(OptionError, match="'bogus' is not a text encoding"):
        opened(None, ONE, encoding="bogus", **options)


def test_a_bad_byte_costs_its_line_where_that_is_a_sentence(given):
    content = b"a\xffb\r\n" + TWO.encode()
    with pytest.raises(InputError, match=":1: this is not utf-8 text"):
        given(content)
    with pytest.warns(ArsrlWarning, match="skipped 1 sentence;"):
        assert given(content, skip_bad=True, must_be_text=True) == ["   \r\n", TWO]
    with pytest.raises(InputError, match="not utf-8 text"):
        given(ONE.encode("cp1256"), skip_bad=True, must_be_text=True)


def test_a_bad_byte_in_raw_text_costs_its_sentence_and_moves_no_offset(cli, tmp_path):
    def label(content, status=0):
        path = saved(tmp_path, "news.txt", content)
        return cli("label", path, "--model", "starter", "--skip-bad", status=status)

    text = f"\ufeff{TWO}.\r\n\r\n{ONE}. زار الوفد X إلى\r\nX المصنع. {TWO}. عاد \ufffd الوفد."
    sound = label(text).stdout.splitlines()
    damaged = label(text.encode().replace(b"X", b"\xff"))
    assert damaged.stdout.splitlines() == [*sound[:2], *sound[3:]]
    assert len(sound) == 5
    assert "skipped 1 sentence;" in damaged.stderr
    assert "news.txt:3: this is not utf-8 text" in damaged.stderr
    assert "not utf-8 text" in label(ONE.encode("cp1256"), status=1).stderr


def test_label_reads_prose_with_an_ornament_from_standard_input(cli):
    output = cli("label", "--model", "starter", input=f"{ONE}.\n\n* * *\n\n{TWO}.\n").stdout
    texts = [json.loads(line)["text"] for line in output.splitlines()]
    assert (texts[0], texts[-1]) == (f"{ONE}.", f"{TWO}.")

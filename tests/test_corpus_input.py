"""Encodings, limits, bad input, and the `convert` and `check` commands."""

import gzip
import json
import re
import tracemalloc

import pytest

import arsrl
from arsrl.errors import ArsrlWarning, InputError, OptionError
from arsrl.sentence import MAX_DEPTH, MAX_TOKENS
from corpus_samples import EXAMPLES, example, read_text, saved

COLUMNS, TREE = EXAMPLES["conll2012"], EXAMPLES["brackets"]


@pytest.mark.parametrize("encoding", ["cp1256", "utf-16"])
def test_another_encoding_must_be_named(tmp_path, encoding):
    content = (TREE * 200 + "(NP (NOUN كتاب))").encode(encoding)
    line = 801 if encoding == "cp1256" else 1
    with pytest.raises(InputError, match=rf"txt:{line}: this is not utf-8 text.\n.*--encoding"):
        read_text(tmp_path, content)
    assert read_text(tmp_path, content, encoding=encoding)[-1].tokens[0].word == "كتاب"


@pytest.mark.parametrize("format", sorted(set(EXAMPLES) - {"propbank"}))
def test_a_bad_byte_anywhere_in_a_sentence_costs_that_sentence_alone(tmp_path, format):
    good = (EXAMPLES[format] + "\n").encode()
    expected = list(arsrl.read(example(tmp_path, format, good * 4)))
    for word in re.finditer(rb"(?m)^#(?:begin|end).*|([^\s)]+)", good):
        if word[1]:
            bad = good[: word.end()] + b"\xff" + good[word.end() :]
            path = example(tmp_path, format, good + bad + good * 3)
            line = (good + good[: word.end()]).count(b"\n") + 1
            with pytest.warns(ArsrlWarning, match=rf"skipped 1 sentence;.*\n.*:{line}: .* not utf"):
                assert list(arsrl.read(path, skip_bad=True)) == expected


def test_a_bad_code_unit_in_utf16_costs_one_sentence(tmp_path):
    content = (TREE + TREE.replace("wa-", "\ud800") + TREE).encode("utf-16", "surrogatepass")
    with pytest.warns(ArsrlWarning, match="skipped 1 sentence;"):
        assert len(read_text(tmp_path, content, encoding="utf-16", skip_bad=True)) == 2


def test_a_bad_byte_among_pointers_costs_its_line(tmp_path):
    saved(tmp_path, "demo.parse", TREE * 2)
    line = EXAMPLES["propbank"].encode()
    content = line.replace(b"gold", b"g\xffld") + line.replace(b" 0 1 ", b" 1 1 ")
    with pytest.warns(ArsrlWarning, match="skipped 1 line;"):
        sentences = read_text(tmp_path, content, "demo.prop", skip_bad=True)
    assert [len(sentence.propositions) for sentence in sentences] == [0, 1]


@pytest.mark.parametrize(
    "options", [{"format": "xml"}, {"encoding": "klingon"}, {"encoding": "hex"}]
)
def test_unknown_options(tmp_path, options):
    with pytest.raises(OptionError):
        read_text(tmp_path, TREE, **options)


@pytest.mark.parametrize(
    ("format", "old", "new", "message"),
    [
        ("conll2012", "(ARG1*)", "", "4: this row has 12 columns, not 13"),
        ("conll2012", "(ARG1*)", "(ARG1*", "4: `ARG1` opens here and is never closed"),
        ("conll2012", "(ARG1*)", "B-ARG1", "4: `B-ARG1` is not a bracket cell"),
        ("conll2012", "(VP*", "(VP*)))", "5: the tree's .* closes more than is open"),
        ("conll2012", "demo 0 2", "demo 0 5", "4: this should be token 2"),
        ("conll2012", " 01 ", " - ", "2: this sentence has 0 predicate"),
        ("conll2005", "(ARG0*)", "(ARG0*ARG1)", "4: .* opened as `ARG0`"),
        ("brackets", "u))))", "u)))", "1: this tree lacks 1 closing"),
        ("brackets", "u))))", "u)))))", "4: a `\\)` closes nothing"),
        ("conllu", "3\tها", "5\tها", "5: this should be word 3"),
        ("jsonl", "[[3, 4]]", "[[3, 5]]", '1: "spans" is'),
        ("jsonl", '"predicate": 1', '"predicate": -1', '1: "predicate" is'),
        ("jsonl", '{"tree"', '{"version": 2, "tree"', "1: this is version 2"),
        ("jsonl", '{"tree"', '{"version": 2, "tokens": 1, "tree"', "1: this is version 2"),
        ("jsonl", "[[3, 4]]", "[3, 4]", r'1: "propositions\[0\].arguments\[1\].spans.* `array`'),
        ("jsonl", '"role": "ARG0", ', "", "1: .* missing required field `role`"),
        ("jsonl", '{"tree"', '{"language": "fr", "tree"', '1: "language" .*fr.*(?=\n.*ar or en)'),
        ("jsonl", '{"tree"', '{"tokens": [{"morphology": {"root": 1}}], "tree"', "1: .*`root`"),
        ("jsonl", "]}]}]}", "]}", "1: this is not JSON"),
    ],
)
def test_an_error_has_a_place_a_cause_and_a_way_out(tmp_path, format, old, new, message):
    with pytest.raises(InputError, match=rf"sample\.txt:{message}.*\n\w"):
        read_text(tmp_path, EXAMPLES[format].replace(old, new))


def test_output_is_gzipped_by_its_name_and_jsonl_is_known_by_its_content(tmp_path):
    sentences, output = read_text(tmp_path, COLUMNS), tmp_path / "out.props.gz"
    arsrl.write(sentences, output, format="jsonl")
    assert json.loads(gzip.decompress(output.read_bytes()))["document"] == "demo"
    assert list(arsrl.read(output)) == sentences


def test_a_cut_gzip_file(tmp_path):
    with pytest.raises(InputError, match="cut or damaged"):
        read_text(tmp_path, gzip.compress(TREE.encode())[:-9], "a.tree.gz")


def nested(format, depth):
    opened, closed = "(S" * depth, ")" * depth
    tree = f"{opened} (NN a){closed}"
    return {
        "brackets": tree,
        "jsonl": json.dumps({"tree": tree}),
        "conll2005": f"a NN {opened}*{closed}",
    }[format]


def flat(format, length):
    return {
        "brackets": f"(S {'(NN a)' * length})",
        "jsonl": json.dumps({"tokens": ["a"] * length}),
        "conll2012": "".join(f"d 0 {i} a NN * - - - - * -\n" for i in range(length)),
        "props": "-\n" * length,
    }[format]


@pytest.mark.parametrize(
    ("make", "limit", "format"),
    [(nested, MAX_DEPTH, format) for format in ("brackets", "jsonl", "conll2005")]
    + [(flat, MAX_TOKENS, format) for format in ("brackets", "jsonl", "conll2012", "props")],
)
def test_limits(tmp_path, make, limit, format):
    sentences = read_text(tmp_path, make(format, limit))
    arsrl.write(sentences, tmp_path / "out.jsonl")
    assert list(arsrl.read(tmp_path / "out.jsonl")) == sentences
    for size in (limit + 1, 200_000):
        with pytest.raises(InputError, match=f"more than {limit:,}"):
            read_text(tmp_path, make(format, size))


def test_deeply_nested_json(tmp_path):
    with pytest.raises(InputError, match="nest"):
        read_text(tmp_path, '{"tokens": ' + "[" * 200_000)


@pytest.mark.parametrize("format", sorted(set(EXAMPLES) - {"propbank"}))
def test_memory_does_not_grow_with_the_file(tmp_path, format):
    peaks = []
    for copies in (300, 1200):
        path = example(tmp_path, format, (EXAMPLES[format] + "\n") * copies)
        tracemalloc.start()
        assert sum(1 for _ in arsrl.read(path)) == copies
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < peaks[0] + 200_000


@pytest.mark.parametrize("good", [TREE, " ".join(TREE.split()) + "\n"])
def test_an_unclosed_tree_costs_only_itself(tmp_path, good):
    with pytest.warns(ArsrlWarning, match="skipped 2 sentences"):
        sentences = read_text(
            tmp_path, (good + good.replace("))))", ")))")) * 2 + good, skip_bad=True
        )
    assert len(sentences) == 3


def test_skipping_everything_is_an_error(tmp_path):
    with pytest.raises(InputError, match="never closed"):
        read_text(tmp_path, "go (V*\n", skip_bad=True)


BROKEN = (
    COLUMNS + COLUMNS.replace("(V*)", "(V*").replace("(VP*", "(VP") + COLUMNS.replace("(V*)", "")
)


def test_check_lists_every_problem_and_then_counts(cli, tmp_path):
    output = cli("check", saved(tmp_path, "a.conll", BROKEN), status=1).stdout
    assert re.findall(r"a\.conll:(\d+)", output) == ["10", "10", "17"]
    for row in ("sentences +1", "predicates +1", "ARG0 +1", "without a node +0", "lemma +2 +50.0%"):
        assert re.search(row, output)


def test_convert_leaves_earlier_output_alone_unless_it_may_skip(cli, tmp_path):
    corpus, output = saved(tmp_path, "a.conll", BROKEN), saved(tmp_path, "out", "earlier")
    assert "a.conll:10" in cli("convert", corpus, "--output", output, status=1).stderr
    assert output.read_text() == "earlier"
    result = cli("convert", corpus, "--output", output, "--skip-bad")
    assert "skipped 2 sentences" in result.stderr
    assert list(arsrl.read(output)) == read_text(tmp_path, COLUMNS)


def test_convert_from_standard_input(cli):
    result = cli("convert", "-", "--to", "props", input=COLUMNS)
    assert result.stdout.split() == EXAMPLES["props"].split()
    assert "props drops" in result.stderr


def test_an_empty_corpus_gets_a_plain_answer(cli, tmp_path):
    assert cli("check", tmp_path).stdout == "The corpus has no sentences.\n"
    assert cli("convert", "-", input="\n").stderr == "The corpus has no sentences.\n"
    assert cli("label", tmp_path).stderr == "The corpus has no sentences.\n"


@pytest.mark.parametrize("end", ["\x85", "\u2028", "\u2029"])
def test_a_jsonl_line_holds_nothing_at_which_another_tool_would_end_it(tmp_path, end):
    sentence = arsrl.Sentence((arsrl.Token("قال"),), text=f"قال{end}{end}")
    arsrl.write([sentence], path := tmp_path / "out.jsonl")
    assert len(path.read_text("utf-8").splitlines()) == 1
    assert [own.text for own in arsrl.read(path)] == [sentence.text]

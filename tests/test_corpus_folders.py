"""Which files of a folder are read, and what is said of the others."""

import gzip
import json

import pytest

import arsrl
from arsrl.errors import ArsrlWarning, InputError
from corpus_samples import EXAMPLES, MORPHOLOGY, saved

pytestmark = pytest.mark.filterwarnings("error::arsrl.errors.ArsrlWarning")

COLUMNS, TREE, POINTERS = EXAMPLES["conll2012"], EXAMPLES["brackets"], EXAMPLES["propbank"]


def lines(numbers):
    return "".join(json.dumps({"tokens": ["رقم", str(number)]}) + "\n" for number in numbers)


def remarks(path, **options):
    """Return a corpus, and the heading under which each file is named in a warning."""
    with pytest.warns(ArsrlWarning) as caught:
        corpus = arsrl.read(path, **options)
        list(corpus)
    named = (str(warning.message).rpartition(": ") for warning in caught)
    return corpus, {
        file.rpartition("/")[2]: heading
        for heading, _, files in named
        for file in files.split(", ")
    }


def test_a_folder_gives_each_annotation_once_and_names_the_rest(tmp_path):
    saved(tmp_path, "a/d.v4_gold_conll", COLUMNS)
    saved(tmp_path, "a/d.v4_gold_skel", COLUMNS.replace("ARG0", "SKELETON"))
    saved(tmp_path, "a/d.v4_auto_conll", COLUMNS.replace("ARG0", "AUTO"))
    saved(tmp_path, "a/d.props", EXAMPLES["props"])
    saved(tmp_path, "b/أخبار اليوم.PARSE.GZ", gzip.compress(TREE.encode()))
    saved(tmp_path, "b/أخبار اليوم.prop", POINTERS)
    for name in ("README.txt", ".DS_Store", "b/notes.csv"):
        saved(tmp_path, name, "Nothing to read")
    corpus, said = remarks(tmp_path)
    assert [s.propositions[0].arguments[1].role for s in corpus] == ["ARG0", "ARG0"]
    assert list(corpus) == list(corpus)
    assert said == {
        **dict.fromkeys(["README.txt", "notes.csv"], "left out (not a corpus file)"),
        **dict.fromkeys(
            ["d.props", "d.v4_auto_conll", "d.v4_gold_skel"],
            "left out (another file of the same name is read)",
        ),
    }


def test_a_corpus_lists_every_file_that_it_reads(tmp_path):
    names = ["a.parse", "a.prop", "auto/a.parse", "a.mada"]
    contents = [TREE, EXAMPLES["propbank"], TREE, MORPHOLOGY["mada"]]
    paths = [saved(tmp_path, *file) for file in zip(names, contents, strict=True)]
    saved(tmp_path, "b.parse", TREE)
    assert arsrl.read(paths[1], trees=tmp_path / "auto", morphology=paths[3]).files == paths
    skeleton = [saved(tmp_path, "s/d.gold_skel", COLUMNS), saved(tmp_path, "s/d.gold_prop", "")]
    assert arsrl.read(skeleton[0]).files == skeleton


def test_a_name_says_nothing_but_by_its_extension(tmp_path):
    names = ["news.jsonl", "license-disputes.jsonl", "README.jsonl", "news.old.txt"]
    for number, name in enumerate(names):
        saved(tmp_path, name, lines([number]))
    assert len(list(arsrl.read(tmp_path))) == 4


@pytest.mark.parametrize("format", [None, "jsonl"])
def test_backups_and_copies_are_left_out(tmp_path, format):
    saved(tmp_path, "a.jsonl", lines([1, 2]))
    saved(tmp_path, "a - Copy.jsonl", lines([1, 2]))
    saved(tmp_path, "a.jsonl.bak", lines([3]))
    corpus, said = remarks(tmp_path, format=format)
    assert [str(s.source) for s in corpus] == [f"{tmp_path}/a.jsonl:{line}" for line in (1, 2)]
    assert len(list(corpus.with_repeats())) == 4
    assert said == {
        "a - Copy.jsonl": f"left out (a copy of {tmp_path}/a.jsonl)",
        "a.jsonl.bak": f"left out (not a {format or 'corpus'} file)",
    }


def test_a_folder_with_no_known_extension_is_read_by_content(tmp_path):
    saved(tmp_path, "README", "Nothing to read")
    with pytest.raises(InputError, match="README: not in a known corpus format"):
        arsrl.read(tmp_path)
    saved(tmp_path, "train-set", EXAMPLES["conll2005"])
    corpus, said = remarks(tmp_path)
    assert (len(list(corpus)), list(said)) == (1, ["README"])


def test_files_that_give_a_layer_are_not_left_out(tmp_path):
    saved(tmp_path, "a.parse", TREE)
    saved(tmp_path, "a.mada", MORPHOLOGY["mada"])
    saved(tmp_path, "notes.md", "Nothing to read")
    assert list(remarks(tmp_path, morphology=tmp_path)[1]) == ["notes.md"]


def test_two_forms_of_a_corpus_need_a_choice(tmp_path):
    saved(tmp_path, "dev.conll", COLUMNS)
    saved(tmp_path, "dev.jsonl", EXAMPLES["jsonl"])
    with pytest.raises(InputError, match=r"two forms of one corpus.\n.*--format"):
        arsrl.read(tmp_path)
    corpus, said = remarks(tmp_path, format="conll2012")
    assert ([s.document for s in corpus], list(said)) == (["demo"], ["dev.jsonl"])


@pytest.mark.parametrize("copy", [range(1, 9), range(30), range(3), [99, *range(9)]])
def test_an_edited_copy_is_an_error(tmp_path, copy):
    saved(tmp_path, "a.jsonl", lines(range(9)))
    saved(tmp_path, "b.jsonl", lines(copy))
    with pytest.raises(InputError, match=r"b.jsonl:1: this file repeats .*a.jsonl.\n"):
        list(arsrl.read(tmp_path))
    with pytest.warns(ArsrlWarning, match="skipped 1 file"):
        assert len(list(arsrl.read(tmp_path, skip_bad=True))) == 9


def test_two_documents_may_say_the_same_but_a_documents_copy_may_not(tmp_path):
    saved(tmp_path, "news_1.tree", TREE * 2)
    second = saved(tmp_path, "news_2.tree", TREE)
    with pytest.warns(ArsrlWarning, match="news_2.tree:1: .* repeats .*news_1.* both are read"):
        assert len(list(arsrl.read(tmp_path))) == 3
    second.rename(tmp_path / "news_1 - Copy.tree")
    with pytest.raises(InputError, match="repeats the sentences"):
        list(arsrl.read(tmp_path))


def test_a_copy_in_another_format_is_an_error(tmp_path):
    arsrl.write(arsrl.read(saved(tmp_path, "dev.conll", COLUMNS)), tmp_path / "dev.labels.jsonl")
    with pytest.raises(InputError, match="repeats the sentences"):
        list(arsrl.read(tmp_path))


@pytest.mark.parametrize("other", [[0], [0, 1, 2, *range(20, 30)]])
def test_files_may_share_a_few_sentences(tmp_path, other):
    saved(tmp_path, "a.jsonl", lines(range(9)))
    saved(tmp_path, "b.jsonl", lines(other))
    assert len(list(arsrl.read(tmp_path))) == 9 + len(other)


def test_namesakes_that_differ_in_their_vowels_are_an_error(tmp_path):
    saved(tmp_path, "with-vowel/a.tree", TREE * 5)
    saved(tmp_path, "without-vowel/a.tree", TREE.replace("a", "") * 5)
    with pytest.raises(InputError, match="repeats the sentences"):
        list(arsrl.read(tmp_path))
    saved(tmp_path, "prop.txt", POINTERS.replace("demo", "a"))
    with pytest.raises(InputError, match="may point into"):
        arsrl.read(tmp_path)


def test_a_copy_of_a_treebanks_pointers_is_an_error(tmp_path):
    for name, content in {"demo.mrg": TREE, "prop.txt": POINTERS, "prop2.txt": POINTERS}.items():
        saved(tmp_path, name, content)
    with pytest.raises(InputError, match=r"prop2.txt:1: this repeats the predicate of .*txt:1"):
        list(arsrl.read(tmp_path))


@pytest.mark.parametrize("name", ["demo.prop", "prop.txt"])
def test_trees_with_no_propositions_are_named(tmp_path, name):
    saved(tmp_path, "bank/demo.mrg", TREE)
    saved(tmp_path, "bank/other.mrg", "(S (PV nAm))")
    corpus, said = remarks(saved(tmp_path, name, POINTERS), trees=tmp_path / "bank")
    assert len(list(corpus)) == 1
    assert said == {"other.mrg": "left out (no pointer refers to these trees)"}
    saved(tmp_path, f"bank/{name}", POINTERS)
    corpus, said = remarks(tmp_path / "bank")
    assert [sentence.predicates for sentence in corpus] == ["given", "unmarked"]
    assert said == {"other.mrg": "trees with no propositions, and so no roles to learn"}


def test_check_names_every_file_that_is_left_out(cli, tmp_path):
    saved(tmp_path, "a.conll", COLUMNS)
    others = [saved(tmp_path, f"{number}.bak", COLUMNS) for number in range(12)]
    with pytest.warns(ArsrlWarning, match="and 2 more, which `arsrl check` lists"):
        arsrl.read(tmp_path)
    output = cli("check", tmp_path).stdout
    assert all(f"  {path}\n" in output for path in others)

import json
import os
import re
import subprocess
import sys

import pytest

import arsrl
from arsrl import starter
from arsrl.errors import ArsrlWarning, OptionError

TEXT = "وأعلنت الوزارة أمس أنها ستفتتح ثلاثة مستشفيات في القاهرة."


def rows(output):
    return [json.loads(line) for line in output.splitlines()]


def roles(sentence):
    return [[(a["role"], a["text"]) for a in p["arguments"]] for p in sentence["propositions"]]


def test_train_label_and_evaluate(cli, tmp_path):
    model, output = tmp_path / "نموذج جديد.arsrl", tmp_path / "out.jsonl"
    assert cli("train", "starter-train", "--recipe", "diab2008", "--model", model).stdout == ""
    printed = cli("label", "starter-test", "--model", model).stdout
    assert cli("label", "starter-test", "--model", model, "--output", output).stdout == ""
    assert output.read_text("utf-8") == printed
    proposition = rows(printed)[0]["propositions"][0]
    assert {"predicate", "lemma", "arguments"} <= proposition.keys()
    assert {"role", "spans", "text", "score"} <= proposition["arguments"][0].keys()
    assert cli("label", "-", "--model", model, input=printed).stdout == printed
    assert (
        json.loads(cli("evaluate", "starter-test", output, "--json").stdout)["overall"]["f1"] > 70
    )
    refusal = cli("label", "--model", model, "--text", TEXT, status=2)
    assert "--pipeline" in refusal.stderr


def test_a_bad_output_path_fails_before_the_corpus_is_read(cli, tmp_path):
    (tmp_path / "bad.jsonl").write_text('{"tokens": ')
    result = cli("train", tmp_path / "bad.jsonl", "--model", tmp_path / "no" / "m", status=1)
    assert f"{tmp_path / 'no' / 'm'}: No such file" in result.stderr
    result = cli("train", tmp_path / "bad.jsonl", "--model", tmp_path / "bad.jsonl", status=2)
    assert "would be lost" in result.stderr


def test_a_failure_leaves_the_earlier_output_whole(cli, tmp_path):
    corpus, output = tmp_path / "in.jsonl", tmp_path / "out"
    arsrl.write(starter.sentences("test")[:3], corpus)
    corpus.write_text(corpus.read_text("utf-8") + "{\n", "utf-8")
    output.write_text("earlier")
    for command in (["train", corpus, "--model"], ["label", corpus, "--model", "starter", "-o"]):
        assert "in.jsonl:4" in cli(*command, output, status=1).stderr
    assert output.read_text() == "earlier"
    assert sorted(tmp_path.iterdir()) == [corpus, output]


def test_the_demo_shows_roles_and_scores(cli):
    printed = cli("demo").stdout
    assert all(word in printed for word in ("ARG0", "Overall", "model-labelled"))


def test_raw_text_from_a_flag_a_file_and_standard_input(cli, tmp_path):
    result = cli("label", "--model", "starter", "--text", TEXT)
    assert cli("label", "--text", TEXT).stdout == result.stdout
    announce, open_ = roles(rows(result.stdout)[0])
    assert announce[:2] == [("ARG0", "الوزارة"), ("ARGM-TMP", "أمس")]
    assert open_ == [("ARG0", "ها"), ("ARG1", "ثلاثة مستشفيات"), ("ARGM-LOC", "في القاهرة")]
    assert cli("label", "--model", "starter", input=TEXT).stdout == result.stdout

    typed = f"(رويترز) وصل الوفد.\r\n\r\n{TEXT}\r\n"
    (tmp_path / "news.TXT").write_bytes(typed.encode("utf-8-sig"))
    cli("label", tmp_path / "news.TXT", "--model", "starter", "-o", tmp_path / "out.jsonl")
    sentences = list(arsrl.read(tmp_path / "out.jsonl"))
    assert [typed[s.offset :][: len(s.text)] for s in sentences] == ["(رويترز) وصل الوفد.", TEXT]


def test_tokens_and_named_predicates(cli):
    options = ["label", "--model", "starter", "--tokens", "--predicate", 1]
    (sentence,) = rows(cli(*options, input="و افتتح الوزير مدرسة و غادر\n\n").stdout)
    assert [p["predicate"] for p in sentence["propositions"]] == [1]
    labeler = arsrl.load("starter")
    for name in ("ستفتتح", "تَفْتَتِح", "tfttH"):
        (named,) = labeler.label_text(TEXT, predicates=[name])
        assert [named.tokens[p.predicate].word for p in named.propositions] == ["تفتتح"]
    with pytest.warns(ArsrlWarning, match="no token is the predicate كتب"):
        assert next(labeler.label_text(TEXT, predicates=["كتب"])).propositions == ()
    with pytest.raises(OptionError, match="analyzer"):
        labeler.label_text(TEXT, analyzer="other")


def test_a_folder_is_labelled_file_by_file_and_resumes(cli, tmp_path):
    (tmp_path / "in").mkdir()
    for name in "ab":
        arsrl.write(starter.sentences("test")[:3], tmp_path / "in" / f"{name}.jsonl")
    command = ["label", tmp_path / "in", "--model", "starter", "--output-dir", tmp_path / "out"]
    assert "Wrote 2 files" in cli(*command, "--jobs", 1).stderr
    assert "kept 2" in cli(*command, "--jobs", 1).stderr


@pytest.mark.parametrize(
    "line",
    [
        "زار الرئيس بيروت * أمس",
        "(AFP) زار الرئيس بيروت.",
        "الأهلي 2 1 الزمالك في المباراة النهائية",
    ],
)
def test_text_that_looks_a_little_like_a_corpus_is_text(cli, line):
    assert [row["text"] for row in rows(cli("label", "--model", "starter", input=line).stdout)] == [
        line
    ]


def test_the_items_of_a_list_are_lines():
    lines = ["افتتح الوزير مدرسة", "زار الرئيس بيروت"]
    assert [s.text for s in arsrl.load("starter").label_text(lines, one_per_line=True)] == lines


@pytest.mark.skipif(os.name == "nt", reason="needs /dev/stdout")
def test_standard_output_by_name_is_appended_to(tmp_path):
    (log := tmp_path / "log").write_text("earlier\n")
    with log.open("a") as stream:
        command = [sys.executable, "-m", "arsrl", "recipe", "--output", "/dev/stdout"]
        subprocess.run(command, stdout=stream, check=True)
    assert log.read_text().startswith('earlier\nname = "default"')


def test_help_shows_a_switch_without_a_value_and_lists_the_version(cli):
    assert re.search(r"--skip-bad +Skip malformed", cli("label", "--help").stdout)
    assert re.search(r"--version +Show the version", cli("--help").stdout)
    assert re.match(r"arsrl \d+\.\d+", cli("--version").stdout)

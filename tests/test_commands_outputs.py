"""Outputs harm no input, and hold what their names say."""

import gzip
import os
import subprocess
import sys
from pathlib import Path

import pytest

import arsrl
from arsrl import starter
from arsrl.cli import run
from arsrl.errors import InputError, OptionError

SENTENCES = starter.sentences("test")[:3]
LABEL = "label --model starter --to jsonl"
TUNE = "tune --grid roles.c=1"

pytestmark = pytest.mark.filterwarnings("ignore::arsrl.errors.ArsrlWarning")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("f", "far", "trees"):
        Path(folder).mkdir()
    for name in ("c.jsonl", "d.jsonl", "f/a.jsonl", "far/b.jsonl", "diab2008.json"):
        arsrl.write(SENTENCES, name)
    for name in ("x.prop", "trees/c.prop"):
        arsrl.write(SENTENCES, name)
    Path("m.conllu").write_text("1\tكتب\t_\tVERB\t_\t_\t0\troot\t_\t_\n", "utf-8")
    Path("r.toml").write_text(arsrl.load_recipe("diab2008").to_toml(), "utf-8")
    Path("news.txt").write_text("وصل الوفد.", "utf-8")
    Path("m.arsrl").write_text("a model")
    Path("e.dat").write_text("+1 1:1\n-1 2:1\n")
    Path("soft").symlink_to("c.jsonl")
    Path("hard").hardlink_to("f/a.jsonl")
    Path("alias").symlink_to("f")
    Path("f/near").symlink_to("../far")
    Path("f/leaving.jsonl").symlink_to("../new.jsonl")
    Path("entering.jsonl").symlink_to("f/new.jsonl")


def contents():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def succeed(line):
    with pytest.raises(SystemExit, match=r"^0$"):
        run(line.split())


def assert_refused(line, message):
    before = contents()
    with pytest.raises(OptionError, match=message):
        run(line.split())
    assert contents() == before


@pytest.mark.parametrize(
    "line",
    [
        "convert c.jsonl --to props -o c.jsonl",
        "convert c.jsonl -o soft",
        "convert soft -o f/../c.jsonl",
        "convert f -o hard",
        "convert x.parse --to propbank -o x.prop",
        "convert c.jsonl --morphology m.conllu --to jsonl -o m.conllu",
        "convert c.jsonl --trees trees --to jsonl -o trees/c.parse",
        f"{LABEL} x.prop -o x.parse",
        f"{LABEL} news.txt -o news.txt",
        "label c.jsonl --model m.arsrl --to jsonl -o m.arsrl",
        "recipe --model m.arsrl -o m.arsrl",
        "recipe r.toml -o r.toml",
        "train c.jsonl x.prop --model x.parse",
        "train c.jsonl --recipe r.toml --model r.toml",
        "examples x.prop -o x.parse",
        "examples c.jsonl --recipe r.toml -o r.toml",
        "show x.prop --html x.parse",
        "evaluate x.prop c.jsonl --html x.parse",
        "evaluate c.jsonl x.prop -o x.parse",
        f"{TUNE} x.prop -o x.parse",
        f"{TUNE} c.jsonl --recipe r.toml -o r.toml",
        "experiment c.jsonl diab2008.json -o .",
        "svm learn e.dat e.dat",
        "svm classify e.dat m.arsrl m.arsrl",
    ],
)
def test_no_output_replaces_an_input(line):
    assert_refused(line, "is an input, and would be lost")


@pytest.mark.parametrize(
    "line",
    [
        f"{LABEL} f -o f/out.jsonl",
        f"{LABEL} f --output-dir f",
        f"{LABEL} f --output-dir alias/out",
        "convert alias -o f/out.jsonl",
        "convert f -o far/out.jsonl",
        "convert f -o entering.jsonl",
        "convert f -o f/leaving.jsonl",
        "convert c.jsonl --trees trees -o trees/out.jsonl",
        "examples f -o f/train.dat",
        f"{TUNE} f -o f/best.toml",
        "experiment c.jsonl f -o f/results",
    ],
)
def test_no_output_joins_an_input_folder(line):
    assert_refused(line, "is inside the input")


@pytest.mark.parametrize(
    "line",
    [
        "convert c.jsonl -o d.jsonl",
        "convert f -o f/../out.jsonl",
        "show f --html f/page.html",
        "train f --recipe diab2008 --model f/model.arsrl",
    ],
)
def test_other_outputs_are_written_and_replaced(line):
    output = Path(line.split()[-1])
    output.write_text("earlier")
    succeed(line)
    assert output.stat().st_size > 100


@pytest.mark.parametrize("line", ["convert - -o c.jsonl", "svm learn - c.jsonl"])
def test_standard_input_is_not_replaced(cli, line):
    before = contents()
    with Path("c.jsonl").open() as stream:
        assert "is an input" in cli(*line.split(), stdin=stream, status=2).stderr
    assert contents() == before


def test_standard_output_is_not_added_to_an_input():
    before = contents()
    with Path("c.jsonl").open("a") as stream:
        command = [sys.executable, "-m", "arsrl", "convert", "c.jsonl"]
        result = subprocess.run(command, stdout=stream, stderr=subprocess.PIPE, text=True)
    assert "standard output is an input" in result.stderr
    assert contents() == before


def test_a_device_may_be_both_input_and_output(cli):
    assert "no sentences" in cli("convert", os.devnull, "-o", os.devnull).stderr


@pytest.mark.parametrize(
    ("name", "format"),
    [
        ("out.PROPS", "props"),
        ("out.props.gz", "props"),
        ("out.conll", "conll2012"),
        ("out.gold_conll", "conll2012"),
        ("out.conll2005", "conll2005"),
        ("out.prop", "propbank"),
        ("out.txt", "jsonl"),
        ("out", "jsonl"),
    ],
)
def test_the_extension_chooses_the_format(name, format):
    arsrl.write(SENTENCES, Path("far", name), format=format)
    arsrl.write(SENTENCES, Path("f", name))
    succeed(f"convert c.jsonl -o {name}")
    assert len({Path(folder, name).read_bytes() for folder in ("far", "f", ".")}) == 1


def test_label_follows_the_extension_unless_a_format_is_named():
    succeed("label c.jsonl --model starter -o out.props")
    assert "(V*)" in Path("out.props").read_text("utf-8")
    succeed(f"{LABEL} c.jsonl -o out.csv")
    assert Path("out.csv").read_text("utf-8").startswith("{")


@pytest.mark.parametrize("name", ["o.xlsx", "o.XML", "o.xml.gz", "o.html", "o.ann", "o.parse"])
def test_an_extension_that_cannot_be_written_is_refused_before_any_work(name):
    message = r"cannot be written as .*\n.*\.jsonl, \.conll"
    assert_refused(f"convert missing -o {name}", message)
    assert_refused(f"label missing --model missing -o {name}", message)
    with pytest.raises(OptionError, match=message):
        arsrl.write(SENTENCES, name)


def test_the_svm_reads_and_writes_gzip():
    for ending in ("", ".gz"):
        succeed(f"examples c.jsonl --recipe diab2008 -o train{ending}")
        run(f"svm learn -t 5 -C + train{ending} model{ending}".split())
        run(f"svm classify train{ending} model{ending} values{ending}".split())
    for name in ("train", "model", "values"):
        assert gzip.decompress(Path(f"{name}.gz").read_bytes()) == Path(name).read_bytes()
    Path("cut.gz").write_bytes(Path("train.gz").read_bytes()[:-9])
    with pytest.raises(InputError, match=r"cut\.gz: the gzip data is cut"):
        run(["svm", "learn", "cut.gz"])

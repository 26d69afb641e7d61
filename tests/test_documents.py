"""Documents from rows, tables and folders, and what comes out of them."""

import csv
import gzip
import io
import json
import pickle
import sqlite3
from pathlib import Path

import pandas
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import arsrl
from arsrl.cli import run
from arsrl.cli.inputs import opened
from arsrl.corpus.event_table import COLUMNS
from arsrl.documents.rows import Columns, Document
from arsrl.errors import ArsrlWarning, InputError, OptionError
from arsrl.jobs import folder as jobs
from corpus_samples import EXAMPLES, saved

ONE, TWO = "افتتح الوزير مدرسة في بيروت.", "وصل الوفد إلى عمان."
ROWS = [
    {"id": "a", "text": f"{ONE}\n\n{TWO}", "city": "بيروت"},
    {"id": "b", "text": "", "city": ""},
    {"id": "007", "text": f" {TWO}", "city": "عمان"},
]
CLEAN = f"id,text,city\n1,{ONE},x\n2,{TWO},y\n"
EXPECTED = [Document("1", ONE, {"city": "x"}), Document("2", TWO, {"city": "y"})]


@pytest.fixture(scope="module")
def labeler():
    return arsrl.load()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch, labeler):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("arsrl.labeler.load", lambda *_, **__: labeler)


def documents(path, *columns, **options):
    reading = {"format": None, "encoding": "utf-8", "morphology": None, "trees": None} | options
    return list(opened(Path(path), None, may_be_text=True, columns=Columns(*columns), **reading))


def table(content, *columns, name="a.csv", **options):
    return documents(saved(Path(), name, content), *columns, **options)


def label(line):
    with pytest.raises(SystemExit) as stop:
        run(["label", *line.split()])
    assert not stop.value.code


def written(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_document_is_labelled_as_its_text_alone_would_be(labeler):
    labelled = labeler.label_documents(ROWS)
    sentences = list(labelled)
    alone = [sentence for row in ROWS for sentence in labeler.label_text(row["text"])]
    assert [s.propositions for s in sentences] == [s.propositions for s in alone]
    assert [(s.document, s.offset, s.metadata["city"]) for s in sentences] == [
        ("a", 0, "بيروت"),
        ("a", len(ONE) + 2, "بيروت"),
        ("007", 1, "عمان"),
    ]
    assert (labelled.documents, labelled.without_events) == (3, 1)
    assert len({*sentences, *pickle.loads(pickle.dumps(sentences))}) == 3
    arsrl.write(sentences, "a.jsonl")
    assert list(arsrl.read("a.jsonl")) == sentences


def test_rows_of_every_usual_kind_give_the_same(labeler):
    frame = pandas.DataFrame(ROWS)
    database = sqlite3.connect(":memory:")
    frame.to_sql("articles", database, index=False)
    database.row_factory = sqlite3.Row
    as_csv = io.StringIO("\ufeff" + frame.rename(columns={"id": "ID"}).to_csv(index=False))
    expected = list(labeler.label_documents(ROWS))
    for rows in (
        frame,
        frame.set_index("id"),
        frame.itertuples(index=False),
        csv.DictReader(as_csv),
        database.execute("select * from articles"),
    ):
        assert list(labeler.label_documents(rows)) == expected
    database.close()


def test_pandas_gaps_numbers_and_times(labeler):
    days = pandas.to_datetime(["2024-03-01", None, None])
    frame = pandas.DataFrame({"id": [7, None, 9], "body": [ONE, TWO, None], "day": days})
    labelled = labeler.label_documents(frame, text_column="Body")
    sentences = list(labelled)
    assert [s.document for s in sentences] == ["7", "#2"]
    assert labelled.without_events == 1
    assert next(arsrl.events(sentences))["day"] == days[0]
    arsrl.write(sentences, "a.jsonl")
    arsrl.write(sentences, "a.csv")
    assert [s.metadata["day"] for s in arsrl.read("a.jsonl")] == ["2024-03-01T00:00:00", None]
    assert {row["day"] for row in written("a.csv")} == {"2024-03-01 00:00:00", ""}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (ROWS[0], "expected some rows"),
        ([ONE], "(?s)row 1 is .* use label_text"),
        ([{"body": ONE}], "no column `text`, only `body`"),
        ([ROWS[0], {"text": ONE.encode()}], "(?s)row 2: `text` is b.*Decode"),
        ([{"Text": ONE, "TEXT": TWO}], "could both be `text`"),
        (csv.DictReader(["id,text", "1,a,b"]), "row 1: this row has more cells"),
    ],
)
def test_what_is_no_document_is_named(labeler, rows, message):
    with pytest.raises(InputError, match=message):
        list(labeler.label_documents(rows))


def test_documents_with_one_id_stay_two(labeler):
    with pytest.warns(ArsrlWarning, match="several documents have the id `1`") as caught:
        events = list(arsrl.events(labeler.label_documents([{"id": 1, "text": ONE}] * 3)))
    assert len(caught) == 1
    assert {(row["document"], row["sentence_number"]) for row in events} == {("1", 1)}
    assert len(events) == 3 * len(list(arsrl.events(labeler.label_text(ONE))))


def test_further_columns_keep_their_values_and_replace_nothing(labeler):
    own = {"Lemma": "x", "document_Lemma": "y", "at": -35.123456, "tags": ["أ"], "sum": "=1+1"}
    rows = [{"text": ONE, "change": "-2.5"}, {"text": TWO, **own}]
    sentences = list(labeler.label_documents(rows))
    arsrl.write(sentences, "a.csv")
    first, *_, last = written("a.csv")
    assert tuple(last)[: len(COLUMNS)] == COLUMNS
    assert (first["change"], first["sum"]) == ("-2.5", "")
    assert dict(list(last.items())[len(COLUMNS) :]) == {
        "change": "",
        "document_document_Lemma": "x",
        "document_Lemma": "y",
        "at": "-35.123456",
        "tags": '["أ"]',
        "sum": "'=1+1",
    }
    with pytest.warns(ArsrlWarning, match="columns that the first event lacks"):
        arsrl.write(sentences, None, format="csv")


def test_a_corpus_keeps_its_unknown_keys(labeler):
    lines = [
        '{"tokens": ["وصل", "الوفد"], "url": "u", "metadata": {"page": 2}}',
        '{"text": "وصل الوفد", "propositions": [], "metadata": "m", "size": 1e999}',
    ]
    arsrl.write(labeler.label(arsrl.read(saved(Path(), "a.jsonl", "\n".join(lines)))), "b.jsonl")
    expected = [{"page": 2, "url": "u"}, {"metadata": "m", "size": "1e999"}]
    assert [sentence.metadata for sentence in arsrl.read("b.jsonl")] == expected


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + CLEAN.replace(",", ";").replace("\n", "\r\n"),
        "sep=|\n" + CLEAN.replace(",", "|"),
        CLEAN.replace(",", "\t").replace("\n", "\r"),
        CLEAN.replace(",", ", "),
        CLEAN.replace("id,text", '"ID"," Text "'),
        CLEAN.replace("\n", ",,\n,,,,\n\n"),
        "".join(f",{line}\n" for line in CLEAN.splitlines()),
        "أخبار اليوم,,\nExported,2024\n\n" + CLEAN,
        CLEAN.replace("\n2", "\n\ufeffid,text,city\n2").rstrip(),
        gzip.compress(CLEAN.encode()),
    ],
)
def test_a_table_as_people_save_it(content):
    assert table(content) == EXPECTED


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.text(' ,;\t"\r\nأb'), min_size=1, max_size=4),
    st.sampled_from([",", ";", "\t"]),
)
def test_a_table_gives_back_what_a_csv_writer_was_given(texts, delimiter):
    stream = io.StringIO()
    rows = [[str(n), text, "x"] for n, text in enumerate(texts)]
    csv.writer(stream, delimiter=delimiter).writerows([["id", "text", "city"], *rows])
    assert [document.text for document in table(stream.getvalue())] == texts


def test_long_cells_lone_columns_and_tabs_with_no_quoting():
    long = f"{ONE}\n" * 10_000
    assert table(f'id,text\n1,"{long}"\n') == [Document("1", long, {})]
    assert [(d.id, d.text) for d in table("text\na, b\n\nc\n")] == [("#1", "a, b"), ("#2", "c")]
    texts = ['"a" b', '"c', 'd"', '"e']
    unquoted = "id\ttext\n" + "".join(f"{n}\t{text}\n" for n, text in enumerate(texts))
    assert [document.text for document in table(unquoted, name="a.tsv")] == texts


def test_other_names_and_encodings():
    content = CLEAN.replace("id,text", "رقم,النص")
    assert table(content.encode("cp1256"), "النص", "رقم", encoding="cp1256") == EXPECTED
    assert table(content, "النص", "رقم", name="a.txt") == EXPECTED
    with pytest.raises(InputError, match=r"a\.csv:1: there is no column `key`"):
        table(content, "النص", "key")
    with pytest.raises(OptionError, match="are for CSV"):
        table(EXAMPLES["conllu"], "body", name="a.conllu")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "n;body\n1;x\n", ":1: there is no column `text`, only `n`, `body`"),
        ("a.csv", "text,text\na,b\n", ":1: two columns are named `text`"),
        ("a.csv", CLEAN.encode("utf-16"), ":1: this is not utf-8"),
        ("a.csv", CLEAN.encode("utf-16-le"), ":1: this is not utf-8"),
        ("a.csv", CLEAN.encode("cp1256"), ":2: this is not utf-8"),
        ("a.xlsx", b"PK\3\4", "Save it as CSV"),
    ],
)
def test_a_table_that_cannot_be_read_says_why(name, content, message):
    with pytest.raises(InputError, match=message):
        table(content, name=name)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (b"9,a,b,c", "has 4 cells, and the header has 3"),
        (b"9,a", "has 2 cells"),
        (b'9,"a,x', "opens with a quote"),
        (b"9,\xff,x", "not utf-8"),
    ],
)
def test_a_bad_row_is_named_or_skipped_alone(row, message):
    content = CLEAN.encode().replace(b"\n2", b"\n" + row + b"\n2")
    with pytest.raises(InputError, match=f"a.csv:3: .*{message}"):
        table(content)
    with pytest.warns(ArsrlWarning, match="skipped 1 row;"):
        assert table(content, skip_bad=True) == EXPECTED


@pytest.mark.parametrize("bad", ["{", '{"tokens": ["a"]}', '{"text": []}', '{"a": "\\ud83d"}'])
def test_json_lines(bad):
    rows = [{"ID": 1, "text": ONE, "tokens": 6, "city": float("nan")}, {"id": 2}] * 101
    content = "".join(json.dumps(row) + "\n" for row in rows)
    expected = [Document("1", ONE, {"tokens": 6, "city": None}), Document("2", "", {})] * 101
    with pytest.raises(InputError, match=r"a\.jsonl:203: "):
        table(content + bad, name="a.jsonl")
    with pytest.warns(ArsrlWarning, match="skipped 1 row;"):
        assert table(content + bad, name="a.jsonl", skip_bad=True) == expected


@pytest.fixture
def articles():
    saved(Path(), "in/2024/a.txt", f"\ufeff{ONE}\r\n")
    saved(Path(), "in/b.TXT.gz", gzip.compress(TWO.encode()))
    saved(Path(), "in/empty.txt", "")
    saved(Path(), "in/more.csv", f"text,city\n{ONE},x\n{TWO},y\n{ONE},z\n")


def test_a_folder_of_articles(articles, capsys):
    saved(Path(), "in/notes.json", '{"about": "these"}')
    with pytest.warns(ArsrlWarning, match=r"left out .*notes\.json"):
        label("in -o events.csv")
    assert "Labelled 6 documents; 1 had no event." in capsys.readouterr().err
    cities = {row["document"]: row["city"] for row in written("events.csv")}
    assert cities == {"2024/a": "", "b": "", "more#1": "x", "more#2": "y", "more#3": "z"}
    with pytest.raises(OptionError, match="is an input"):
        label("in/more.csv -o in/more.csv")
    label("in/b.TXT.gz -o b.jsonl")
    assert [sentence.document for sentence in arsrl.read("b.jsonl")] == ["b"]


def test_a_folder_with_a_corpus_is_a_corpus(articles):
    saved(Path(), "in/c.conll", EXAMPLES["conll2012"])
    with pytest.warns(ArsrlWarning, match="left out"):
        assert [type(item) for item in documents("in")] == [arsrl.Sentence]
    with pytest.warns(ArsrlWarning, match="left out"):
        assert [d.id for d in documents("in", format="text")] == ["2024/a", "b", "empty"]


def test_a_bad_byte_in_an_article_costs_its_sentence():
    saved(Path(), "in/a.txt", f"{ONE}\nزار X الوفد. {TWO}".encode().replace(b"X", b"\xff"))
    with pytest.raises(InputError, match=r"a\.txt:2: this is not utf-8"):
        label("in -o a.jsonl")
    with pytest.warns(ArsrlWarning, match="skipped 1 sentence;"):
        label("in -o a.jsonl --skip-bad")
    assert [(s.text, s.offset) for s in arsrl.read("a.jsonl")] == [(ONE, 0), (TWO, len(ONE) + 14)]


def test_jobs_give_the_same_and_resume(articles, capsys, monkeypatch):
    monkeypatch.setattr(jobs, "_DOCUMENTS_A_JOB", 2)
    label("in -o all.jsonl")
    label("in --output-dir out --jobs 2")
    names = ["2024/a", "b", "empty", "more", "more.part0002"]
    parts = [Path(f"out/{name}.jsonl").read_bytes() for name in names]
    assert b"".join(parts) == Path("all.jsonl").read_bytes()
    saved(Path(), "in/2024/a.txt", TWO)
    capsys.readouterr()
    label("in --output-dir out --jobs 1")
    said = "Wrote 1 files to out, and kept 4.\nLabelled 6 documents; 1 had no event.\n"
    assert capsys.readouterr().err == said
    label("in/more.csv --output-dir table --jobs 1 --to csv")
    assert {row["document"] for row in written("table/more.part0002.csv")} == {"#3"}


def test_a_cluster_gives_the_same(articles):
    distributed = pytest.importorskip("distributed")
    local = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, processes=False, **local) as cluster:
        label(f"in/more.csv --output-dir out --scheduler {cluster.scheduler_address}")
    label("in/more.csv -o all.jsonl")
    assert Path("out/more.jsonl").read_bytes() == Path("all.jsonl").read_bytes()


@pytest.mark.filterwarnings("ignore:brat drops")
def test_documents_go_to_brat_and_come_back_as_a_corpus():
    label(f"{saved(Path(), 'a.csv', CLEAN)} --to brat --output-dir marked")
    assert [sentence.text for sentence in documents("marked")] == [ONE, TWO]

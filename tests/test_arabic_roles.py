"""The open corpus: its label files, and joining them with invented stand-ins for the sources."""

import hashlib
import io
import json
import re
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from zipfile import ZipFile

import msgspec
import pytest

import arsrl
from arsrl import arabic_roles
from arsrl.arabic_roles import packing, sources
from arsrl.cli import run
from arsrl.errors import ArsrlWarning, InputError, OptionError
from corpus_samples import saved

pytestmark = pytest.mark.filterwarnings("error::arsrl.errors.ArsrlWarning")

ROOT = Path(__file__).parents[1]
ARTICLE = "ar-arz/20170120/ar/doc_1.txt"
REFERENCES = "NTREX-128/newstest2019-ref.arb.txt"
FILES = {
    "ntrex": {
        REFERENCES: "نام الولد\r\nعنوان\r\nنام الحارس\r\n",
        "DOCUMENT_IDS.tsv": "a.1\na.1\nb.2\n",
    },
    "pud": {"ar_pud-ud-test.conllu": "# newdoc id = n1\n# sent_id = n11\n# text = نام القط\n\n"},
    "wikipedia": {ARTICLE: "عنوان\n\nنام الأسد ثم صحا", "ar-arz/20170120/arz/doc_1.txt": "نام"},
}


def sleeping(name, document, text):
    subject = [4, len(text)]
    proposition = {"predicate": [0, 3], "kind": "verb", "passive": False, "lemma": "نام"}
    proposition["arguments"] = [{"role": "ARG0", "span": subject}]
    line = {"id": name, "document": document, "text": text, "tokens": [[0, 3], subject]}
    return line | {"propositions": [proposition]}


LINES = [
    sleeping("ntrex/1", "ntrex/a.1", "نام الولد"),
    sleeping("ntrex/3", "ntrex/b.2", "نام الحارس"),
    sleeping("pud/n11", "pud/n1", "نام القط"),
    sleeping("wikipedia/doc_1.txt/7", "wikipedia/doc_1.txt", "نام الأسد"),
    sleeping("written/s/3", "written/s/1", "نام الطفل"),
    sleeping("written/s/21", "written/s/2", "نام الجد"),
]


def pack(folder, lines):
    corpus = saved(folder, "full.jsonl", "\n".join(map(json.dumps, lines)))
    command = [sys.executable, ROOT / "models/pack_labels.py", corpus, "--folder", folder]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


@pytest.fixture(scope="module")
def packed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("labels")
    assert pack(folder, reversed(LINES)).returncode == 0
    return folder


@pytest.fixture
def labels(packed, monkeypatch):
    monkeypatch.setattr(packing, "LABELS", packed)


def lay_out(folder, naming=lambda name: name):
    for name, files in FILES.items():
        for path, content in files.items():
            saved(folder / naming(name), path, content)
    return folder


def archive_name(name):
    source = sources.SOURCES[name]
    return f"{source.repository.partition('/')[2]}-{source.commit}"


def built(folder, **options):
    count = arabic_roles.build(folder / "roles.jsonl", **options)
    lines = list(map(json.loads, (folder / "roles.jsonl").read_text("utf-8").splitlines()))
    assert count == len(lines)
    return lines


@pytest.mark.parametrize("naming", [str, archive_name])
def test_packed_labels_and_their_sources_give_the_corpus_back(labels, tmp_path, naming):
    assert built(tmp_path, sources=lay_out(tmp_path, naming)) == LINES
    documents = [sentence.document for sentence in arsrl.read(tmp_path / "roles.jsonl")]
    assert documents == [line["document"] for line in LINES]


def test_only_written_sentences_are_packed_with_their_text(packed):
    stored = "".join(path.read_text("utf-8") for path in packed.glob("*.tsv"))
    assert [line["id"] for line in LINES if line["text"] in stored] == [
        "written/s/3",
        "written/s/21",
    ]


@pytest.mark.parametrize("change", [{"id": "news/1"}, {"note": "?"}, {"text": "نام\nالجد"}])
def test_packing_refuses_what_would_not_come_back(tmp_path, change):
    assert "full.jsonl:2: " in pack(tmp_path, [LINES[0], LINES[-1] | change]).stderr
    assert not list(tmp_path.glob("*.tsv"))


def test_a_changed_sentence_is_reported_and_left_out(labels, tmp_path):
    saved(lay_out(tmp_path) / "ntrex", REFERENCES, "\ufeffنام الولد\nعنوان\nقام الحارس\n")
    with pytest.warns(ArsrlWarning, match="1 of 2 sentences .* left out: ntrex/3"):
        assert built(tmp_path, sources=tmp_path) == [LINES[0], *LINES[2:]]


def test_a_wrong_or_missing_source_is_refused(labels, tmp_path):
    (lay_out(tmp_path) / "wikipedia" / ARTICLE).unlink()
    with pytest.raises(InputError, match="none of the sentences"):
        built(tmp_path, sources=tmp_path)
    (tmp_path / "ntrex" / REFERENCES).unlink()
    with pytest.raises(InputError, match=r"(?s)no subfolder.*MicrosoftTranslator/NTREX"):
        built(tmp_path, sources=tmp_path)
    assert not (tmp_path / "roles.jsonl").exists()


def test_the_output_cannot_replace_a_source(labels, tmp_path):
    target = lay_out(tmp_path) / "ntrex" / REFERENCES
    with pytest.raises(OptionError, match="is an input"):
        arabic_roles.build(target, sources=tmp_path)
    assert target.read_bytes().decode() == FILES["ntrex"][REFERENCES]


def test_the_command_writes_the_corpus(labels, tmp_path, capsys):
    with pytest.raises(SystemExit, match="0"):
        run(["corpus", "--sources", str(lay_out(tmp_path))])
    output, messages = capsys.readouterr()
    assert list(map(json.loads, output.splitlines())) == LINES
    assert "6 sentences" in messages


@pytest.fixture
def site(tmp_path, monkeypatch):
    """Serve the sources locally, at GitHub's paths. Give the served folder, and the requests."""
    pooch = pytest.importorskip("pooch")
    served, requests = tmp_path / "site", []
    for name, source in list(sources.SOURCES.items()):
        hashes = {}
        for path in source.files:
            content = FILES.get(name, {}).get(path, "a sheet").encode()
            saved(served / source.repository / "raw" / source.commit / source.folder, path, content)
            hashes[path] = hashlib.sha256(content).hexdigest()
        monkeypatch.setitem(sources.SOURCES, name, msgspec.structs.replace(source, files=hashes))
    with ZipFile(archive := io.BytesIO(), "w") as members:
        for path, content in FILES["wikipedia"].items():
            members.writestr(f"{archive_name('wikipedia')}/{path}", content)
    wikipedia = sources.SOURCES["wikipedia"]
    saved(served / wikipedia.repository, f"archive/{wikipedia.commit}.zip", archive.getvalue())

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            requests.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=served)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setattr(sources, "GITHUB", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr(pooch, "os_cache", lambda name: tmp_path / "cache")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield served, requests
        server.shutdown()


def test_sources_are_announced_and_downloaded_once(labels, site, tmp_path):
    _, events = site
    assert built(tmp_path, report=events.append) == LINES
    announcement, *requests = events
    assert len(re.findall(r"about [\d.]+ MB, CC BY-SA", announcement)) == 3
    assert len(requests) == 4
    assert built(tmp_path, report=events.append) == LINES
    assert events == [announcement, *requests]
    assert not list((tmp_path / "cache").rglob("arz"))


def test_only_what_a_folder_lacks_is_downloaded(site, tmp_path):
    _, requests = site
    folder = arabic_roles.download(lay_out(tmp_path / "sources"))
    assert all("camel_morph" in request for request in requests)
    assert len(list((folder / "camel_morph").rglob("*.csv"))) == len(requests) > 0


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_text("<html>")])
@pytest.mark.parametrize(("name", "pattern"), [("pud", "*.conllu"), ("wikipedia", "*.zip")])
def test_a_failed_download_leaves_nothing_and_can_be_repeated(
    site, tmp_path, name, pattern, damage
):
    (served,) = site[0].rglob(pattern)
    content, folder = served.read_bytes(), tmp_path / "sources"
    damage(served)
    with pytest.raises(arsrl.ArsrlError, match="could not be downloaded"):
        arabic_roles.download(folder, [name])
    assert not [path for path in folder.rglob("*") if path.is_file()]
    served.write_bytes(content)
    assert sources.locate(arabic_roles.download(folder, [name]), name)


@pytest.mark.parametrize("source", ["ntrex", "pud", "wikipedia", "written"])
def test_the_shipped_labels_are_sound_and_as_many_as_the_docs_say(source):
    shipped = packing.read_labels(source)
    counts = dict.fromkeys(["verb", "verb arguments", "noun", "noun arguments"], 0)
    for labels in shipped:
        assert labels.id.startswith(f"{source}/")
        assert (
            packing.digest(labels.text) == labels.hash if source == "written" else not labels.text
        )
        line = labels.on("", "")
        starts, ends = map(set, zip(*line["tokens"], strict=True))
        assert max(ends) <= labels.length
        for found in line["propositions"]:
            spans = sorted([found["predicate"], *(a["span"] for a in found["arguments"])])
            edges = [edge for span in spans for edge in span]
            assert edges == sorted(edges), labels.id
            assert starts.issuperset(edges[::2]) and ends.issuperset(edges[1::2])
            counts[found["kind"]] += 1
            counts[f"{found['kind']} arguments"] += len(found["arguments"])
    assert len({labels.id for labels in shipped}) == len(shipped)
    row = " | ".join(f"{count:,}" for count in (len(shipped), *counts.values()))
    assert f"| `{source}` | {row} |" in (ROOT / "docs/corpus.md").read_text("utf-8")

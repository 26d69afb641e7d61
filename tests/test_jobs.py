"""Labeling a folder, and the job runner on local processes and on a real Dask cluster."""

import json
import os
import socket
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import replace

import pytest

import arsrl
from arsrl import starter
from arsrl.errors import ArsrlWarning, InputError, MissingExtraError, OptionError
from arsrl.experiments.papers import run_experiments
from arsrl.experiments.tuning import tune
from arsrl.jobs.folder import label_folder
from arsrl.jobs.workers import JobError, Workers
from arsrl.sentence import MAX_DEPTH, Constituent
from waiting import until

TRAIN, TEST = starter.sentences("train")[::8], starter.sentences("test")[:24]
NAMES = ["a", "b.1", "more/a", "more/c"]


@pytest.fixture(scope="module")
def labeler():
    return arsrl.train(TRAIN, "moschitti2005")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in/more").mkdir(parents=True)
    for start, name in enumerate(NAMES):
        arsrl.write(TEST[start::4], tmp_path / f"in/{name}.jsonl")
    return tmp_path / "in"


def label(labeler, folder, output="out", **options):
    """Return the names of the files that were written anew."""
    output, options = folder.parent / output, options or {"jobs": 1}
    runs = list(label_folder(labeler, arsrl.read(folder), folder, output, **options))
    assert len(runs) == len(NAMES)
    return sorted(run.files[0].relative_to(output).as_posix() for run in runs if run.is_new)


def assert_labelled(labeler, folder):
    for name in NAMES:
        expected = folder.parent / "expected.jsonl"
        arsrl.write(labeler.label(arsrl.read(folder / f"{name}.jsonl")), expected)
        assert (folder.parent / f"out/{name}.jsonl").read_bytes() == expected.read_bytes()


@pytest.mark.parametrize("count", [1, 2])
def test_each_file_gets_its_own_output(labeler, folder, count):
    assert label(labeler, folder, jobs=count) == [f"{name}.jsonl" for name in NAMES]
    assert_labelled(labeler, folder)
    assert len(list(arsrl.read(folder.parent / "out"))) == len(TEST)


def test_only_what_changed_is_labelled_again(labeler, folder):
    label(labeler, folder)
    labeler.save(folder.parent / "model")
    assert label(arsrl.load(folder.parent / "model"), folder) == []
    arsrl.write(TEST[:2], folder / "a.jsonl")
    (folder.parent / "out/b.1.jsonl").unlink()
    assert label(labeler, folder) == ["a.jsonl", "b.1.jsonl"]
    assert_labelled(labeler, folder)
    assert len(label(arsrl.train(TRAIN[:9], "moschitti2005"), folder)) == 4
    assert len(label(labeler, folder)) == 4
    assert_labelled(labeler, folder)


@pytest.mark.parametrize("is_correction", [False, True])
def test_a_file_that_no_run_wrote_is_refused_before_any_work(labeler, folder, is_correction):
    gold = folder.parent / "out/more/c.jsonl"
    gold.parent.mkdir(parents=True)
    if is_correction:
        label(labeler, folder)
        (folder.parent / "out/a.jsonl").unlink()
    gold.write_text("mine")
    with pytest.raises(OptionError, match=r"c\.jsonl would be lost"):
        label(labeler, folder)
    assert gold.read_text() == "mine"
    assert not (folder.parent / "out/a.jsonl").exists()


def test_a_file_that_appears_during_the_work_is_kept(labeler, folder, tmp_path):
    runs = label_folder(labeler, arsrl.read(folder), folder, tmp_path / "out", jobs=1)
    next(runs)
    (gold := tmp_path / "out/b.1.jsonl").write_text("mine")
    with pytest.raises(OptionError, match="would be lost"):
        next(runs)
    assert gold.read_text() == "mine"


def test_a_stop_just_after_an_output_is_written_resumes(labeler, folder, monkeypatch):
    def replace_and_stop(temporary, target):
        os.replace(temporary, target)  # noqa: PTH105
        if target.suffix == ".jsonl":
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("pathlib.Path.replace", replace_and_stop)
        label(labeler, folder)
    assert label(labeler, folder) == [f"{name}.jsonl" for name in NAMES[1:]]


@pytest.mark.parametrize("count", [1, 2])
def test_a_bad_file_is_named_and_has_no_output(labeler, folder, count):
    with (folder / "more/c.jsonl").open("a") as file:
        file.write("{\n")
    with pytest.raises(InputError, match=r"c\.jsonl:7"):
        label(labeler, folder, jobs=count)
    assert not (folder.parent / "out/more/c.jsonl").exists()
    arsrl.write(TEST[3::4], folder / "more/c.jsonl")
    assert label(labeler, folder) == ["more/c.jsonl"]


def test_a_workers_error_keeps_its_type_and_place(labeler, folder):
    arsrl.write([replace(TEST[0], tree=None)], folder / "b.1.jsonl")
    with pytest.raises(InputError, match=r"b\.1\.jsonl:1: this sentence has no tree"):
        label(labeler, folder, jobs=2)


def test_the_deepest_tree_reaches_a_worker_and_comes_back(labeler, folder):
    tree = TEST[0].tree
    for _ in range(MAX_DEPTH - 20):
        tree = replace(tree, children=(Constituent("S", tree.start, tree.end, tree.children),))
    arsrl.write([replace(TEST[0], tree=tree)], folder / "a.jsonl")
    label(labeler, folder, jobs=2)
    assert_labelled(labeler, folder)


def test_what_a_format_drops_is_said_once(labeler, folder):
    with pytest.warns(ArsrlWarning, match="props drops") as caught:
        assert label(labeler, folder, format="props", jobs=1)[0] == "a.props"
    assert len(caught) == 1


@pytest.mark.filterwarnings("ignore:.*propbank drops")
def test_pointers_replace_their_own_trees_but_not_a_treebank(labeler, folder):
    label(labeler, folder, format="propbank", jobs=1)
    arsrl.write(TEST[:2], folder / "a.jsonl")
    assert label(labeler, folder, format="propbank", jobs=1) == ["a.prop"]
    assert len(list(arsrl.read(folder.parent / "out/a.prop"))) == 2
    (folder.parent / "out/a.parse").write_text("(S (X mine))")
    with pytest.raises(OptionError, match=r"a\.parse would be lost"):
        label(labeler, folder, format="propbank", jobs=1)
    assert (folder.parent / "out/a.parse").read_text() == "(S (X mine))"


@pytest.mark.parametrize("output", ["in", "in/more", "in/../in/new"])
def test_outputs_stay_out_of_the_input(labeler, folder, output):
    with pytest.raises(OptionError, match="inside the input"):
        label(labeler, folder, output)


def test_a_worker_unpacks_what_is_shared_once():
    def count_calls(seen, task, threads):
        seen.append(task)
        return os.getpid(), len(seen)

    results = [outcome.result for outcome in Workers(2).run(count_calls, [], range(8))]
    assert len(set(results)) == 8
    assert os.getpid() not in dict(results)


def test_a_killed_local_worker_is_reported():
    with pytest.raises(JobError, match="fewer --jobs"):
        list(Workers(2).run(lambda *_: os._exit(1), None, range(2)))


@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
def test_a_stop_just_after_a_job_is_handed_out_is_quiet():
    def tasks():
        yield from range(5)
        raise KeyboardInterrupt

    for _ in range(8):
        with pytest.raises(KeyboardInterrupt):
            list(Workers(3).run(lambda shared, task, threads: task, None, tasks()))


def test_a_worker_of_another_release_is_refused(monkeypatch):
    monkeypatch.setattr("arsrl.jobs.workers.__version__", "99")
    with pytest.raises(JobError, match="but this is 99"):
        list(Workers(2).run(lambda *_: None, None, range(2)))


@pytest.fixture
def closed_address():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        yield f"tcp://127.0.0.1:{ours.getsockname()[1]}"


def test_no_dask_or_no_scheduler(closed_address, monkeypatch):
    pytest.importorskip("distributed")
    dask = pytest.importorskip("dask")
    workers = Workers(scheduler=closed_address)
    impatient = dask.config.set({"distributed.comm.timeouts.connect": "100ms"})
    with impatient, pytest.raises(JobError, match="no Dask scheduler answers"):
        list(workers.run(print, None, [1]))
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(MissingExtraError, match=r"\[dask\]"):
        list(workers.run(print, None, [1]))


@pytest.fixture
def cluster(tmp_path_factory):
    """A client, and the processes of two workers by name."""
    distributed = pytest.importorskip("distributed")
    home = tmp_path_factory.mktemp("cluster")
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, *local, "--scheduler-file", "at"]
            process = stack.enter_context(subprocess.Popen(command, cwd=home))
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", "0")
        options = ["--no-nanny", "--nthreads", "1", "--local-directory", "."]
        workers = {name: start("worker", "--name", name, *options) for name in ("one", "two")}
        text = until(lambda: (home / "at").exists() and (home / "at").read_text())
        client = stack.enter_context(distributed.Client(json.loads(text)["address"]))
        client.wait_for_workers(2, timeout=60)
        yield client, workers


def test_a_cluster_that_loses_a_worker_gives_the_local_results(
    cluster, labeler, folder, tmp_path, monkeypatch
):
    client, workers = cluster
    address = client.scheduler.address
    names = {at: worker["name"] for at, worker in client.scheduler_info()["workers"].items()}
    monkeypatch.chdir(tmp_path)  # No relative path means anything to the workers.
    killed = []

    def kill_a_busy_worker(step, done):
        if done and not killed:
            killed.append(until(lambda: [at for at, own in client.processing().items() if own])[0])
            workers[names[killed[0]]].kill()

    grid = {"roles.c": [1, 2, 4]}
    options = {"recipe": "moschitti2005", "folds": 3}
    remote = tune(TRAIN, grid, runs="a", scheduler=address, progress=kill_a_busy_worker, **options)
    assert set(client.nthreads()) == set(names) - {killed[0]}
    assert remote == tune(TRAIN, grid, runs="b", jobs=1, **options)

    remote = run_experiments(TRAIN, TEST, "c", paper="moschitti2005", scheduler=address)
    local = run_experiments(TRAIN, TEST, "d", paper="moschitti2005", jobs=1)
    for table in ("phases", "groups", "systems"):
        assert remote["moschitti2005"][table] == local["moschitti2005"][table]

    label(labeler, folder.relative_to(tmp_path), scheduler=address)
    assert_labelled(labeler, folder)

    client.run_on_scheduler(lambda dask_scheduler: setattr(dask_scheduler, "allowed_failures", 0))
    with pytest.raises(JobError, match="killed several workers"):
        list(Workers(scheduler=address).run(lambda *_: os._exit(1), None, [1]))

"""Independent jobs, on this machine's cores through joblib or on a Dask cluster.

Jobs touch none of the client's files, since a worker may not share its disk. What they all need,
a corpus or a model, goes to each worker once and stays there.
"""

import logging
import pickle
import threading
import time
import uuid
import warnings
import zlib
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib import import_module
from itertools import chain, islice
from pathlib import Path
from queue import SimpleQueue
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from arsrl._core import __version__, cores
from arsrl.errors import ArsrlError, ArsrlWarning, MissingExtraError, OptionError
from arsrl.files import writing_to

Job = Callable[[Any, Any, int], Any]
"""Takes what all jobs share, its own task and a number of threads."""

_MOST_JOBS = 4
"""By default. Each job holds a corpus in memory, and the core can use the other cores."""
_JOBS_A_WORKER = 2
"""One waits while another runs, so that no worker idles as the next task is read."""
_WAIT_SECONDS = 30
_QUEUEING_SECONDS = 2
_RESUME = "Finished work is kept: run the command again to resume."

# A worker runs one job at a time, so that the warnings and CPU time of a job are its own.
_turn = threading.Lock()
_unpacked: dict[str, Any] = {}


class JobError(ArsrlError):
    """A worker or a scheduler was lost, or could not be used."""


class Outcome(NamedTuple):
    """What the job at `position` returned, and what it warned of."""

    position: int
    result: Any
    warnings: list[str]


@dataclass(frozen=True)
class Workers:
    """Where jobs run: in `jobs` local processes, or under the Dask scheduler at an address."""

    jobs: int | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.jobs is not None and self.jobs < 1:
            raise OptionError(f"--jobs is {self.jobs}, but must be at least 1.")
        if self.jobs is not None and self.scheduler is not None:
            raise OptionError("Give --jobs or --scheduler: a cluster uses all of its workers.")

    def run(self, job: Job, shared: object, tasks: Iterable[Any]) -> Generator[Outcome]:
        """Yield the tasks' outcomes as they end. Tasks are drawn only as workers need them."""
        waiting = enumerate(tasks)
        first = list(islice(waiting, self.jobs or min(cores(), _MOST_JOBS)))
        if not first:
            return
        numbered, threads = chain(first, waiting), max(1, cores() // len(first))
        address = self.scheduler
        if address is None and len(first) == 1:
            for position, task in numbered:
                yield _attempt(job, shared, position, task, threads)
            return
        data = zlib.compress(pickle.dumps(shared), zlib.Z_BEST_SPEED)
        ticket = _Ticket(job, uuid.uuid4().hex, __version__, threads if address is None else None)
        # No job starts after an expected failure, but those under way end and are kept.
        failures: list[Exception] = []
        running = 0
        opened = _processes(data, len(first)) if address is None else _cluster(data, address)
        with opened as pool, _queues(pool.executor) as (handed, ended):
            while True:
                room = 0 if failures else _JOBS_A_WORKER * pool.size() - running
                for position, task in _drawn(numbered, max(room, 0), failures):
                    handed.put((_work, pool.parcel, ticket, position, task))
                    running += 1
                if not running:
                    break
                running -= 1
                try:
                    yield ended.get().result()
                except ArsrlError as error:
                    failures.append(error)
        if failures:
            raise failures[0]


@contextmanager
def _queues(executor: Executor) -> Iterator[tuple[SimpleQueue[Any], SimpleQueue[Future[Outcome]]]]:
    """Give a queue for jobs, and one of the futures that have ended.

    A signal that met the caller's thread inside the executor, or with the lock of a running future,
    could hang it for good. So another thread does that work. A signal can't harm these queues.
    """
    handed, ended = SimpleQueue[Any](), SimpleQueue[Future[Outcome]]()

    def hand_on() -> None:
        for job in iter(handed.get, None):
            try:
                future = executor.submit(*job)
            except Exception as error:
                future = Future()
                future.set_exception(error)
            future.add_done_callback(ended.put)

    thread = threading.Thread(target=hand_on, daemon=True)
    thread.start()
    try:
        yield handed, ended
    finally:
        handed.put(None)
        thread.join()


def _drawn(tasks: Iterator[Any], count: int, failures: list[Exception]) -> Iterator[Any]:
    try:
        yield from islice(tasks, count)
    except (ArsrlError, OSError) as error:
        failures.append(error)


class _Ticket(NamedTuple):
    job: Job
    parcel_name: str
    version: str
    threads: int | None
    """`None` for a Dask worker, which has its own number."""


class _Pool(NamedTuple):
    executor: Executor
    parcel: Any
    """Reaches a worker as the pickle of what all jobs share, or as its path."""
    size: Callable[[], int]


def _attempt(job: Job, shared: object, position: int, task: object, threads: int) -> Outcome:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", ArsrlWarning)
        result = job(shared, task, threads)
    return Outcome(position, result, [str(warning.message) for warning in caught])


def _work(parcel: Path | bytes, ticket: _Ticket, position: int, task: object) -> Outcome:
    if ticket.version != __version__:
        raise JobError(
            f"a worker has arsrl {__version__}, but this is {ticket.version}.\n"
            "Install one release on every machine."
        )
    threads = ticket.threads or import_module("distributed").get_worker().state.nthreads
    with _turn:
        if ticket.parcel_name not in _unpacked:
            _unpacked.clear()
            data = parcel.read_bytes() if isinstance(parcel, Path) else parcel
            _unpacked[ticket.parcel_name] = pickle.loads(zlib.decompress(data))
        return _attempt(ticket.job, _unpacked[ticket.parcel_name], position, task, threads)


@contextmanager
def _processes(data: bytes, count: int) -> Iterator[_Pool]:
    from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

    with TemporaryDirectory(prefix="arsrl-") as folder, ProcessPoolExecutor(count) as executor:
        parcel = Path(folder, "shared")
        with writing_to(parcel):
            parcel.write_bytes(data)
        try:
            yield _Pool(executor, parcel, lambda: count)
        except BrokenProcessPool:
            cause = "a worker was killed, perhaps for lack of memory: try fewer --jobs."
            raise JobError(f"{cause}\n{_RESUME}") from None
        except BaseException:
            with suppress(BrokenProcessPool):
                _await_queueing(executor)
            executor.shutdown(kill_workers=True)
            raise


def _await_queueing(executor: Executor) -> None:
    """loky prints a traceback if it is killed with a job not yet queued. It queues in order."""
    last, deadline = executor.submit(int), time.monotonic() + _QUEUEING_SECONDS
    while not (last.running() or last.done()) and time.monotonic() < deadline:
        time.sleep(0.001)


@contextmanager
def _cluster(data: bytes, address: str) -> Iterator[_Pool]:
    # Not through joblib's Dask backend: it runs the jobs here if the cluster has one thread left,
    # and it never reports a job that Dask has given up on.
    try:
        distributed = import_module("distributed")
    except ImportError:
        raise MissingExtraError.naming("distributed", "dask") from None
    try:
        client = distributed.Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise JobError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_WAIT_SECONDS)
        except TimeoutError:
            raise JobError(f"{address} has no workers. Run `dask worker {address}`.") from None
        try:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                # Scattered data dies with its workers. A task stays with the scheduler.
                parcel = client.submit(bytes, data, pure=False)
                executor = client.get_executor(pure=False)
                yield _Pool(executor, parcel, lambda: max(1, len(client.nthreads())))
        except distributed.KilledWorker:
            cause = "one job killed several workers, perhaps for lack of memory."
            raise JobError(f"{cause}\n{_RESUME}") from None
        except (CancelledError, OSError) as error:
            # Closing cancels the client's attempt to reconnect, which it logs with a traceback.
            logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
            cause = str(error) or "its scheduler was lost."
            raise JobError(f"the cluster at {address} failed: {cause}\n{_RESUME}") from None

"""Independent jobs, on this machine's cores through joblib or on a Dask cluster.

Jobs touch none of the client's files, since a worker may not share its disk. What they all need,
a corpus or a model, goes to each worker once and stays there.
"""

import logging
import pickle
import threading
import uuid
import warnings
import zlib
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import closing
from dataclasses import dataclass
from importlib import import_module
from itertools import chain, islice, takewhile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from arsrl._core import __version__
from arsrl.errors import ArsrlError, ArsrlWarning, MissingExtraError, OptionError
from arsrl.files import writing_to

Job = Callable[[Any, Any, int], Any]
"""Takes what all jobs share, its own task and a number of threads."""

_MOST_JOBS = 4
"""By default. Each job holds a corpus in memory, and the core can use the other cores."""
_WAIT_SECONDS = 30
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
        from joblib import cpu_count

        waiting = enumerate(tasks)
        first = list(islice(waiting, self.jobs or min(cpu_count(), _MOST_JOBS)))
        if not first:
            return
        numbered, threads = chain(first, waiting), max(1, cpu_count() // len(first))
        if self.scheduler is None and len(first) == 1:
            yield from (_attempt(job, shared, *item, threads) for item in numbered)
            return
        data = zlib.compress(pickle.dumps(shared), 1)
        ticket = _Ticket(job, uuid.uuid4().hex, __version__, threads)
        failures: list[Exception] = []

        def until_a_failure() -> Iterator[_Call]:
            """Start no job after an expected failure, but let those under way end and be kept."""
            try:
                yield from takewhile(lambda _: not failures, ((ticket, *item) for item in numbered))
            except (ArsrlError, OSError) as error:
                failures.append(error)

        if self.scheduler is None:
            outcomes = _on_processes(data, until_a_failure(), len(first))
        else:
            outcomes = _on_cluster(data, until_a_failure(), self.scheduler)
        with closing(outcomes):
            for outcome in outcomes:
                if isinstance(outcome, ArsrlError):
                    failures.append(outcome)
                else:
                    yield outcome
        if failures:
            raise failures[0]


@dataclass(frozen=True)
class _Ticket:
    job: Job
    parcel_name: str
    version: str
    threads: int
    """For a local process. A Dask worker has its own number."""


_Call = tuple[_Ticket, int, object]


def _attempt(job: Job, shared: object, position: int, task: object, threads: int) -> Outcome:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", ArsrlWarning)
        result = job(shared, task, threads)
    return Outcome(position, result, [str(warning.message) for warning in caught])


def _work(
    parcel: Path | bytes, ticket: _Ticket, position: int, task: object
) -> Outcome | ArsrlError:
    if ticket.version != __version__:
        return JobError(
            f"a worker has arsrl {__version__}, but this is {ticket.version}.\n"
            "Install one release on every machine."
        )
    with _turn:
        if ticket.parcel_name not in _unpacked:
            _unpacked.clear()
            data = parcel.read_bytes() if isinstance(parcel, Path) else parcel
            _unpacked[ticket.parcel_name] = pickle.loads(zlib.decompress(data))
        threads = ticket.threads if isinstance(parcel, Path) else _dask_threads()
        try:
            return _attempt(ticket.job, _unpacked[ticket.parcel_name], position, task, threads)
        except ArsrlError as error:
            return error


def _dask_threads() -> int:
    from distributed import get_worker

    return get_worker().state.nthreads


def _on_processes(
    data: bytes, calls: Iterator[_Call], jobs: int
) -> Generator[Outcome | ArsrlError]:
    from joblib import Parallel, delayed
    from joblib.externals.loky.process_executor import TerminatedWorkerError

    with TemporaryDirectory(prefix="arsrl-") as folder:
        parcel = Path(folder, "shared")
        with writing_to(parcel):
            parcel.write_bytes(data)
        parallel = Parallel(jobs, "loky", return_as="generator_unordered", batch_size=1)
        try:
            yield from parallel(delayed(_work)(parcel, *call) for call in calls)
        except TerminatedWorkerError:
            cause = "a worker was killed, perhaps for lack of memory: try fewer --jobs."
            raise JobError(f"{cause}\n{_RESUME}") from None


def _on_cluster(
    data: bytes, calls: Iterator[_Call], address: str
) -> Generator[Outcome | ArsrlError]:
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

        def submit(function: Callable[..., object], *arguments: object) -> object:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                return client.submit(function, *arguments, pure=False)

        # Scattered data dies with its workers. A task stays with the scheduler, and is run again.
        parcel = submit(bytes, data)
        running = distributed.as_completed(loop=client.loop)
        try:
            while True:
                room = 2 * max(1, len(client.nthreads())) - running.count()
                running.update([submit(_work, parcel, *c) for c in islice(calls, max(room, 0))])
                if running.is_empty():
                    return
                yield next(running).result()
        except distributed.KilledWorker:
            cause = "one job killed several workers, perhaps for lack of memory."
            raise JobError(f"{cause}\n{_RESUME}") from None
        except (CancelledError, OSError) as error:
            # Closing cancels the client's attempt to reconnect, which it logs with a traceback.
            logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
            raise JobError(f"the cluster at {address} failed: {error}\n{_RESUME}") from None

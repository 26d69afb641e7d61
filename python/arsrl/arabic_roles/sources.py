"""The public sources: finding them in a folder, and downloading them. `sources.toml` lists them."""

import sys
import tomllib
from collections.abc import Callable, Iterable
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from zipfile import BadZipFile, ZipFile

import msgspec

from arsrl.errors import ArsrlError, InputError, unknown
from arsrl.files import StrPath

GITHUB = "https://github.com"

Report = Callable[[str], None]


class DownloadError(ArsrlError):
    """A source could not be fetched, or is not what it should be."""


class PublicSource(msgspec.Struct, frozen=True):
    repository: str
    commit: str
    licence: str
    megabytes: float
    folder: str = ""
    files: dict[str, str] = {}

    @property
    def address(self) -> str:
        return f"{GITHUB}/{self.repository}"

    def paths(self, root: Path) -> list[Path]:
        """Return what a copy of the repository at `root` must have."""
        return [root / self.folder / name for name in self.files] or [root / self.folder]

    def is_at(self, root: Path) -> bool:
        return all(path.exists() for path in self.paths(root))


SOURCES = msgspec.convert(
    tomllib.loads(Path(__file__).with_name("sources.toml").read_text("utf-8")),
    dict[str, PublicSource],
)


def say(message: str) -> None:
    print(message, file=sys.stderr)


def locate(folder: Path, name: str) -> list[Path]:
    """Find a source's files in a subfolder of any name, as a clone or an archive has its own."""
    source = SOURCES[name]
    for root in (folder / name, *sorted(folder.iterdir())):
        if source.is_at(root):
            return source.paths(root)
    raise InputError(
        f"{folder} has no subfolder that holds {' and '.join(map(str, source.paths(Path())))}.\n"
        f"Put a copy of {source.address} there, at commit {source.commit[:7]}, or leave out "
        "--sources to download it."
    )


def download(
    folder: StrPath | None = None, names: Iterable[str] | None = None, *, report: Report = say
) -> Path:
    """Download the sources that `folder` lacks, and return it. The default is the user's cache.

    Each source gets a subfolder of its name, laid out as its repository is: `ntrex`, `pud`,
    `wikipedia` and `camel_morph`, or only the `names` given. `report` first hears what is missing.
    """
    wanted = list(SOURCES if names is None else names)
    for name in wanted:
        if name not in SOURCES:
            raise unknown("source", name, SOURCES)
    home = _cache() if folder is None else Path(folder)
    missing = {
        home / name: SOURCES[name] for name in wanted if not SOURCES[name].is_at(home / name)
    }
    if missing:
        lines = (f"  {s.address}: about {s.megabytes:g} MB, {s.licence}" for s in missing.values())
        report("\n".join([f"Downloading to {home}:", *lines]))
    for root, source in missing.items():
        if source.files:
            base = PurePosixPath("raw", source.commit, source.folder)
            _fetch(f"{source.address}/{base}/", source.files, root / source.folder)
        else:
            _fetch_folder(source, root / source.folder)
    return home


def _cache() -> Path:
    import pooch

    return Path(pooch.os_cache("arsrl"), "sources")


def _fetch(base_url: str, hashes: dict[str, str] | dict[str, None], folder: Path) -> None:
    """Each file appears whole or not at all."""
    import pooch

    folder.mkdir(parents=True, exist_ok=True)
    store = pooch.Pooch(folder, base_url, registry=hashes)
    for name in hashes:
        try:
            store.fetch(name)
        except (OSError, ValueError) as error:  # The latter is a wrong hash.
            raise _failure(base_url + name, error) from None


def _fetch_folder(source: PublicSource, target: Path) -> None:
    """GitHub does not promise the same bytes for an archive, so it has no hash."""
    base_url, name = f"{source.address}/archive/", f"{source.commit}.zip"
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=target.parent) as scratch:
        _fetch(base_url, {name: None}, Path(scratch))
        inside = f"{PurePosixPath(source.repository).name}-{source.commit}/{source.folder}/"
        try:
            with ZipFile(Path(scratch, name)) as archive:
                members = [member for member in archive.namelist() if member.startswith(inside)]
                archive.extractall(scratch, members)
        except BadZipFile as error:
            raise _failure(base_url + name, error) from None
        if not members:
            raise _failure(base_url + name, f"The archive has no {inside}")
        Path(scratch, inside).rename(target)


def _failure(url: str, cause: object) -> DownloadError:
    return DownloadError(
        f"{url} could not be downloaded.\n{cause}\n"
        "Try again, or get the sources in another way and name their folder with --sources."
    )

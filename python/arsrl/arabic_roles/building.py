"""`build`: the labels joined with their text."""

import json
import warnings
from pathlib import Path

from arsrl.arabic_roles import texts
from arsrl.arabic_roles.packing import WRITTEN, digest, read_labels
from arsrl.arabic_roles.sources import SOURCES, Report, download, locate, say
from arsrl.errors import ArsrlWarning, InputError
from arsrl.files import StrPath, text_output
from arsrl.overwriting import protect

_IDS_IN_A_WARNING = 5


def build(output: StrPath | None, *, sources: StrPath | None = None, report: Report = say) -> int:
    """Write the corpus as JSONL in the span layout, and return the number of its sentences.

    `sources` is a folder with a subfolder for each public source. Without it they are downloaded,
    once, after `report` is told what they are. A sentence that is not as it was when it was
    labelled is left out, with a warning. An `output` of `None` is standard output.
    """
    count = 0
    with text_output(output) as stream:
        folder = download(names=texts.PUBLIC, report=report) if sources is None else Path(sources)
        paths = {name: locate(folder, name) for name in texts.PUBLIC}
        inputs = [path for found in paths.values() for path in found]
        protect([output] if output else [], files=inputs, folders=inputs)
        lookups = {name: opener(*paths[name]) for name, opener in texts.PUBLIC.items()}
        for name, lookup in (lookups | {WRITTEN: texts.written}).items():
            labelled, changed = read_labels(name), []
            for labels in labelled:
                found = lookup(labels)
                if digest(found.text) == labels.hash:
                    print(json.dumps(labels.on(*found), ensure_ascii=False), file=stream)
                    count += 1
                else:
                    changed.append(labels.id)
            if changed:
                _report_changed(name, paths[name][0], changed, len(labelled))
    return count


def _report_changed(name: str, path: Path, changed: list[str], total: int) -> None:
    source = SOURCES[name]
    advice = f"Check that it is from {source.address} at commit {source.commit[:7]}."
    if len(changed) == total:
        raise InputError(f"{path} has none of the sentences that were labelled.\n{advice}")
    shown = ", ".join(changed[:_IDS_IN_A_WARNING]) + ", …" * (len(changed) > _IDS_IN_A_WARNING)
    warnings.warn(
        f"{path}: {len(changed):,} of {total:,} sentences are missing or changed, and are left "
        f"out: {shown}.\n{advice}",
        ArsrlWarning,
        stacklevel=3,
    )

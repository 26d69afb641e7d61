"""Turn labelled sentences into the label files of `arabic-roles`, which hold no public text.

    arsrl corpus --output roles.jsonl
    python models/pack_labels.py roles.jsonl more.jsonl

The inputs are JSONL in the span layout, with `id`, `text` and `tokens`. Each proposition has `kind`
and `lemma`, and a verb also `passive`. docs/corpus.md says how ids are made. A later line replaces
an earlier one of its id. The files in python/arsrl/arabic_roles/labels/ are replaced, so give the
present corpus too. Afterwards `arsrl corpus` names any sentence that is not where its id says.
"""

import argparse
import json
import re
import sys
from pathlib import Path

from arsrl.arabic_roles.packing import Labels, Line
from arsrl.files import text_output

FOLDER = Path(__file__).parents[1] / "python/arsrl/arabic_roles/labels"
ID = re.compile(r"ntrex/\d+|pud/\w+|wikipedia/[\w.]+/\d+|written/\w+/\d+")


def packed(line: Line) -> Labels:
    """Refuse a sentence that would not come back as it is."""
    if not ID.fullmatch(line["id"]):
        raise ValueError(f"the id must match {ID.pattern}")
    row = str(Labels.of(line))
    labels = Labels.parse(row)
    if re.search(r"[\r\n]", row) or labels.on(line["text"], "") != line | {"document": ""}:
        raise ValueError("it has a key, a value or a line break that the label files cannot hold")
    return labels


def in_order(name: str) -> list[str | int]:
    return [int(part) if part.isdigit() else part for part in re.split(r"(\d+)", name)]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpora", nargs="+", type=Path)
    parser.add_argument("--folder", type=Path, default=FOLDER, help="where the label files go")
    arguments = parser.parse_args()
    sources: dict[str, dict[str, Labels]] = {}
    for path in arguments.corpora:
        for number, row in enumerate(path.read_text("utf-8-sig").split("\n"), 1):
            if row.strip():
                try:
                    labels = packed(json.loads(row))
                except (KeyError, TypeError, ValueError) as error:
                    sys.exit(f"{path}:{number}: this sentence cannot be packed: {error!r}")
                sources.setdefault(labels.id.partition("/")[0], {})[labels.id] = labels
    for source, sentences in sources.items():
        with text_output(arguments.folder / f"{source}.tsv") as stream:
            stream.writelines(f"{sentences[name]}\n" for name in sorted(sentences, key=in_order))
        print(f"{source}: {len(sentences):,} sentences")


if __name__ == "__main__":
    main()

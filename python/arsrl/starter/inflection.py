"""The inflected forms of a stem, in vocalized Buckwalter, with their Arabic Treebank tags."""

from collections.abc import Iterator
from typing import NamedTuple

NOMINALS = ("NOUN", "NOUN_NUM", "NOUN_QUANT", "NOUN_PROP", "ADJ", "ADJ_COMP", "ADJ_NUM")


class Form(NamedTuple):
    """An inflected word. `+` separates its morphemes, and their tags."""

    vocalized: str
    tag: str


# The endings in the nominative, the accusative and the genitive.
_CASES = ("NOM", "ACC", "GEN")
_SOUND = {
    "MASC_PL": (("uwna", "iyna", "iyna"), ("uw", "iy", "iy")),
    "MASC_DU": (("Ani", "ayoni", "ayoni"), ("A", "ayo", "ayo")),
    "FEM_DU": (("atAni", "atayoni", "atayoni"), ("atA", "atayo", "atayo")),
}
_PERFECT = {
    "3FS": "at",
    "3MD": "A",
    "3FD": "atA",
    "3MP": "uwA",
    "3FP": "na",
    "1P": "nA",
    "1S": "tu",
}
_PREFIXES = {"3MS": "y", "3FS": "t", "3MD": "y", "3FD": "t", "3MP": "y", "1P": "n", "1S": ">"}
_SUFFIXES = {
    "ه": ("hu", "3MS", "him"),
    "ها": ("hA", "3FS", "her"),
    "هما": ("humA", "3D", "them both"),
    "هم": ("hum", "3MP", "them"),
    "نا": ("nA", "1P", "us"),
}
# The treebank tags these as nouns, but the pronouns that follow them as it does after prepositions.
_PREPOSITIONAL = {"maE", "bayon", "baEod", "qabol", "xilAl", "Did~", "Hawol", ">amAm", "ladaY"}


def nominal_forms(
    stem: str, tag: str, *, singular: bool, article: bool, construct: bool
) -> Iterator[Form]:
    """Decline a stem. `^` ends a diptote, and only a singular takes dual and plural endings."""
    diptote, stem = stem.endswith("^"), stem.rstrip("^")
    adjective, definite = tag.startswith("ADJ"), article or construct
    caseless = tag == "NOUN_PROP" and not article
    if article:
        stem, tag = f"Al+{stem}", f"DET+{tag}"

    def declined(base: str, tag: str, definite_endings: str, indefinite: str) -> Iterator[Form]:
        if caseless:
            yield Form(base, tag)
            return
        state, endings = ("DEF", definite_endings) if definite else ("INDEF", indefinite)
        for case, ending in zip(_CASES, endings.split(), strict=True):
            yield Form(f"{base}+{ending}", f"{tag}+CASE_{state}_{case}")

    def sound(base: str, *kinds: str) -> Iterator[Form]:
        for kind in kinds:
            tens = (tag, kind) == ("NOUN_NUM", "MASC_PL")  # They govern a noun, but keep their n.
            bound = construct and not article and not tens
            for case, ending in zip(_CASES, _SOUND[kind][bound], strict=True):
                yield Form(f"{base}+{ending}", f"{tag}+NSUFF_{kind}_{case}{'_POSS' * bound}")

    base = stem.removesuffix("ap")
    if stem.endswith("At"):
        yield from declined(f"{stem[:-2]}+At", f"{tag}+NSUFF_FEM_PL", "u i i", "N K K")
    elif stem.endswith("Ap"):
        yield from declined(f"{stem[:-1]}+p", f"{tag}+NSUFF_FEM_SG", "u a i", "N F K")
    elif stem.endswith("uwna"):
        yield from sound(stem[:-4], "MASC_PL")
    elif stem[-1] in "YAaiuo" or stem.endswith("uw"):
        yield Form(stem, tag)
    else:
        feminine = base != stem
        if stem.endswith("iy"):  # A defective stem shows only the accusative.
            yield Form(stem if definite or caseless else f"{stem[:-2]}K", tag)
            yield from list(declined(stem, tag, "u a i", "N AF K"))[1:2]
        elif not feminine:
            indefinite = "u a a" if diptote else "N F K" if stem[-2:] in ("A'", "a>") else "N AF K"
            yield from declined(stem, tag, "u a i", indefinite)
        if feminine or (adjective and singular):
            yield from declined(f"{base}+ap", f"{tag}+NSUFF_FEM_SG", "u a i", "N F K")
        if singular and not caseless:
            yield from declined(f"{base}+At", f"{tag}+NSUFF_FEM_PL", "u i i", "N K K")
            if feminine or adjective:
                yield from sound(base, "FEM_DU")
            if not feminine:
                yield from sound(base, "MASC_PL", "MASC_DU")


def perfect_forms(stem: str, tag: str) -> Iterator[Form]:
    """Conjugate a perfect stem in the third and the first person."""
    weak = stem[-1] in "AY"
    yield Form(stem if weak else f"{stem}+a", f"{tag}+PVSUFF_SUBJ:3MS")
    for subject, ending in _PERFECT.items():
        base = stem
        if weak:
            base = stem[:-1].removesuffix("a")
            if subject == "3MP":
                ending = "awoA"
            elif not ending.startswith("at"):
                base += ("ay" if stem[-1] == "Y" else "aw") + "o" * (ending != "A")
        elif stem.endswith("iy") and subject == "3MP":
            base = stem[:-2]
        yield Form(f"{base}+{ending}", f"{tag}+PVSUFF_SUBJ:{subject}")


def imperfect_forms(stem: str, tag: str, mood: str) -> Iterator[Form]:
    """Conjugate an imperfect stem, given with its `ya` or `yu`, in the mood `I`, `S` or `J`."""
    vowel, stem = stem[1], stem[2:]
    weak = stem.endswith(("iy", "uw", "aY"))
    joint = "I" if mood == "I" else "SJ"
    for subject, prefix in _PREFIXES.items():
        base, suffix = stem, f"IVSUFF_MOOD:{mood}"
        if subject.endswith("D"):
            base = stem.replace("Y", "y")
            ending, suffix = "Ani" if mood == "I" else "A", f"IVSUFF_SUBJ:D_MOOD:{joint}"
        elif subject == "3MP":
            base = stem[:-2] if weak else stem
            ending = ("awo" if stem.endswith("Y") else "uw") + ("na" if mood == "I" else "A")
            suffix = f"IVSUFF_SUBJ:MP_MOOD:{joint}"
        elif weak:
            base = stem[:-1] if mood == "J" else stem
            ending = "a" if mood == "S" and not stem.endswith("Y") else ""
        else:
            ending = {"I": "u", "S": "a", "J": "a" if stem.endswith("~") else "o"}[mood]
        yield Form(f"{prefix}{vowel}+{base}+{ending}".rstrip("+"), f"IV{subject}+{tag}+{suffix}")


def suffixed_pronoun(word: str, host: Form, host_lemma: str) -> tuple[Form, str, str] | None:
    """Return the form, lemma and gloss of a pronoun attached to `host`, if `word` is one."""
    if word not in _SUFFIXES:
        return None
    lemma, agreement, gloss = _SUFFIXES[word]
    if host.tag.startswith(("PV", "IV")):
        tag = f"{host.tag[:2]}SUFF_DO:{agreement}"
    elif host.tag.startswith(NOMINALS) and host_lemma not in _PREPOSITIONAL:
        tag = f"POSS_PRON_{agreement}"
    else:
        tag = f"PRON_{agreement}"
    fronted = host.vocalized.endswith(("i", "iy", "ayo")) or (
        host.tag == "PREP" and host.vocalized.endswith("Y")
    )
    return Form(lemma.replace("hu", "hi") if fronted else lemma, tag), lemma, gloss

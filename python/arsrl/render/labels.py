"""The short texts and the colours that both the terminal and the pages put beside the words."""

import re
from functools import lru_cache

from arsrl.arabic.role_meanings import role_meanings
from arsrl.render.words import visible
from arsrl.sentence import Argument, Morphology, Proposition, Sentence, role_key

_NAMES = {
    "person": {"1": "1st person", "2": "2nd person", "3": "3rd person"},
    "gender": {"MASC": "masculine", "FEM": "feminine"},
    "number": {"S": "singular", "D": "dual", "P": "plural"},
    "definiteness": {"DEF": "definite", "INDEF": "indefinite"},
    "case": {"NOM": "nominative", "ACC": "accusative", "GEN": "genitive", "ACCGEN": "oblique"},
    "mood": {"I": "indicative", "S": "subjunctive", "J": "jussive", "SJ": "subjunctive/jussive"},
}
MODEL_WRITTEN = "(model-written)"
_COLOURS = {"ARG0": "blue", "ARG1": "yellow", "ARG2": "green"}


@lru_cache(maxsize=1024)
def colour(role: str) -> str:
    """Return a role's colour: one each for the three commonest, the other core roles and the rest.

    >>> colour("A0"), colour("R-ARG0"), colour("ARG4"), colour("ARGM-TMP")
    ('blue', 'blue', 'cyan', 'magenta')
    """
    base = role_key(role).removeprefix("R-")[:4]
    return _COLOURS.get(base, "cyan" if base[3:].isdigit() else "magenta")


def inflection(morphology: Morphology) -> str:
    """Spell out the six inflectional features.

    >>> inflection(Morphology(person="3", gender="FEM", number="S"))
    '3rd person feminine singular'
    """
    values = ((names, getattr(morphology, feature)) for feature, names in _NAMES.items())
    return visible(" ".join(names.get(value, value) for names, value in values if value))


def implicit(argument: Argument) -> str:
    """Describe an argument that has no words."""
    agreement = inflection(argument.agreement) if argument.agreement else ""
    return f"dropped subject, {agreement}" if agreement else "implicit"


def short_gloss(gloss: str | None) -> str:
    """Close up a treebank gloss and leave out its grammatical notes.

    >>> short_gloss("the + student + [def.nom.]")
    'the+student'
    """
    return visible(re.sub(r" ?\+ ?\[[a-z.]+\.\]", "", gloss or "").replace(" + ", "+"))


def predicate_name(sentence: Sentence, proposition: Proposition) -> str:
    """Return `lemma.roleset`, with the word or its position where there is no lemma."""
    token = sentence.tokens[proposition.predicate]
    name = proposition.lemma or token.word or f"#{proposition.predicate}"
    return visible(f"{name}.{proposition.roleset}" if proposition.roleset else name)


def grammar(proposition: Proposition) -> str:
    """Return a proposition's kind, voice and tense. Its negation is shown apart, to stand out.

    >>> grammar(Proposition(0, kind="noun", tense="past"))
    'event noun, past'
    """
    kind = "event noun" if proposition.kind == "noun" else proposition.kind
    return ", ".join(filter(None, [kind, proposition.voice, proposition.tense]))


def meanings(sentence: Sentence, proposition: Proposition) -> dict[str, str]:
    """Say what the proposition's numbered roles mean, if the numbering is one that is described."""
    if sentence.numbering is None or not proposition.lemma:
        return {}
    roles = {argument.role for argument in proposition.arguments}
    return {role: said for role, said in role_meanings(proposition.lemma).items() if role in roles}

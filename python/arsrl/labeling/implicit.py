"""The dropped subject of an Arabic verb."""

from collections.abc import Sequence

from arsrl.features.frame import Frame
from arsrl.features.heads import VERBS
from arsrl.labeling.lexicon import PredicateLexicon
from arsrl.sentence import Argument, Morphology


def dropped_subject(
    frame: Frame, roles: Sequence[str], lexicon: PredicateLexicon
) -> Argument | None:
    """Return the subject that only the verb's inflection shows, if no words stand for it.

    `frame.candidates` are the arguments that were found, and `roles` are theirs.
    """
    parse = frame.parse
    verb = parse.morphology[frame.predicate]
    if not (parse.is_arabic and verb.person and parse.tags[frame.predicate] in VERBS):
        return None
    # A verb whose subject is a clause, such as "it is possible that", is always masculine singular.
    has_clause = any(parse.labels[node] == "SBAR" for node in frame.candidates)
    may_be_impersonal = has_clause and (verb.person, verb.gender, verb.number) == ("3", "MASC", "S")
    role = lexicon.subject_role(frame, guess=not may_be_impersonal)
    if role is None or role in roles or f"R-{role}" in roles:
        return None
    if any(parse.kinds[node] == "NP:NOM" and node in frame.dependents for node in frame.candidates):
        return None
    agreement = Morphology(person=verb.person, gender=verb.gender, number=verb.number)
    return Argument(role, (), agreement=agreement)

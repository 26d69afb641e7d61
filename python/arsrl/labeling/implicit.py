"""The dropped subject of an Arabic verb."""

from collections.abc import Mapping, Sequence

from arsrl.arabic.verb_groups import Clauses
from arsrl.features.frame import Frame
from arsrl.labeling.lexicon import PredicateLexicon
from arsrl.labeling.roles import group_of
from arsrl.sentence import Argument, Morphology, Proposition

_NOT_SUBJECTS = ("PP", "SBAR", "S", "VP", "WHPP", "WHADVP", "ADVP")


def dropped_subject(
    frame: Frame, roles: Mapping[int, str], heads: Sequence[Proposition], lexicon: PredicateLexicon
) -> Argument | None:
    """Return the subject that only the verb's inflection shows, if no words stand for it.

    `roles` are those of the nodes that were found to be arguments. `heads` are the sentence's
    predicates, as the labeler has them.
    """
    parse = frame.parse
    verb = parse.morphology[frame.predicate]
    if not (parse.is_arabic and verb.person and frame.kind == "verb"):
        return None
    # An auxiliary's subject is its main verb's.
    if not roles and Clauses(parse.sentence.tokens, heads).only_helps(frame.predicate):
        return None
    # A verb whose subject is a clause, such as "it is possible that", is always masculine singular.
    has_clause = any(parse.labels[node] == "SBAR" for node in roles)
    may_be_impersonal = has_clause and (verb.person, verb.gender, verb.number) == ("3", "MASC", "S")
    role = lexicon.subject_role(frame, guess=not may_be_impersonal)
    if role is None or not {role, f"R-{role}"}.isdisjoint(roles.values()):
        return None
    if verb.person == "3" and any(_is_subject(frame, *pair) for pair in roles.items()):
        return None
    agreement = Morphology(person=verb.person, gender=verb.gender, number=verb.number)
    return Argument(role, (), agreement=agreement)


def _is_subject(frame: Frame, node: int, role: str) -> bool:
    """Tell whether an argument is the verb's subject, under another role than is usual."""
    parse = frame.parse
    if parse.kinds[node] == "NP:NOM" and node in frame.dependents:
        return True
    # An object that stands first leaves a pronoun behind to take its role, unless it is "what".
    is_nominal = parse.labels[node] not in _NOT_SUBJECTS and parse.tags[parse.heads[node]] != "WP"
    return node < frame.node and group_of(role) == "AX" and is_nominal

"""Templates that help to find the noun phrase for which a verb's dropped subject stands."""

import numpy as np

from arsrl._core import Strings
from arsrl.arabic.agreement import agreement_of, may_be_subject
from arsrl.features.batch import Batch
from arsrl.features.frame import Frame
from arsrl.features.tables import Indices, Mask, tabulated
from arsrl.features.templates import predicate_template, template
from arsrl.heads import VERBS

_MOST = 3
_NEAR = 4
"""Ancestors."""
_ANSWERS = Strings(["no", "yes"])


def _fits(batch: Batch) -> Mask:
    return batch.tokens.may_be_subjects(batch.heads, batch.predicates) & batch.labels.equals("NP")


@template
def fits_predicate(batch: Batch) -> Strings:
    """Whether a noun phrase has the person, gender and number to be the predicate's subject."""
    return _ANSWERS[_fits(batch).astype(np.intp)].where(batch.labels.equals("NP"), "-")


@template
def head_inflection(batch: Batch) -> Strings:
    """The head word's person, gender and number."""
    return batch.tokens.inflections[batch.heads]


@template
def predicate_inflection(batch: Batch) -> Strings:
    """The predicate's person, gender and number."""
    return batch.tokens.inflections[batch.predicates]


def _ranked(batch: Batch, counted: Mask) -> tuple[Indices, Indices]:
    """Count the `counted` candidates that are nearer to the predicate, and all of its frame's."""
    order = np.lexsort((batch.candidates, -batch.tops, batch.owners))
    totals = np.bincount(batch.owners[counted], minlength=len(batch.frames))
    ranks = np.empty_like(order)
    ranks[order] = counted[order].cumsum() - counted[order]
    ranks -= (totals.cumsum() - totals)[batch.owners]
    return ranks.clip(max=_MOST), totals[batch.owners].clip(max=_MOST)


@template
def antecedent_rank(batch: Batch) -> Strings:
    """Its place among the earlier candidates that fit the predicate, from the nearest."""
    counted = _fits(batch) & (batch.candidates < batch.predicate_nodes)
    return tabulated(str, _ranked(batch, counted)[0]).where(counted, "-")


@template
def nominative_rank(batch: Batch) -> Strings:
    """The same among those in no other case than the nominative, and their number: `0/2`."""
    kinds = batch.nodes.kinds[batch.candidates]
    counted = _fits(batch) & (batch.candidates < batch.predicate_nodes)
    counted &= ~(kinds.equals("NP:ACC") | kinds.equals("NP:GEN"))
    ranks, totals = _ranked(batch, counted)
    outside = tabulated("-{}".format, totals.clip(max=1))
    return tabulated("{}/{}".format, ranks, totals).where(counted, outside)


def _of_hosts(batch: Batch, hosts: Indices, values: Strings) -> Strings:
    is_verb = batch.nodes.have_label(*VERBS)[batch.nodes.of_tokens[hosts]]
    return values.where(hosts != batch.predicates, "self").where(is_verb, "-")


def _hosts(batch: Batch) -> Indices:
    return batch.nodes.content_heads[batch.nodes.parents[batch.candidates]]


@template
def host_lemma(batch: Batch) -> Strings:
    """The lemma or tag of the verb that heads the candidate's parent."""
    hosts, tokens = _hosts(batch), batch.tokens
    return _of_hosts(batch, hosts, tokens.feature("lemma")[hosts] | tokens.tags[hosts])


@template
def host_agrees(batch: Batch) -> Strings:
    """Whether that verb has the predicate's person, gender and number."""
    hosts = _hosts(batch)
    agrees = batch.tokens.inflections[hosts].equals(predicate_inflection(batch))
    return _of_hosts(batch, hosts, _ANSWERS[agrees.astype(np.intp)])


@predicate_template
def own_noun_phrases(frame: Frame) -> str:
    """The side and the `kind` of each dependent noun phrase, with `=` if it fits the predicate."""
    parse = frame.parse
    verb, names = agreement_of(parse.morphology[frame.predicate]), []
    for node in frame.dependents:
        if parse.labels[node] == "NP":
            fits = may_be_subject(agreement_of(parse.morphology[parse.heads[node]]), verb)
            names.append(f"{'<' if node < frame.node else '>'}{parse.kinds[node]}{'=' * fits}")
    return ",".join(names)


@predicate_template
def clause_opener(frame: Frame) -> str:
    """For a subordinate clause: its first word's full tag, its first child, and its parent."""
    parse, labels = frame.parse, frame.parse.labels
    for node in frame.ancestors[1 : _NEAR + 1]:
        if labels[node] == "SBAR":
            tag, child = parse.full_tags[parse.starts[node]], parse.children[node][0]
            return f"{tag},{labels[child]},{labels[parse.parents[node]]}"
    return "-"

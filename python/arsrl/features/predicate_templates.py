"""Templates beyond the papers that describe the predicate and its surroundings."""

from arsrl._core import Strings
from arsrl.arabic.derivation import derivation
from arsrl.features.batch import Batch
from arsrl.features.frame import Frame
from arsrl.features.templates import predicate_template, template


@predicate_template
def roleset(frame: Frame) -> str | None:
    """The lemma with the sense that the labeler has chosen."""
    return frame.lemma and frame.roleset and f"{frame.lemma}.{frame.roleset}"


@template
def predicate_tag(batch: Batch) -> Strings:
    """The predicate's reduced tag."""
    return batch.tokens.tags[batch.predicates]


@predicate_template
def predicate_kind(frame: Frame) -> str:
    """An active verb, a passive verb, a noun or an adjective."""
    return "passive" if frame.is_passive else frame.kind


@template
def predicate_full_tag(batch: Batch) -> Strings:
    """The predicate's tag as the corpus gives it."""
    return batch.tokens.full_tags[batch.predicates]


@predicate_template
def derived_form(frame: Frame) -> str | None:
    """An Arabic lemma's derived form, I to X. For English, the lemma's last three letters."""
    return frame.lemma and (
        derivation(frame.lemma)[0] if frame.parse.is_arabic else frame.lemma[-3:]
    )


@predicate_template
def root(frame: Frame) -> str | None:
    """An Arabic lemma's root. For English, the lemma's first five letters."""
    return frame.lemma and (
        derivation(frame.lemma)[1] if frame.parse.is_arabic else frame.lemma[:5]
    )


@predicate_template
def predicate_suffix(frame: Frame) -> str | None:
    """The last three letters of the predicate's word."""
    word = frame.parse.words[frame.predicate]
    return word and word[-3:]


@predicate_template
def predicate_stem(frame: Frame) -> str | None:
    """The first five letters of the predicate's word."""
    word = frame.parse.words[frame.predicate]
    return word and word[:5]


def _near(batch: Batch, values: Strings, offset: int) -> Strings:
    return batch.within(batch.first_nodes, values, batch.predicates + offset)


@template
def previous_word(batch: Batch) -> Strings:
    """The word before the predicate."""
    return _near(batch, batch.tokens.words, -1)


@template
def next_word(batch: Batch) -> Strings:
    """The word after the predicate."""
    return _near(batch, batch.tokens.words, 1)


@template
def previous_tag(batch: Batch) -> Strings:
    """The full tag of the word before the predicate."""
    return _near(batch, batch.tokens.full_tags, -1)


@template
def next_tag(batch: Batch) -> Strings:
    """The full tag of the word after the predicate."""
    return _near(batch, batch.tokens.full_tags, 1)


@predicate_template
def predicate_context(frame: Frame) -> str:
    """The labels of the three nodes above the predicate."""
    return "↑".join([frame.parse.labels[node] for node in frame.ancestors[1:4]])


@predicate_template
def dependents(frame: Frame) -> str:
    """The `kind`s of the phrases that follow the predicate in its own phrase."""
    parse = frame.parse
    after = (node for node in parse.children[frame.ancestors[1]] if node > frame.node)
    return ",".join([parse.kinds[node] for node in after if parse.children[node]])


def _complement(frame: Frame, skip: int = 0) -> int | None:
    return frame.complements[skip] if skip < len(frame.complements) else None


def _content(frame: Frame, node: int | None) -> str:
    if node is None:
        return "-"
    parse = frame.parse
    head = parse.content_heads[node]
    return parse.words[head] or parse.full_tags[head]


@predicate_template
def complement(frame: Frame) -> str:
    """The `kind` of the first phrase after the predicate, other than its subject."""
    node = _complement(frame)
    return "-" if node is None else frame.parse.kinds[node]


@predicate_template
def second_complement(frame: Frame) -> str:
    """The `kind` of the second such phrase."""
    node = _complement(frame, 1)
    return "-" if node is None else frame.parse.kinds[node]


@predicate_template
def complement_word(frame: Frame) -> str:
    """The first complement's content word, or its full tag where words are masked."""
    return _content(frame, _complement(frame))


@predicate_template
def subject_word(frame: Frame) -> str:
    """The subject's head word, or its full tag where words are masked."""
    return _content(frame, frame.subject)


@predicate_template
def subject_position(frame: Frame) -> str:
    """Whether an overt subject stands before or after the predicate."""
    return "-" if frame.subject is None else "before" if frame.subject < frame.node else "after"


@predicate_template
def particle(frame: Frame) -> str | None:
    """The word of the first particle among the predicate's dependents."""
    parse = frame.parse
    nodes = (node for node in frame.dependents if parse.labels[node] == "PRT")
    return next((parse.words[parse.heads[node]] for node in nodes), "-")


@predicate_template
def complement_lemma(frame: Frame) -> str:
    """The lemma of the first complement's content word, where the corpus gives one."""
    parse, node = frame.parse, _complement(frame)
    return (node and parse.morphology[parse.content_heads[node]].lemma) or "-"


@predicate_template
def governor(frame: Frame) -> str:
    """The nearest other content word above the predicate, such as a control or light verb."""
    parse = frame.parse
    for node in frame.ancestors:
        if (head := parse.content_heads[node]) != frame.predicate:
            return parse.morphology[head].lemma or parse.words[head] or parse.tags[head]
    return "-"


@predicate_template
def clause_context(frame: Frame) -> str | None:
    """The production above the predicate's clause or phrase."""
    return frame.parse.productions[frame.parse.parents[frame.projection[-1]]]

"""JSON Lines, the format that holds everything: one sentence a line. `records` has its keys."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, get_args

import msgspec

from arsrl import arabic
from arsrl.corpus import brackets, spans
from arsrl.corpus.metadata import to_json
from arsrl.corpus.records import (
    KNOWN_KEYS,
    VERSION,
    ArgumentRecord,
    Marking,
    MorphologyRecord,
    Outline,
    PropositionRecord,
    SentenceRecord,
    SpanSentenceRecord,
    TokenRecord,
    carried,
)
from arsrl.corpus.source import (
    TOO_DEEP,
    TOO_LONG,
    UNDECODED,
    Fault,
    Items,
    Malformed,
    Source,
    quoted,
)
from arsrl.corpus.tokens import LanguageGuess, make_token
from arsrl.errors import InputError
from arsrl.grammar import bare_lemma
from arsrl.sentence import (
    MAX_TOKENS,
    Argument,
    Kind,
    Language,
    Morphology,
    Numbering,
    Place,
    Proposition,
    Sentence,
    Span,
    Tense,
    Token,
    Voice,
)

_SPELLINGS = ("lemma", "vocalized", "unvocalized")
_CHOICES = {"language": Language, "predicates": Marking, "kind": Kind, "voice": Voice}
_CHOICES |= {"tense": Tense, "numbering": Numbering}
_NO_TOKENS = re.compile(rb"(null|\[\s*\])?")
_PAIRS = re.compile(rb"\[\s*\[")
_keys = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode


def read(source: Source) -> Items:
    guess = LanguageGuess(source)
    for number, line in source.all_lines():
        if UNDECODED in line:
            yield source.not_text(number)
        elif line.strip():
            try:
                record, place = _decoded(line), source.at(number)
                if isinstance(record, SpanSentenceRecord):
                    yield spans.to_sentence(record, guess, place, _metadata(line))
                else:
                    yield _sentence(record, guess, place, _metadata(line))
            except Malformed as problem:
                yield Fault.at(source.at(number), problem)


def _has_span_layout(line: Outline) -> bool:
    if line.text is None or line.tree:
        return False
    if _NO_TOKENS.fullmatch(line.tokens):
        return bool(line.words or line.propositions)
    return _PAIRS.match(line.tokens) is not None


def _decoded(line: str) -> SentenceRecord | SpanSentenceRecord:
    try:
        outline = msgspec.json.decode(line, type=Outline)
        if (version := outline.version or VERSION) > VERSION:
            raise Malformed(
                f"this is version {version} of arsrl's JSONL, and this release reads up to version "
                f"{VERSION}.\nUpgrade arsrl."
            )
        if _has_span_layout(outline):
            return msgspec.json.decode(line, type=SpanSentenceRecord)
        return msgspec.json.decode(line, type=SentenceRecord)
    except msgspec.ValidationError as error:
        cause, _, path = str(error).partition(" - at `$.")
        if not (key := path.rstrip("`")):
            message = "this line is not a JSON object.\nPut one sentence on each line."
        elif choices := get_args(_CHOICES.get(key.rpartition(".")[2])):
            message = f'"{key}" is wrong. {cause}.\nIt must be {" or ".join(choices)}.'
        else:
            message = f'"{key}" is wrong. {cause}.\ndocs/formats.md says what it must hold.'
    except msgspec.DecodeError as error:
        message = f"this is not JSON ({error}).\nPut one whole object on a line."
    except RecursionError:
        message = TOO_DEEP
    raise Malformed(message)


def _metadata(line: str) -> dict[str, object]:
    """Return what `metadata` holds, with the keys that mean nothing here."""
    keys = _keys(line)
    others = {key: _value(raw) for key, raw in keys.items() if key not in KNOWN_KEYS}
    if (listed := _value(keys["metadata"]) if "metadata" in keys else None) is None:
        return others
    can_join = isinstance(listed, dict) and others.keys().isdisjoint(listed)
    return (listed if can_join else {"metadata": listed}) | others


def _value(raw: msgspec.Raw) -> Any:
    try:
        return msgspec.json.decode(raw)
    except (msgspec.DecodeError, RecursionError):  # Such as 1e999, which is JSON but no float.
        return bytes(raw).decode()


def _wrong(key: str, value: object, wanted: str) -> Malformed:
    shown = quoted(to_json(value))
    return Malformed(f'"{key}" is {shown}.\nIt must be {wanted}; see docs/formats.md.')


def _sentence(
    record: SentenceRecord, guess: LanguageGuess, place: Place, metadata: dict[str, object]
) -> Sentence:
    if record.tokens:
        parsed = _from_tokens(record, guess)
    elif record.tree:
        parsed = brackets.to_sentence(record.tree, record.language or guess)
    else:
        raise Malformed(
            'this line has neither "tokens" nor "tree".\n'
            'Give one of them, or "text" with "propositions".'
        )
    length, original = len(parsed.tokens), record.original_tree
    if original and len(brackets.parse_leaves(original).words) != length:
        raise _wrong("original_tree", original, f"a tree over the {length} tokens")
    columns = {name: tuple(text.split()) for name, text in (record.columns or {}).items()}
    for name, cells in columns.items():
        if len(cells) != length:
            raise _wrong(name, " ".join(cells), f"{length} cells with spaces between them")
    sentence = carried(
        record,
        Sentence,
        tokens=parsed.tokens,
        tree=parsed.tree,
        propositions=tuple([_proposition(found, length) for found in record.propositions or ()]),
        predicates=record.predicates or ("unmarked" if record.propositions is None else "given"),
        language=parsed.language,
        source=place,
        metadata=metadata,
        part=record.part or 0,
        original_tree=original or parsed.original_tree,
        columns=tuple(columns.items()),
    )
    for found in record.propositions or ():
        for argument in found.arguments or ():
            if argument.text:
                spans.check_text(argument.role, argument.text, sentence.text_of(argument.spans))
    return sentence


def _from_tokens(record: SentenceRecord, guess: LanguageGuess) -> Sentence:
    """Return the tokens that a line lists, with their tree and their language."""
    listed = [t if isinstance(t, TokenRecord) else TokenRecord(t) for t in record.tokens or ()]
    if len(listed) > MAX_TOKENS:
        raise Malformed(TOO_LONG)
    tags, tree, is_complete = [token.tag for token in listed], None, record.version is not None
    if record.tree:
        empty = None if brackets.EMPTY in tags else brackets.EMPTY
        leaves = brackets.parse_leaves(record.tree, empty=empty)
        if len(leaves.words) != len(listed):
            raise _wrong("tree", record.tree, f"a tree over the {len(listed)} tokens")
        tree = leaves.tree
        if not any(tags) and not is_complete:
            tags = [make_token(None, tag, "en").tag for tag in leaves.tags]
            listed = [
                msgspec.structs.replace(token, tag=tag)
                for token, tag in zip(listed, tags, strict=True)
            ]
    for start, end in (token.offsets for token in listed if token.offsets):
        if not 0 <= start <= end <= len(record.text or ""):
            raise _wrong("offsets", (start, end), 'a [start, end] pair of places in "text"')
    language = record.language or guess.of([token.word for token in listed], tags)
    convert = _shared_token if record.text is None else _token  # With offsets, few recur.
    tokens = tuple([convert(token, language, is_complete) for token in listed])
    return Sentence(tokens, tree, language=language)


def _token(record: TokenRecord, language: Language, is_complete: bool) -> Token:
    features = _morphology(record.morphology) if record.morphology else Morphology()
    if not (is_complete and record.morphology):
        features = features.filled_from(make_token(record.word, record.tag, language).morphology)
    return carried(record, Token, morphology=features)


_shared_token = lru_cache(maxsize=1 << 16)(_token)


@lru_cache(maxsize=1 << 16)
def _morphology(record: Any) -> Morphology:
    given = {name: str(value) for name, value in msgspec.to_builtins(record).items()}
    for name in _SPELLINGS:
        if arabic.has_arabic(given.get(name, "")):
            given[name] = arabic.to_buckwalter(given[name])
    return Morphology(**given)


def _proposition(record: PropositionRecord, length: int) -> Proposition:
    if not 0 <= record.predicate < length:
        raise _wrong("predicate", record.predicate, f"a token's index, from 0 to {length - 1}")
    _check_spans("verb_spans", record.verb_spans or (), length)
    arguments = []
    for argument in record.arguments or ():
        _check_spans("spans", argument.spans, length)
        agreement = argument.agreement and _morphology(argument.agreement)
        arguments.append(carried(argument, Argument, agreement=agreement))
    pointers = tuple((record.pointers or "").split())
    return carried(record, Proposition, arguments=tuple(arguments), pointers=pointers)


def _check_spans(key: str, spans: tuple[Span, ...], length: int) -> None:
    for start, end in spans:
        if not 0 <= start < end <= length:
            raise _wrong(key, spans, f"[start, end] pairs with 0 <= start < end <= {length}")


def write(corpus: Iterable[Sentence], lost: Counter[str]) -> Iterator[str]:
    return map(format_line, corpus)


def format_line(sentence: Sentence) -> str:
    """Write one sentence as a line of JSON."""
    try:
        line = to_json(_sentence_record(sentence)) + "\n"
    except UnicodeEncodeError as error:
        raise InputError(f"{error.object!r} is not valid Unicode. Check its encoding.") from None
    # JSON allows these in strings, but many tools would end the line at them.
    for end in "\x85\u2028\u2029":
        if end in line:
            line = line.replace(end, f"\\u{ord(end):04x}")
    return line


def _sentence_record(sentence: Sentence) -> SentenceRecord:
    return carried(
        sentence,
        SentenceRecord,
        version=VERSION,
        metadata=sentence.metadata or None,
        part=sentence.part or None,
        propositions=[_proposition_record(found, sentence) for found in sentence.propositions],
        tree=brackets.format_tree(sentence) if sentence.tree else None,
        columns={name: " ".join(cells) for name, cells in sentence.columns} or None,
        tokens=_token_records(sentence),
    )


@lru_cache(maxsize=1 << 16)
def _morphology_record(features: Morphology) -> Any:
    return MorphologyRecord(*features)


def _token_records(sentence: Sentence) -> list[TokenRecord | msgspec.Raw]:
    """Do as `carried` does, but faster. Tokens are most of a line, and recur but for offsets."""
    return [
        TokenRecord(t.word, t.tag, _morphology_record(t.morphology), t.offsets)
        if t.offsets
        else _token_json(t.word, t.tag, t.morphology)
        for t in sentence.tokens
    ]


@lru_cache(maxsize=1 << 16)
def _token_json(word: str | None, tag: str | None, features: Morphology) -> msgspec.Raw:
    return msgspec.Raw(to_json(TokenRecord(word, tag, _morphology_record(features))))


def _proposition_record(proposition: Proposition, sentence: Sentence) -> PropositionRecord:
    arguments = [_argument_record(argument, sentence) for argument in proposition.arguments]
    pointers = " ".join(proposition.pointers) or None
    bare = bare_lemma(sentence, proposition)
    return carried(
        proposition, PropositionRecord, bare_lemma=bare, arguments=arguments, pointers=pointers
    )


def _argument_record(argument: Argument, sentence: Sentence) -> ArgumentRecord:
    tokens, spans = sentence.tokens, argument.spans
    offsets: object = msgspec.UNSET
    if sentence.text is not None:
        ends = [(tokens[start].offsets, tokens[end - 1].offsets) for start, end in spans]
        placed = [(first[0], last[1]) for first, last in ends if first and last]
        offsets = placed if len(placed) == len(spans) else None
    agreement = argument.agreement and _morphology_record(argument.agreement)
    text = sentence.text_of(spans)
    score, probability = argument.score, argument.probability
    return ArgumentRecord(argument.role, spans, text, score, probability, agreement, offsets)

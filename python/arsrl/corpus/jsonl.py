"""JSON Lines, the format that holds everything: one sentence a line.

This is a saved format: every release opens the files of all earlier ones. Adding a key needs no
new version, since readers pass over keys that they do not know. Changing a key's meaning does.
"""

import json
import math
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, TypeVar

from arsrl import arabic
from arsrl.corpus import brackets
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
from arsrl.sentence import (
    MAX_TOKENS,
    Argument,
    Language,
    Morphology,
    Place,
    Proposition,
    Sentence,
    Span,
    Token,
)

VERSION = 1

T = TypeVar("T")
Record = dict[str, Any]

_KINDS = {str: "a string", int: "a whole number", list: "a list", dict: "an object"}
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode


def _wrong(key: str, value: object, wanted: str) -> Malformed:
    return Malformed(
        f'"{key}" is {quoted(_encode(value))}.\nIt must be {wanted}; see docs/formats.md.'
    )


def _checked(value: object, key: str, kind: type[T]) -> T:
    if type(value) is not kind:
        raise _wrong(key, value, _KINDS[kind])
    return value


def _optional(record: Record, key: str, kind: type[T]) -> T | None:
    value = record.get(key)
    return None if value is None else _checked(value, key, kind)


def _choice(record: Record, key: str, choices: tuple[str, ...]) -> Any:
    if (value := record.get(key)) is not None and value not in choices:
        raise _wrong(key, value, " or ".join(choices))
    return value


def _number(record: Record, key: str) -> float | None:
    value = record.get(key)
    if value is not None and (type(value) not in (int, float) or not abs(value) < 1e308):
        raise _wrong(key, value, "a finite number")
    return value


def _spans(value: object, key: str, length: int) -> tuple[Span, ...]:
    spans = []
    for span in _checked(value, key, list):
        match span:
            case [int(start), int(end)] if 0 <= start < end <= length:
                spans.append((start, end))
            case _:
                raise _wrong(key, value, f"[start, end] pairs with 0 <= start < end <= {length}")
    return tuple(spans)


@lru_cache(maxsize=1 << 16)
def _features(*items: tuple[str, object]) -> Morphology:
    found = {}
    for name, value in items:
        if name not in Morphology._fields:
            raise _wrong("morphology", name, f"made of {', '.join(Morphology._fields)}")
        if value is not None:
            text = str(value) if type(value) is int else _checked(value, name, str)
            is_spelling = name in ("lemma", "vocalized", "unvocalized") and arabic.has_arabic(text)
            found[name] = arabic.to_buckwalter(text) if is_spelling else text
    return Morphology(**found)


def _morphology(value: object, key: str) -> Morphology:
    try:
        return _features(*_checked(value, key, dict).items())
    except TypeError:  # A list or an object cannot be a key of the cache.
        raise _wrong(key, value, "an object of strings") from None


_shared_token = lru_cache(maxsize=1 << 16)(Token)


def _token(record: Record, language: Language, text: str | None, is_complete: bool) -> Token:
    word, tag, given = record.get("word"), record.get("tag"), record.get("morphology")
    if given is None:
        features = make_token(word, tag, language).morphology
    else:
        features = _morphology(given, "morphology")
        if not is_complete:
            derived = make_token(word, tag, language).morphology
            features = Morphology(*(a or b for a, b in zip(features, derived, strict=True)))
    match record.get("offsets"):
        case None:
            return _shared_token(word, tag, features)
        case [int(start), int(end)] if 0 <= start <= end <= len(text or ""):
            return Token(word, tag, features, (start, end))
        case offsets:
            raise _wrong("offsets", offsets, 'a [start, end] pair of places in "text"')


def _argument(value: object, length: int) -> Argument:
    record = _checked(value, "arguments", dict)
    role, agreement = record.get("role"), record.get("agreement")
    if not role or type(role) is not str:
        raise _wrong("role", role, "a label such as ARG0")
    return Argument(
        role,
        _spans(record.get("spans"), "spans", length),
        _number(record, "score"),
        _number(record, "probability"),
        None if agreement is None else _morphology(agreement, "agreement"),
    )


def _proposition(value: object, length: int) -> Proposition:
    record = _checked(value, "propositions", dict)
    predicate, verb = record.get("predicate"), record.get("verb_spans")
    if type(predicate) is not int or not 0 <= predicate < length:
        raise _wrong("predicate", predicate, f"a token's index, from 0 to {length - 1}")
    return Proposition(
        predicate,
        _optional(record, "lemma", str),
        _optional(record, "roleset", str),
        tuple([_argument(item, length) for item in _optional(record, "arguments", list) or ()]),
        None if verb is None else _spans(verb, "verb_spans", length),
        _optional(record, "roleset_name", str),
        tuple((_optional(record, "pointers", str) or "").split()),
    )


def _columns(record: Record, length: int) -> tuple[tuple[str, tuple[str, ...]], ...]:
    columns = []
    for name, text in (_optional(record, "columns", dict) or {}).items():
        cells = tuple(_checked(text, name, str).split())
        if len(cells) != length:
            raise _wrong(name, text, f"{length} cells with spaces between them")
        columns.append((name, cells))
    return tuple(columns)


def _sentence(record: Record, guess: LanguageGuess, place: Place) -> Sentence:
    language = _choice(record, "language", ("ar", "en"))
    text, bracketed = _optional(record, "text", str), _optional(record, "tree", str)
    original, tree = _optional(record, "original_tree", str), None
    if listed := _optional(record, "tokens", list):
        if len(listed) > MAX_TOKENS:
            raise Malformed(TOO_LONG)
        records = [item if type(item) is dict else {"word": item} for item in listed]
        words, tags = ([r.get(key) for r in records] for key in ("word", "tag"))
        if not {*map(type, words), *map(type, tags)} <= {str, type(None)}:
            raise _wrong("tokens", listed, 'words, or objects whose "word" and "tag" are strings')
        if bracketed:
            empty = None if brackets.EMPTY in tags else brackets.EMPTY
            leaves = brackets.parse_leaves(bracketed, empty=empty)
            if len(leaves.words) != len(records):
                raise _wrong("tree", bracketed, f"a tree over the {len(records)} tokens")
            tree = leaves.tree
            if not any(tags) and "version" not in record:
                tags = [make_token(None, tag, "en").tag for tag in leaves.tags]
                records = [{**r, "tag": tag} for r, tag in zip(records, tags, strict=True)]
        language = language or guess.of(words, tags)
        tokens = tuple([_token(r, language, text, "version" in record) for r in records])
    elif bracketed:
        parsed = brackets.to_sentence(bracketed, language or guess)
        tokens, tree, language = parsed.tokens, parsed.tree, parsed.language
        original = original or parsed.original_tree
    else:
        raise Malformed('this line has neither "tokens" nor "tree".\nGive at least one of them.')
    if original and len(brackets.parse_leaves(original).words) != len(tokens):
        raise _wrong("original_tree", original, f"a tree over the {len(tokens)} tokens")
    propositions = _optional(record, "propositions", list)
    return Sentence(
        tokens,
        tree,
        tuple([_proposition(item, len(tokens)) for item in propositions or ()]),
        _choice(record, "predicates", ("given", "found", "unmarked"))
        or ("unmarked" if propositions is None else "given"),
        language,
        _optional(record, "document", str),
        text,
        _optional(record, "offset", int),
        place,
        _optional(record, "part", int) or 0,
        original,
        _columns(record, len(tokens)),
    )


def _record(line: str) -> Record:
    try:
        record = json.loads(line)
        if "\\ud" in line or "\\uD" in line:
            _encode(record).encode()  # Half of a surrogate pair could never be written out.
    except RecursionError:
        raise Malformed(TOO_DEEP) from None
    except ValueError as error:
        cause = error.msg.removesuffix(" at") if isinstance(error, json.JSONDecodeError) else error
        raise Malformed(f"this is not JSON ({cause}).\nPut one whole object on a line.") from None
    if type(record) is not dict:
        raise Malformed("this line is not a JSON object.\nPut one sentence on each line.")
    if (version := _optional(record, "version", int) or VERSION) > VERSION:
        raise Malformed(
            f"this is version {version} of arsrl's JSONL, and this release reads up to version "
            f"{VERSION}.\nUpgrade arsrl."
        )
    return record


def read(source: Source) -> Items:
    guess = LanguageGuess(source)
    for number, line in source.all_lines():
        if UNDECODED in line:
            yield source.not_text(number)
        elif line and not line.isspace():
            try:
                yield _sentence(_record(line), guess, source.at(number))
            except Malformed as problem:
                yield Fault.at(source.at(number), problem)


def _given(features: Morphology) -> dict[str, str]:
    return {name: value for name, value in features._asdict().items() if value is not None}


@lru_cache(maxsize=1 << 16)
def _token_json(word: str | None, tag: str | None, features: Morphology) -> str:
    return _encode({"word": word, "tag": tag, "morphology": _given(features)})


def _argument_record(argument: Argument, sentence: Sentence) -> Record:
    score, spans = argument.score, argument.spans
    record: Record = {
        "role": argument.role,
        "spans": spans,
        "text": sentence.text_of(spans),
        "score": float(score) if score is not None and math.isfinite(score) else None,
    }
    if argument.probability is not None:
        record["probability"] = float(argument.probability)
    if argument.agreement is not None:
        record["agreement"] = _given(argument.agreement)
    if sentence.text is not None:
        ends = [(sentence.tokens[a].offsets, sentence.tokens[b - 1].offsets) for a, b in spans]
        offsets = [(first[0], last[1]) for first, last in ends if first and last]
        record["offsets"] = offsets if len(offsets) == len(spans) else None
    return record


def _proposition_record(proposition: Proposition, sentence: Sentence) -> Record:
    record: Record = {
        "predicate": proposition.predicate,
        "lemma": proposition.lemma,
        "roleset": proposition.roleset,
        "arguments": [_argument_record(argument, sentence) for argument in proposition.arguments],
    }
    if proposition.verb_spans is not None:
        record["verb_spans"] = proposition.verb_spans
    if proposition.roleset_name is not None:
        record["roleset_name"] = proposition.roleset_name
    if proposition.pointers:
        record["pointers"] = " ".join(proposition.pointers)
    return record


def format_line(sentence: Sentence) -> str:
    """Write one sentence as a line of JSON."""
    record = {
        "version": VERSION,
        "language": sentence.language,
        "document": sentence.document,
        "part": sentence.part or None,
        "text": sentence.text,
        "offset": sentence.offset,
        "predicates": sentence.predicates,
        "propositions": [_proposition_record(p, sentence) for p in sentence.propositions],
        "tree": brackets.format_tree(sentence) if sentence.tree else None,
        "original_tree": sentence.original_tree,
        "columns": {name: " ".join(cells) for name, cells in sentence.columns} or None,
    }
    # Tokens are most of a line and repeat all the time, so their JSON is cached and spliced in.
    tokens = [_token_json(t.word, t.tag, t.morphology) for t in sentence.tokens]
    if sentence.text is not None:
        for index, token in enumerate(sentence.tokens):
            if offsets := token.offsets:
                tokens[index] = f'{tokens[index][:-1]},"offsets":[{offsets[0]},{offsets[1]}]}}'
    head = _encode({key: value for key, value in record.items() if value is not None})
    line = f'{head[:-1]},"tokens":[{",".join(tokens)}]}}\n'
    # JSON allows these in strings, but many tools would end the line at them.
    return line.replace("\x85", "\\u0085").replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")


def write(corpus: Iterable[Sentence], lost: Counter[str]) -> Iterator[str]:
    return map(format_line, corpus)

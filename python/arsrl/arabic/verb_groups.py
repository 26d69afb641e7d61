"""What a predicate leans on: an auxiliary, a light verb, or a predicate that it is joined to.

Words and their order decide, and no tree is read: a tagger errs less than a parser, and a
function word's spelling does not err at all.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from arsrl.arabic.lemmas import bare_form
from arsrl.arabic.spelling import fold
from arsrl.arabic.tags import family, reduced_tag
from arsrl.arabic.tokens import arabic_word, bare_word, in_buckwalter
from arsrl.sentence import Kind, Morphology, Proposition, Token

Helper = Literal["be", "be not", "still", "again", "become", "go on", "happen", "do", "manage"]

_SUBJECT = "(?:ت|تا|ا|وا)?"
_PERSON = "(?:ت|نا|تم|تما|تن)"
_PREFIX = "س?[يتنا]"
_HELPERS: dict[Helper, str] = {
    "be": f"كان{_SUBJECT}|كن(?:ت|ا|تم)|{_PREFIX}(?:كن|كون(?:ا|وا|ان|ون)?)",
    "be not": f"ا?(?:ليس{_SUBJECT}|لس{_PERSON})",
    "still": f"(?:ما|لا)?(?:(?:زال|برح|فتئ|انفك){_SUBJECT}|زل{_PERSON}"
    "|[يتنا](?:زل|زال(?:ا|وا|ان|ون)?|فتا|نفك))",
    "again": f"عاد{_SUBJECT}|عد{_PERSON}|[يتنا](?:عد|عود(?:ا|وا)?)",
    "become": f"(?:اصبح|صار|بات){_SUBJECT}|{_PREFIX}صبح(?:وا|ون)?",
    "go on": f"(?:ظل|بدا|راح){_SUBJECT}|{_PREFIX}(?:ظل|بدا)(?:وا|ون)?",
    "happen": "تمت?|جر[ىيت]|حدثت?|س?[يت](?:تم|جر[ىي]?|حدث)|[يت]وجد|وجود",
    "do": f"قام{_SUBJECT}|قم{_PERSON}|{_PREFIX}(?:قم|قوم(?:ا|وا|ان|ون)?)|(?:ال)?قيام",
    "manage": f"(?:استطاع|تمكن|نجح){_SUBJECT}|{_PREFIX}(?:ستطي?ع|تمكن|نجح)(?:ا|وا|ان|ون)?"
    "|التمكن|استطاع[ةت]",
}
_HELPER_FORMS = [(helper, re.compile(forms)) for helper, forms in _HELPERS.items()]
_AUXILIARIES = ("be", "be not", "still", "again", "become", "go on")


def listed(words: str) -> frozenset[str]:
    return frozenset(fold(words).split())


QUOTES = listed("\" ' « » “ ” ‘ ’")
PREPOSITIONS = listed(
    "ب ل ك في من إلى إلي على علي عن مع حتى منذ قبل بعد خلال عند لدى حول ضد عقب إثر أثناء وفق حسب"
    " سبب طريق نتيجة رغم أجل هدف"
)
_STOPS = listed(". ، , ؛ ; : ؟ ? ! …")
_SUBORDINATORS = listed(
    "أن لأن لكن بل إذا إذ لو لولا كي لكي حيث حين عندما حينما بينما فيما بعدما كما مما لما ما"
    " الذي التي الذين اللذان اللذين اللتان اللتين اللواتي اللاتي كيف لماذا ماذا أين متى هل"
)
_CONJUNCTIONS = listed("و ف أو أم ثم")
_PARTICLES = listed("قد لقد لا لم لن س سوف")
# After these, a verb describes a noun: لم يكن أول رئيس يزور البلاد.
_PREDICATIVE = listed("أول آخر مجرد الوحيد الوحيدة الأول الأولى")
_ADVERBS = listed("أبدا دائما أيضا يوما فعلا حقا أصلا حاليا سابقا عادة غالبا أحيانا جميعا أحد")
_UNSPLIT = re.compile("[وف](لم|لن|لا|ما|سوف|ليست?|[بل]?عدم|ب?دون|بلا)")
_REACH = 12
"""Tokens. Few subjects that stand between an auxiliary and its verb are longer."""


class Word(NamedTuple):
    form: str
    """Its folded letters, or if it is masked, those of its lemma, if any."""
    tag: str
    is_verb: bool
    helper: Helper | None
    typed: str


NO_WORD = Word("", "", False, None, "")


class Link(NamedTuple):
    kind: Literal["auxiliary", "light verb", "and", "or"]
    to: int


@lru_cache(maxsize=1 << 15)
def _read(spelling: str) -> tuple[str, Helper | None]:
    form = bare_word(spelling) if spelling else ""
    form = form if form in ("آل", "إل") else fold(form)  # Folded, they would be a PDF's لا.
    if match := _UNSPLIT.fullmatch(form):
        form = match[1]
    helper = next((helper for helper, forms in _HELPER_FORMS if forms.fullmatch(form)), None)
    return form, None if spelling.startswith("كأن") else helper


@lru_cache(maxsize=1 << 15)
def _word(
    typed: str | None,
    tag: str | None,
    lemma: str | None,
    transliterated: bool,
    kind: Kind | None = None,
) -> Word:
    """Read a token. `kind` is its proposition's."""
    spelling = arabic_word(typed or "", tag, transliterated)
    if not spelling and lemma:
        spelling = bare_form(lemma)
    form, helper = _read(spelling)
    is_verb = kind == "verb" if kind else family(tag or "") == "verb" or helper == "be not"
    return Word(form, tag or "", is_verb, helper, typed or "")


def _ends_in_antecedent(words: Sequence[Word], features: Morphology) -> bool:
    """Tell whether a verb after an auxiliary and `words` describes a noun, in its own clause.

    `features` are those of the last word.
    """
    if any(word.form in _PREDICATIVE for word in words):
        return True
    if not words or words[-1].form in _ADVERBS or family(words[-1].tag) != "nominal":
        return False
    # A short indefinite nominative is the subject: لم يكن هناك أحد يعلم.
    return features.definiteness == "INDEF" and (features.case == "ACC" or len(words) > 2)


class Clauses(dict[int, Word]):
    """A sentence's words by their places. Past either end there is `NO_WORD`."""

    def __init__(self, tokens: Sequence[Token], propositions: Iterable[Proposition]) -> None:
        self.propositions = {found.predicate: found for found in propositions}
        self._tokens, latin = tokens, in_buckwalter(tokens)
        self.words = [_word(t.word, t.tag, t.morphology.lemma, latin) for t in tokens]
        for at, found in self.propositions.items():
            own = tokens[at]
            lemma = found.lemma or own.morphology.lemma
            self.words[at] = _word(own.word, own.tag, lemma, latin, found.kind)
        super().__init__(enumerate(self.words))

    def __missing__(self, at: int) -> Word:
        return NO_WORD

    def features(self, at: int) -> Morphology:
        return self._tokens[at].morphology

    def before(self, at: int) -> int:
        """Return the place of the word before, past any quotation marks."""
        at -= 1
        while self[at].form in QUOTES:
            at -= 1
        return at

    def is_boundary(self, at: int) -> bool:
        """Tell whether a clause ends or starts at a word."""
        word = self[at]
        if word.form:
            return word.form in _STOPS or word.form in _SUBORDINATORS
        return word is NO_WORD or word.tag.startswith(("PUNC", "SUB_CONJ", "REL_", "PSEUDO", "W"))

    def rest_of_clause(self, at: int) -> range:
        """Return the places after `at`, up to the next boundary or verb."""
        end = at + 1
        while not (self.is_boundary(end) or self[end].is_verb):
            end += 1
        return range(at + 1, end)

    def link(self, at: int) -> Link | None:
        """Return the earlier word that the predicate at `at` leans on."""
        return self._verb_link(at) if self[at].is_verb else self._noun_link(at)

    def only_helps(self, at: int) -> bool:
        """Tell whether a verb that has no argument is an auxiliary. Such a كان always is."""
        later = (self.link(verb) for verb in range(at + 1, at + _REACH) if self[verb].is_verb)
        return self[at].helper == "be" or Link("auxiliary", at) in later

    def _previous(self, start: int, *, nouns: bool) -> int | None:
        """Find the nearest verb, or with `nouns` any predicate, in the clause up to `start`."""
        for at in range(start, start - _REACH, -1):
            if self[at].is_verb or (nouns and at in self.propositions):
                return at
            if self.is_boundary(at):
                break
        return None

    def _verb_link(self, at: int) -> Link | None:
        opener = self.before(at)
        while self[opener].form in _PARTICLES or self[opener].tag.endswith("_PART"):
            opener = self.before(opener)
        if self[opener].form == "ما" and self[at].helper == "still":
            opener = self.before(opener)
        form = self[opener].form
        head = self._previous(opener - (form == "ان"), nouns=False)
        if head is None:
            return None
        helper = self[head].helper
        if form == "ان":
            return Link("light verb", head) if helper == "manage" else None
        if form in _CONJUNCTIONS or reduced_tag(self[opener].tag) == "CC":
            agrees = self[head].form.removeprefix("س")[:1] == self[at].form[:1] != ""
            is_bare = opener == self.before(at)
            return Link("or" if form == "او" else "and", head) if agrees and is_bare else None
        between = self.words[head + 1 : opener + 1]
        is_return = helper == "again" and any(word.form == "الى" for word in between)
        if helper not in _AUXILIARIES or form in PREPOSITIONS or is_return:
            return None
        describes = _ends_in_antecedent(between, self.features(opener))
        return None if describes else Link("auxiliary", head)

    def _noun_link(self, at: int) -> Link | None:
        opener = self.before(at)
        form, head = self[opener].form, self._previous(opener, nouns=True)
        if head is not None and form in ("و", "او") and not self[head].is_verb:
            return Link("or" if form == "او" else "and", head)
        if head is None or form in _CONJUNCTIONS:
            return None
        match self[head].helper:
            case "happen":  # In لم يتم بعد اعتقاله, the word بعد is "yet".
                leans = form not in PREPOSITIONS or (form == "بعد" and opener == head + 1)
            case "do":
                leans = form == "ب"
            case "manage":
                is_transitive = "ستط" in self[head].form
                leans = form not in PREPOSITIONS if is_transitive else form in ("من", "في")
            case "be" | "be not" | "again":
                leans = form in ("هناك", "ثمة", "اي")
            case _:
                leans = False
        return Link("light verb", head) if leans else None

    def later_light_verbs(self) -> Iterable[tuple[int, int]]:
        """Yield each event noun that is the subject of a later light verb, with that verb."""
        for at, found in self.propositions.items():
            if self[at].helper == "happen" and self[at].is_verb:
                starts = [a.spans[0][0] for a in found.arguments if a.spans and a.role == "ARG1"]
                yield from ((noun, at) for noun in starts if noun < at and not self[noun].is_verb)

"""Whether the word before a predicate negates it."""

import re

from arsrl.arabic.tags import family, reduced_tag
from arsrl.arabic.verb_groups import PREPOSITIONS, Clauses, listed

EXCEPTIVES = listed("إلا سوى")
"""After a negation they mean "only": لم يحضر إلا الوزير."""

# ال is لا as it is copied from a PDF.
_OF_VERBS = listed("لم لن لا ال لئلا كيلا لكيلا ألن أفلا أفلم")
_OF_NOUNS = listed("عدم بعدم لعدم دون بدون بلا لا غير بغير")
_FUSED = re.compile("لا[يت]...?.*")
_NOBODY = listed("أحد شيء")

# What stands before ما when it means "what", "whenever" or nothing.
_BEFORE_OTHER_MA = PREPOSITIONS | listed(
    "م ع هو هي هذا ذلك كل جميع بعض أكثر أهم أبرز آخر أول قدر أي أو إذا إذ أما إن ، ,"
    " سرعان غالبا نادرا كثيرا قليلا دائما عادة أحيانا"
)
_OPENERS = listed(". : ؟ ? ! ؛ - لكن أنا نحن والله الله")
_USUALLY_RELATIVE = re.compile(
    "[يت]?(?:حدث|جر[ىي]|حصل|بق[ىي]|تم|سم[ىي]|قرب|قارب|زيد|ورد|سبق|يل[ىي]|ترتب|تعلق|اد[ىي]|دام)ت?"
)
_NOT_NEGATED_BY_MA = re.compile("(?:دام|دم|لبث|كاد)(?:ت|نا|وا)?")
_EVER = listed("قط أبدا يوما")
_ANY = EXCEPTIVES | listed("شيئا أحدا أي")
_BUT = listed("بل لكن ولكن إنما وإنما")
_LIMITING = re.compile("[يتنا]?(?:قتصر|كتف|توقف|نحصر|تجاوز|تعد|زد|زيد|دم|ستغرق)")


def negator(clauses: Clauses, at: int) -> str | None:
    """Return the word that negates the predicate at `at` itself. It is "" if it is masked."""
    word, place = clauses[at], clauses.before(at)
    before, earlier = clauses[place], clauses[clauses.before(place)]
    if not word.is_verb:
        is_negator = before.form in _OF_NOUNS and not before.is_verb
        return before.form if is_negator or before.tag == "NEG_PART" else None
    if word.helper == "be not" or _FUSED.fullmatch(word.form):
        return word.form
    match before.form:
        case "ما":
            negates = _is_negative_ma(clauses, place, at)
        case "ان":
            negates = earlier.form in ("دون", "بدون") or (
                earlier.form == "غير" and clauses[place - 2].form == "من"
            )
        case "الا":  # That is أن لا, unless it is spelled as "except".
            negates = word.form[:1] in "يتنا" and not before.typed.startswith("إ")
        case "الم":  # Or else "pain".
            negates = family(before.tag) == "other" or clauses.is_boundary(clauses.before(place))
        case form:
            is_nobody = form in _NOBODY and earlier.form == "لا"
            negates = form in _OF_VERBS or is_nobody or (not form and before.tag == "NEG_PART")
    return before.form if negates else None


def is_undecided(clauses: Clauses, at: int) -> bool:
    """Tell whether a masked word before the predicate may or may not be a negator."""
    before = clauses[at - 1]
    return at > 0 and not before.form and before.tag in ("", "RP")


def is_not_only(clauses: Clauses, at: int) -> bool:
    """Tell whether a negation bears on "only", and so affirms: لا يهدد الاقتصاد فحسب."""
    rest = clauses.rest_of_clause(at)
    forms = [clauses[place].form for place in rest]
    following = [clauses[place].form for place in range(rest.start, rest.stop + 3)]
    is_only = "فحسب" in forms or forms[:1] == ["فقط"] or forms[-2:] == ["ف", "حسب"]
    is_only = is_only or ("فقط" in forms and not _BUT.isdisjoint(following))
    return is_only and not _LIMITING.match(clauses[at].form)


def _is_negative_ma(clauses: Clauses, place: int, at: int) -> bool:
    """Few of the news's ما negate, so this one needs a sign that it does."""
    verb, opener = clauses[at], clauses.before(place)
    before, rest = clauses[opener], clauses.rest_of_clause(at)
    forms = [clauses[other].form for other in rest]
    if _NOT_NEGATED_BY_MA.fullmatch(verb.form):
        return False
    if before.form == "ل" and any(word.form in ("لو", "لولا") for word in clauses.words[:opener]):
        return True
    if verb.helper == "again" and clauses[at + 1].is_verb:
        return True
    if before.form in _BEFORE_OTHER_MA or before.is_verb:
        return False
    if verb.helper == "be" and forms[-1:] == ["ل"] and clauses[rest.stop].is_verb:
        return True  # ما كان ليحدث
    is_joined = before.form in ("و", "ف")
    start = clauses.before(opener) if is_joined else opener
    is_first = start < 0 or clauses[start].form in _OPENERS
    is_tagged = clauses[place].tag == "NEG_PART"
    if not (is_first or is_joined or is_tagged):
        return not _EVER.isdisjoint(forms[:4])
    if not _EVER.isdisjoint(forms) or not _ANY.isdisjoint(forms[:4]):
        return True
    if _USUALLY_RELATIVE.fullmatch(verb.form):
        return False
    # A relative ما leaves a pronoun on its verb, and its clause is the subject of what follows.
    has_pronoun = reduced_tag(clauses[at + 1].tag) == "PRP"
    is_subject = "هو" in forms or (clauses[rest.stop].is_verb and forms[-1:] not in (["و"], ["ل"]))
    is_perfect = reduced_tag(verb.tag) == "VBD" or clauses.features(at).person == "1"
    return is_tagged or (is_first and is_perfect and not has_pronoun and not is_subject)

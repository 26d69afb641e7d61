"""Words that show, with no tagger, whether a sentence starts or goes on at some place."""

import re

from arsrl.arabic.spelling import fold, letters


def _folded(words: str) -> frozenset[str]:
    return frozenset(fold(words).split())


# Verbs that open sentences of news. Those spelled like a common noun or name are left out.
_VERBS = _folded(
    "قال يقول تقول كان أعلن أكد أضاف أوضح أشار أفاد أعرب أصدر أطلق أجرى أقر أدى أدان أظهر أبدى أعاد"
    " أقام أنهى ألقى أصبح أصيب أثار أشاد أسفر أكمل أرسل أنشأ أغلق أوقف أفرج أعلنوا أجاب أحرز ألغى"
    " صرح ذكر دعا زار وصل غادر عاد جاء بدأ قرر حذر شدد نفى لقي قتل توفي شهد بلغ وافق ناقش شارك طالب"
    " رحب ندد حقق فاز خسر سجل واصل تابع لفت كشف التقى انتهى اشترى تلقى تولى توجه تسلم تمكن تفقد"
    " ترأس تراجع وقع دشن قام ظل بات صار سقط هاجم حصل تم يذكر يأتي تأتي يعد تعد يعتبر تعتبر يشار"
)
_VERB_SHAPES = re.compile(
    r"""(?!ال[^ت]|[بلك]ال) \w{2,6} [^اويةن] ت  # the feminine past
    | (?:اعلن|كان|تمكن|ادان|دشن|تضمن) ت
    | است [^اوي]{2} [^اويةت] | ا [^الوي] ت [^اي] [^اوية] | ان [^اوي]{2} [^اويةت]  # X, VIII, VII
    """,
    re.VERBOSE,
)
_NOUNS_OF_THOSE_SHAPES = _folded("مؤقت ثابت لافت صامت أغسطس أسمنت مايكروسوفت")
_PARTICLES = _folded("قد لقد لم لن لا سوف هو هي هذا هذه في من بعد على مع كما لكن بحسب حسب عندما")
_OPENING_PARTICLES = _folded("لقد ثم لكن أما هل كما")
_UNFINISHED = _folded(
    "و ف ب ل أو ثم بل لكن في من إلى على عن مع بين منذ حتى خلال ضد نحو لدى عند عبر حول دون أن لأن"
    " بأن كي لكي إذا حيث بينما عندما التي الذي الذين لم لن قد سوف كل هذه"
)


def _bare(word: str) -> str:
    return fold(letters(word.removesuffix(":") or word))


def is_verb(word: str) -> bool:
    """Tell whether a word is very likely a verb, of those that open sentences. Many are missed.

    >>> [is_verb(word) for word in ("قال", "اعتقلت", "استقبل", "استقبال", "الكويت")]
    [True, True, True, False, False]
    """
    bare = _bare(word)
    return bare in _VERBS or bool(
        _VERB_SHAPES.fullmatch(bare) and bare not in _NOUNS_OF_THOSE_SHAPES
    )


def opens_clause(word: str) -> bool:
    """Tell whether a word starts a clause of its own, as وقال and وقد do, but not وشركة or وليد."""
    bare = _bare(word)
    if bare.startswith(("و", "ف")) and (bare[1:] in _PARTICLES or is_verb(bare[1:])):
        return True
    return bare in _OPENING_PARTICLES


def opens_prose(word: str) -> bool:
    """Tell whether a word often starts a sentence in a paragraph, and seldom a headline."""
    bare = _bare(word)
    return bare.startswith("ي") or bare in _PARTICLES or opens_clause(word) or is_verb(word)


def needs_more(word: str) -> bool:
    """Tell whether a word cannot be the last of a sentence or a headline."""
    bare = _bare(word)
    return bare in _UNFINISHED or (bare.startswith("و") and bare[1:] in _UNFINISHED)

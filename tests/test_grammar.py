"""Negation, tense and voice, on invented sentences whose tags are given."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arsrl import Argument, Proposition, Sentence, Token
from arsrl.arabic import analyze
from arsrl.arabic.role_meanings import role_meanings
from arsrl.grammar import bare_lemma, described

TAGS = {"p": "VBD", "i": "VBP", "j": "IV3MS+IV+IVSUFF_MOOD:J", "n": "NN", "": "NN"}


def last(text, language="ar"):
    """Describe the last predicate. `/p` is a perfect, `/i` an imperfect and `/n` an event noun."""
    tokens, predicates = [], []
    for at, cell in enumerate(text.split()):
        word, _, mark = cell.partition("/")
        word, tag = None if word == "_" else word, TAGS.get(mark, mark)
        tokens.append(Token(word, tag, analyze(word, tag)))
        if mark.islower() or mark.startswith(("VB", "IV", "PV")):
            predicates.append(Proposition(at))
    sentence = Sentence(tuple(tokens), propositions=tuple(predicates), language=language)
    return described(sentence).propositions[-1]


@pytest.mark.parametrize(
    ("text", "tense"),
    [
        ("لم يوافق/i البرلمان", "past"),
        ("ولم يوافق/p البرلمان", "past"),
        ('لم " يوافق/i "', "past"),
        ("lam/NEG_PART yuwAfiq/j", "past"),
        ("لن يوافق/i", "future"),
        ("سوف لا يوافق/i", "future"),
        ("قد لا يوافق/i", "present"),
        ("لايوافق/i البرلمان", "present"),
        ("قرر/p ألا يوافق/i", "present"),
        ("ألم يوافق/i البرلمان ؟", "past"),
        ("غادر/p دون أن يوافق/i", "present"),
        ("لا أحد يوافق/i", "present"),
        ("ما وافق/p البرلمان على الخطة", "past"),
        ("قال/p : ما رأيت/p ه/PRP قط", "past"),
        ("لولا المطر ل ما تأخر/p القطار", "past"),
        ("الوزير ما/NEG_PART وافق/p", "past"),
        ("ليست/p الخطة جاهزة", "present"),
        ("لم يكن/i وزير الصحة يعلم/i", "past"),
        ("لم يكن/i قد وصل/p", "past"),
        ("لم يعد/i المصنع يعمل/i", "present"),
        ("كان/p لا يعلم/i", "past"),
        ("لم يستطع/i أن يدخل/i", "past"),
        ("لن يبيع/i الأرض أو يؤجر/i ها", "future"),
        ("لم يقرأ/j العقد و يوقع/j ه", "past"),
        ("لم يحضر/i إلا الوزير", "past"),
        ("لا يقتصر/i على المدن فحسب", "present"),
        ("لم يتم/i اعتقال/n المتهم", "past"),
        ("لم يتم/i بعد اعتقال/n المتهم", "past"),
        ("لن يجري/i حتى الصيف إغلاق/n المعبر", "future"),
        ("لم يقم/i الوزير ب زيارة/n المصنع", "past"),
        ("لم يتمكن/i الجيش من دخول/n المدينة", "past"),
        ("لم يتم/i اعتقال/n ه و محاكمت/n ه", "past"),
        ("عدم استيراد/n و تصدير/n السلع", None),
        ("دون إصابة/n أحد أو تدمير/n المبنى", None),
        ("عدم القيام/n ب زيارة/n المصنع", None),
        *((f"{word} إعلان/n الخبر", None) for word in ("عدم", "بدون", "ب لا", "من غير", "لا")),
    ],
)
def test_negated(text, tense):
    found = last(text)
    assert (found.negated, found.tense) == (True, tense)


@pytest.mark.parametrize(
    ("text", "tense"),
    [
        ("وافق/p البرلمان", "past"),
        ("س يوافق/i", "future"),
        ("سيوافق/i", "future"),
        ("وافق/VB", None),
        ("ما زال/p المصنع مغلقا", "present"),
        ("لم يزل/i مغلقا", "present"),
        ("لا يزال/i المصنع يعمل/i", "present"),
        ("ما برح/p يعمل/i", "present"),
        ("ما لبث/p", "past"),
        ("لا بد أن يوافق/i", "present"),
        ("هذا ما/NEG_PART قال/p الوزير", "past"),
        ("ما قال/p ه/PRP الوزير صحيح", "past"),
        ("ما حدث/p خطير", "past"),
        ("انهار/p السد ، ما أغرق/p أي قرية", "past"),
        ("غالبا ما يتأخر/i", "present"),
        ("شركة إل وافقت/p", "past"),
        ("شعر/p ب ألم يزداد/i", "present"),
        ("لا يهدد/i الاقتصاد فحسب", "present"),
        ("لم يغلق/i المصنع فقط بل المدينة", "past"),
        ("ليس/p فقط مكلفا", "present"),
        ("كان/p المصنع يعمل/i", "past"),
        ("كان/p يعمل/i و يدرس/i", "past"),
        ("س يكون/i قد وصل/p", "future"),
        ("لم يكن/i أول رئيس يزور/i البلاد", "present"),
        ("لم يكن/i سعيدا عندما وصل/p", "past"),
        ("لم يستسلم/i و يواصل/i القتال", "present"),
        ("لم يحضر/i و أرسل/p نائب ه", "past"),
        ("لم يقل/i إن الجيش انسحب/p", "past"),
        ("نفى/p اعتقال/n المتهم", None),
        ("تم/p اعتقال/n المتهم", "past"),
        ("لم يتم/i الاجتماع ب سبب اعتقال/n المتهم", None),
        ("لم يتم/i تنفيذ/n قرار إغلاق/n المصنع", None),
        ("عدم التدخل/n و احترام/n السيادة", None),
        ("غير/p توزيع/n المقاعد", None),
    ],
)
def test_not_negated(text, tense):
    found = last(text)
    assert (found.negated, found.tense) == (False, tense)


def test_a_noun_shares_the_light_verb_that_follows_it():
    tokens = (Token("الاعتقال", "NN"), Token("لم", "RP"), Token("يتم", "VBP"))
    light = Proposition(2, arguments=(Argument("ARG1", ((0, 1),)),))
    noun, _ = described(Sentence(tokens, propositions=(Proposition(0), light))).propositions
    assert (noun.kind, noun.voice, noun.negated, noun.tense) == ("noun", None, True, "past")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("قتل/VBN", (False, "past", "passive")),
        ("يقتل/VBN", (False, "present", "passive")),
        ("_/NEG_PART _/IV3MS+IV_PASS+IVSUFF_MOOD:J", (True, "past", "passive")),
        ("_/NEG_PART _/IV3MS+IV+IVSUFF_MOOD:S", (True, "future", "active")),
        ("_/FUT_PART _/IV3MS+IV+IVSUFF_MOOD:I", (False, "future", "active")),
        ("_/RP _/VBN", (None, None, "passive")),
    ],
)
def test_reduced_tags_and_masked_words_say_what_they_can(text, expected):
    found = last(text)
    assert (found.negated, found.tense, found.voice) == expected


def test_a_masked_still_is_known_by_its_lemma():
    tokens = (Token(None, "NEG_PART"), Token(None, "PV+PVSUFF_SUBJ:3MS"))
    for lemma, negated in (("zAl-a", False), ("katab-u", True)):
        sentence = described(Sentence(tokens, propositions=(Proposition(1, lemma),)))
        assert sentence.propositions[0].negated is negated


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("He/PRP did/VBD n't/RB sign/VB", (True, "past", "active")),
        ("It/PRP will/MD never/RB be/VB signed/VBN", (True, "future", "passive")),
        ("She/PRP has/VBZ signed/VBN", (False, "present", "active")),
        ("It/PRP is/VBZ not/RB ready/JJ", (True, "present", "active")),
        ("They/PRP not/RB only/RB signed/VBD", (False, "past", "active")),
        ("If/IN not/RB she/PRP signs/VBZ", (False, "present", "active")),
    ],
)
def test_english(text, expected):
    found = last(text, "en")
    assert (found.negated, found.tense, found.voice) == expected


PIECES = ["لم", "لا", "ما", "و", "أو", "أن", "ب", '"', "كان/p", "يتم/i", "يزال/i", "قتل/n", "_/RP"]


@given(st.lists(st.sampled_from([*PIECES, "_/VBN", "ي/VBN", "ـ/i"]), max_size=8))
def test_any_run_of_words_is_described(words):
    assert last(" ".join([*words, ".", "لن", "يوافق/i"])).negated is True


@pytest.mark.parametrize("lemma", ["qAl-u_1", "قَالَ", "قال", "qaAl"])
def test_a_lemma_has_one_bare_form_and_one_set_of_meanings(lemma):
    assert bare_lemma(Sentence((Token("قالت"),)), Proposition(0, lemma)) == "قال"
    assert role_meanings(lemma)["ARG2"] == "hearer"


def test_meanings_keep_apart_the_verbs_that_a_shadda_tells_apart():
    assert role_meanings("waq~aE")["ARG1"] == "what is signed"
    assert role_meanings("waqaE-a") == role_meanings("وقع") != role_meanings("وقّع")
    assert role_meanings("ذكّر") == role_meanings("qadim-a") == role_meanings("Google") == {}

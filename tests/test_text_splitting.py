"""Sentences, words and clitics keep their exact places in the text."""

import io
import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from arsrl.arabic.clitics import Split, splits, written_words
from arsrl.arabic.spelling import letters, spans
from arsrl.errors import ArsrlWarning, InputError
from arsrl.sentence import Token
from arsrl.text.splitting import MAX_CHARACTERS, MAX_WORDS, split

PARTS = [
    "قال",
    "وَ",
    "ﻷن",
    "د",
    "ـ",
    "ً",
    ".",
    "؟",
    "،",
    " ",
    "\n",
    "\r\n",
    "3",
    "a",
    "😀",
    "»",
    "\u200f",
    "\u200b",
    "\ufffd",
    "أ.ف",
    "Co",
    ")",
    "-",
    ":",
    "#",
    "۝",
    "\r",
]
texts = st.lists(st.sampled_from([*PARTS, "كتب " * 30, " " * 150, "ب" * 150]), max_size=20).map(
    "".join
)


def sentences(text, **options):
    return [passage.text for passage in split(text, **options)]


def words(text):
    return [p.text[start:end] for p in split(text) for start, end in p.words]


@pytest.mark.parametrize(
    "expected",
    [
        ["وصل الوفد.", "هل غادر؟", "نعم!"],
        ["نما بنسبة 2.5 أو ٣.٥ في المئة.", "ثم تراجع."],
        ["قال: «انتهى الأمر.»", "ثم خرج."],
        ["قال «لماذا؟»، ثم خرج."],
        ["ماذا؟!", "لا شيء...", "حسنا"],
        ["قال إن الوفد (...) وصل أمس [...] ثم غادر (…) فجأة.", "ولم يعد."],
        ["زعم أنه خبير (!) في القانون (؟) الدولي."],
        ["وصل الوفد (وغادر بعد ساعة.)", "ولم يعد."],
        ["وصل د. أحمد وجورج دبليو ب. أمس."],
        ["ولد عام 1950م.", "ثم هاجر."],
        ["1. وصل الوفد.", "2. غادر الوفد."],
        ["الشروط هي: 1. دفع الرسوم 2. تقديم الطلب.", "كانت النتيجة: 3.", "ثم تغيرت."],
        ["وقعت شركة Nile Ltd. عقد شراء.", "قالت إن شركة النيل ش.م.ع. حققت أرباحا."],
        ["شركة Nile Inc. أعلنت إفلاسها.", "تنافست Nile Inc. وشركة أخرى."],
        ["باعت حصتها في Nile Corp.", "وقال مديرها إنه راض."],
        ["باعت حصتها في Nile Corp.", "ارتفعت الأسهم بعد ذلك."],
        ["نشرت صحيفة U.S. News تقريرا عن John F. Kennedy أمس."],
        ["تأسست النيل (ش.م.ع.) وبدأت العمل."],
        ["بني السور عام 300 ق.م. في عهد الملك.", "هدم عام 50 ق.م.", "وبقيت أبوابه."],
        ["هدم عام 50 ق. م.", "بقيت أبوابه."],
        ["حضر أ.د. سمير ود. وليد وأ.د. هدى.", "الجائزة لد. طالب حسن."],
        ["يحتاج الجسم إلى فيتامين د.", "وقد يسبب نقصه التعب."],
        ["عاملهم بكل ود.", "ثم غادر.", "ليس منه بد.", "الوقت ضيق."],
        ["اشترى أقلاما وكتبا إلخ. من السوق."],
        ['قال: "انتهى الأمر. "', "ثم خرج."],
        ["هذا أول الكلام ۝١", "وهذا ثانيه ۝ ١٢", "وهذا ثالثه ﴿٣﴾", "وهذا آخره ۝"],
        ["زر www.example.org/a.html.", "أو راسل a.b@example.org اليوم."],
    ],
)
def test_sentences_end_where_a_reader_ends_them(expected):
    assert sentences(" ".join(expected)) == expected


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_blank_line_ends_a_sentence_and_a_line_does_on_request(newline):
    text = "\ufeff" + newline.join(["عنوان", "", "وصل إلى", "عمان. وغادر", ""])
    assert sentences(text) == ["عنوان", f"وصل إلى{newline}عمان.", "وغادر"]
    assert sentences(text, one_per_line=True) == ["عنوان", "وصل إلى", "عمان. وغادر"]


def test_numbers_latin_words_and_emoji_stay_whole():
    family = "👨\u200d👩\u200d👧"
    expected = ["ب", "1,250.5", "%", "10:30", "COVID-19", "café", family, "👍🏽", "🇪🇬", "كتـــب"]
    assert words(f"ب1,250.5% 10:30 COVID-19 café{family}👍🏽🇪🇬كتـــب") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("عن د.ب.أ وأ.ش.أ ولبي.بي.سي", "عن د.ب.أ و أ.ش.أ ول بي.بي.سي"),
        ("النيل ش.م.ع. وNile Co.، وU.S. Steel", "النيل ش.م.ع. و Nile Co. ، و U.S. Steel"),
        ("د.سمير ود. هدى ولأ.د. علي لـد. منى", "د. سمير و د. هدى ول أ.د. علي لـ د. منى"),
        ("هدم عام 50 ق.م.", "هدم عام 50 ق.م ."),
        ("ولد عام 1950م.و عاش في مصر.ثم مات", "ولد عام 1950 م . و عاش في مصر . ثم مات"),
        (
            "عبر #يوم_المعلم2024 و@nile_news، و#Cairo.",
            "عبر #يوم_المعلم2024 و @nile_news ، و #Cairo .",
        ),
        ("2- ادفع\n٣) وقع (البند 4) في 5-6", "2- ادفع ٣) وقع ( البند 4 ) في 5 - 6"),
        ("٢،٧٥ و60،000 في 1990،1994 و3، 4", "٢،٧٥ و 60،000 في 1990 ، 1994 و 3 ، 4"),
        ("باب\u200bالبيت", "باب البيت"),
    ],
)
def test_what_is_one_word(text, expected):
    assert words(text) == expected.split()


@pytest.mark.parametrize("inside", ["\u200c", "\u200d", "\u00ad", "\u2060", "\ufffd"])
def test_a_joiner_or_a_lost_letter_does_not_split_a_word(inside):
    expected = [f"مست{inside}شفى", f"hos{inside}pital"]
    assert words(" ".join(expected)) == expected


@pytest.mark.parametrize("text", ["", " \n\t", "\ufeff", []])
def test_empty_input_has_no_sentences(text):
    assert sentences(text) == []


@given(texts | st.text())
def test_every_visible_character_is_in_one_word(text):
    left = list(text)
    for passage in split(text):
        assert text[passage.offset :].startswith(passage.text)
        for start, end in passage.words:
            for at in range(passage.offset + start, passage.offset + end):
                assert left[at] is not None
                left[at] = None
    assert all(c is None or c.isspace() or not c.isprintable() for c in left)


@given(texts, st.booleans())
def test_the_lines_of_a_file_are_one_text(text, one_per_line):
    whole = list(split(text, one_per_line=one_per_line))
    assert list(split(io.StringIO(text, newline=""), one_per_line=one_per_line)) == whole


@pytest.mark.parametrize("container", [list, iter, np.array, lambda x: np.array(x, dtype=object)])
def test_each_item_is_its_own_text(container):
    items = ["وصل الوفد", "", "غادر الوزير. ثم عاد", "» قال"]
    passages = list(split(container(items)))
    assert [p.text for p in passages] == ["وصل الوفد", "غادر الوزير.", "ثم عاد", "» قال"]
    assert all("\n".join(items).startswith(p.text, p.offset) for p in passages)


@pytest.mark.parametrize("unit", ["كتب ", "ب", "x", "1,", "😀", "ً"])
def test_a_long_line_with_no_full_stop_is_cut_into_bounded_pieces(unit):
    with pytest.warns(ArsrlWarning, match="cut up"):
        passages = list(itertools.islice(split(unit * 200_000), 3))
    assert all(MAX_WORDS // 2 < len(p.words) <= MAX_WORDS for p in passages)
    assert max(end - start for p in passages for start, end in p.words) <= MAX_CHARACTERS


def test_endless_wrapped_lines_stream():
    with pytest.warns(ArsrlWarning, match="cut up"):
        passages = list(itertools.islice(split(itertools.repeat("كتب " * 15 + "\n")), 3))
    assert [len(passage.words) for passage in passages] == [MAX_WORDS] * 3


def test_a_long_run_is_cut_at_a_comma():
    with pytest.warns(ArsrlWarning):
        first, _ = sentences("كتب " * 150 + "، " + "كتب " * 100)
    assert first.endswith("،")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b"abc", "Decode"),
        ("قال \udcff", "Character 4"),
        (["قال", None], "Item 1 .* is None.*missing"),
        (np.array(["قال", np.nan], dtype=object), "Item 1 .* is nan.*missing"),
        (np.nan, "The text is nan"),
        ({"النص": ["قال"]}, "column"),
    ],
)
def test_what_is_not_text_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        sentences(text)


@given(st.text("وبلهاكتـَّ\u0654\u200cﻷﻻﻪﷲ", max_size=8).map("و".__add__))
def test_the_pieces_of_every_split_cover_the_typed_word(word):
    for pieces in (option.pieces for option in splits(letters(word))):
        assert "".join(pieces) == letters(word)
        places = spans(word, [len(piece) for piece in pieces])
        assert {at for place in places for at in range(*place)} == set(range(len(word)))
        assert all(p in letters(word[a:b]) for p, (a, b) in zip(pieces, places, strict=True))


@pytest.mark.parametrize(
    ("tokens", "written"),
    [
        ("و س يكتب ها", "وسيكتبها"),
        ("ل الوزارة", "للوزارة"),
        ("ل اللجنة", "للجنة"),
        ("ب سيارة ه", "بسيارته"),
        ("على هم", "عليهم"),
        ("كتبوا ها", "كتبوها"),
        ("و ل ه", "وله"),
        ("من ما", "مما"),
        ("ب أن لا", "بألا"),
    ],
)
def test_attaching_and_splitting_undo_each_other(tokens, written):
    forms = tokens.split()
    (word,) = written_words(list(map(Token, forms)))
    assert word in splits(written)
    assert forms[len(word.proclitics)] in word.spellings()


def test_a_pronoun_after_a_conjunction_is_the_stem():
    assert written_words([Token("و"), Token("هم")]) == [Split(("و",), "هم")]

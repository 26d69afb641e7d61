"""A headline or a list item ends at its line, and a wrapped paragraph stays whole."""

import textwrap

import pytest

from arsrl.text.splitting import split

HEADLINE = "البلدية تفتتح سوقا جديدة للخضار في وسط المدينة القديمة"
SUBHEAD = "التجار يرحبون بالخطوة ويطالبون بخفض الإيجارات هذا العام"
BYLINE = "سلمى حداد - مراسلة الصحيفة"
BODY = [
    "افتتحت البلدية صباح أمس سوقا جديدة للخضار والفاكهة تضم مئة وعشرين متجرا ومواقف واسعة"
    " للسيارات بعد أعمال بناء استمرت ثلاث سنوات وكلفت الخزينة نحو أربعة ملايين دينار.",
    "السوق القديمة التي بناها الأهالي قبل سبعين عاما ستتحول إلى متحف صغير للحرف اليدوية يديره"
    " د. سمير عيسى بالتعاون مع جمعية محلية تعنى بتراث المدينة.",
]


def sentences(text):
    return [" ".join(passage.text.split()) for passage in split(text)]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\u2028", " \n"])
@pytest.mark.parametrize("top", [[HEADLINE], [HEADLINE, SUBHEAD], [HEADLINE, SUBHEAD, BYLINE]])
def test_the_lines_above_an_article_stand_alone(top, newline):
    assert sentences(newline.join(top + BODY)) == top + BODY
    assert sentences(newline.join([*top, "", *BODY])) == top + BODY


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("top", [[], ["سوق جديدة"], [HEADLINE]])
def test_a_paragraph_stays_whole_at_any_width(top, newline):
    for width in range(40, 121):
        lines = top + textwrap.wrap(" ".join(BODY), width)
        assert sentences(newline.join(lines)) == top + BODY, width


@pytest.mark.parametrize(
    "lines",
    [
        [HEADLINE, "استقبل التجار الخبر بفرح."],
        [HEADLINE, "عمان (بترا) - السوق جاهزة."],
        [HEADLINE, "أسعار الوقود ترتفع للشهر الثالث", SUBHEAD, "المنتخب يتأهل إلى النهائي"],
        ["المطلوب:", "صورة شخصية", "نسخة من الهوية"],
        ["على المتقدم أن يستوفي قبل نهاية الشهر الشروط التالية:", f"- {HEADLINE}", f"- {SUBHEAD}"],
        [f"1. {HEADLINE}،", f"٢) {SUBHEAD}،", f"3- {HEADLINE}", f"• {SUBHEAD}."],
        [HEADLINE, "* * *", SUBHEAD, "-----", "وصل الوفد."],
    ],
)
def test_lines_that_end_without_a_stop(lines):
    assert sentences("\n".join(lines)) == lines


@pytest.mark.parametrize(
    "lines",
    [
        ["وصل الوفد إلى", "عمان."],
        ["قال الوزير:", "«انتهى الأمر»."],
        ["السوق التي افتتحتها البلدية صباح أمس يديرها د.", "سمير عيسى."],
        ["رحب التجار بالسوق الجديدة في بيان مشترك طويل", "نشرته الصحف أمس."],
        ["- تدفع الرسوم كاملة قبل نهاية الشهر الأول لدى أحد", "فروع المصرف."],
        textwrap.wrap(BODY[0].removesuffix("."), 60),
    ],
)
def test_lines_that_go_on(lines):
    assert sentences("\n".join(lines)) == [" ".join(lines)]


def test_a_number_that_wrapping_puts_first_is_no_list_number():
    first = "ارتفع عدد المتاجر في السوق الجديدة هذا العام إلى"
    assert sentences(f"{first}\n120. وقال التجار إنهم راضون.") == [
        f"{first} 120.",
        "وقال التجار إنهم راضون.",
    ]


def test_a_line_break_cut_in_two_is_one():
    assert list(split(["وصل إلى\r", "\nعمان."])) == list(split("وصل إلى\r\nعمان."))


@pytest.mark.parametrize(
    "given", [[f"{HEADLINE}\n", "\n"], [HEADLINE], [f"{HEADLINE}\n", "قال: «وصل الوفد.»\n"]]
)
def test_a_finished_paragraph_does_not_wait_for_more_input(given):
    def items():
        yield from given
        raise BlockingIOError

    found = []
    with pytest.raises(BlockingIOError):
        found.extend(passage.text for passage in split(items()))
    assert found == [item.strip() for item in given if item.strip()]

"""Arabic words that can be listed, so that a small corpus need not show every one."""

from functools import cache
from importlib.resources import files

from arsrl.text.spelling import fold

# A word's likeliest Arabic Treebank tag is the first that lists it.
_FUNCTION_WORDS = {
    "PSEUDO_VERB": "لكن لعل ليت",
    "CONJ": "و ف أو أم بل ثم كما لكن",
    "PREP": "ب ل ك في من إلى على عن حتى منذ مذ",
    "SUB_CONJ": "أن إذا إذ لو لولا كي لكي لأن كأن بينما فيما عندما حينما بعدما قبلما طالما كلما"
    " ريثما مهما لئلا حسبما مثلما إن حتى ما ل لما",
    "REL_PRON": "الذي التي الذين اللذان اللذين اللتان اللتين اللواتي اللاتي ما من",
    "REL_ADV": "حيث أينما حيثما كيفما كيف أين متى",
    "INTERROG_ADV": "لماذا كيف أين متى",
    "INTERROG_PRON": "ماذا كم ما من",
    "INTERROG_PART": "هل أ",
    "NEG_PART": "لا لم لن ما",
    "FUT_PART": "س سوف",
    "VERB_PART": "قد لقد",
    "RESTRIC_PART": "إلا إنما",
    "FOCUS_PART": "أما",
    "VOC_PART": "يا أيها",
    "DEM_PRON_MS": "هذا ذلك ذاك",
    "DEM_PRON_F": "هذه",
    "DEM_PRON_FS": "تلك",
    "DEM_PRON_MD": "هذان هذين",
    "DEM_PRON_FD": "هاتان هاتين",
    "DEM_PRON_MP": "هؤلاء أولئك",
    "PRON_1S": "أنا",
    "PRON_1P": "نحن",
    "PRON_2MS": "أنت",
    "PRON_2MP": "أنتم",
    "PRON_3MS": "هو",
    "PRON_3FS": "هي",
    "PRON_3D": "هما",
    "PRON_3MP": "هم",
    "PRON_3FP": "هن",
    "ADV": "هنا هناك هنالك ثمة فقط فحسب أيضا ربما هكذا كذلك قط آنذاك حينئذ عندئذ",
}

# Nouns and verbs whose members behave alike.
_GROUPS = {
    "prepositional": "مع بين بعد قبل خلال ضد حول أمام عند لدى دون تحت فوق عبر نحو وراء خلف داخل"
    " خارج قرب أثناء ضمن رغم وسط إثر عقب تجاه إزاء حيال طوال وفق حسب جراء مثل قبالة مقابل قبيل"
    " بعيد حوالي حين غير سوى",
    "quantifier": "كل بعض جميع معظم أغلب غالبية كافة سائر أي أية كلا كلتا نصف ثلث ربع عدة",
    "number": "واحد واحدة أحد إحدى اثنان اثنين اثنتان اثنتين ثلاث ثلاثة أربع أربعة خمس خمسة ست"
    " ستة سبع سبعة ثماني ثمانية تسع تسعة عشر عشرة عشرون عشرين ثلاثون ثلاثين أربعون أربعين"
    " خمسون خمسين ستون ستين سبعون سبعين ثمانون ثمانين تسعون تسعين مئة مائة مئتي مئتين مئات"
    " عشرات ألف ألفي آلاف مليون مليوني ملايين مليار ملياري مليارات",
    "ordinal": "أول أولى ثاني ثانية ثالث ثالثة رابع رابعة خامس خامسة سادس سادسة سابع سابعة ثامن"
    " ثامنة تاسع تاسعة عاشر عاشرة حادي",
    "comparative": "أكثر أقل أكبر أصغر أفضل أسوأ أعلى أدنى أهم أبرز أقوى أطول أقدم أوسع أسرع أقصى"
    " كبرى",
    "time": "أمس يوم غد غدا آن صباح مساء ليل ليلة فجر ظهر أسبوع شهر عام سنة ساعة مطلع منتصف",
    "date": "سبت أحد اثنين ثلاثاء أربعاء خميس جمعة يناير فبراير مارس أبريل مايو يونيو يوليو أغسطس"
    " سبتمبر أكتوبر نوفمبر ديسمبر كانون شباط آذار نيسان أيار حزيران تموز آب أيلول تشرين",
    "auxiliary": "كان كانت كانوا يكون تكون يكن تكن ليس ليست أصبح أصبحت صار صارت بات باتت ظل ظلت"
    " زال زالت يزال تزال كاد تم تمت يتم يمكن يجب ينبغي",
}


def _by_word(lists: dict[str, str]) -> dict[str, tuple[str, ...]]:
    found: dict[str, tuple[str, ...]] = {}
    for name, words in lists.items():
        for word in words.split():
            for spelling in {word, fold(word)} - ({"كان"} if word == "كأن" else set()):
                found[spelling] = (*found.get(spelling, ()), name)
    return found


FUNCTION_WORDS = _by_word(_FUNCTION_WORDS)
"""The tags that a function word can have, the likeliest first."""

GROUPS = _by_word(_GROUPS)
"""The groups that a word, without its article, belongs to."""

PRONOUN_AGREEMENT = {
    **{"ه": "3MS", "ها": "3FS", "هما": "3D", "هم": "3MP", "هن": "3FP", "نا": "1P", "ني": "1S"},
    **{"ك": "2MS", "كما": "2D", "كم": "2MP", "كن": "2FP", "ي": "1S"},
}
"""The person, gender and number of each attached pronoun."""


@cache
def vocabulary() -> dict[str, list[tuple[str, str]]]:
    """Index the common words of `vocabulary.txt`, each with its tag, by their folded spelling."""
    found: dict[str, list[tuple[str, str]]] = {}
    tag = ""
    for line in (files(__package__) / "vocabulary.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            tag = line.strip("[]")
        elif not line.startswith("#"):
            for word in line.split():
                found.setdefault(fold(word), []).append((word, tag))
    return found

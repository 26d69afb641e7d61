"""Arabic words that can be listed, so that a small corpus need not show every one.

Saved taggers and parsers have features from these lists, and from `vocabulary.txt`.
"""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files

from arsrl.arabic.spelling import fold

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
    "number": "واحد واحدة أحد إحدى اثنان اثنين اثنتان اثنتين ثلاث ثلاثة أربع أربعة خمس خمسة ست ستة"
    " سبع سبعة ثماني ثمانية تسع تسعة عشر عشرة عشرون عشرين ثلاثون ثلاثين أربعون أربعين خمسون خمسين"
    " ستون ستين سبعون سبعين ثمانون ثمانين تسعون تسعين مئة مائة مئتي مئتين مئات عشرات ألف ألفي آلاف"
    " مليون مليوني ملايين مليار ملياري مليارات",
    "ordinal": "أول أولى ثاني ثانية ثالث ثالثة رابع رابعة خامس خامسة سادس سادسة سابع سابعة ثامن"
    " ثامنة تاسع تاسعة عاشر عاشرة حادي",
    "comparative": "أكثر أقل أكبر أصغر أفضل أسوأ أعلى أدنى أهم أبرز أقوى أطول أقدم أوسع أسرع أقصى"
    " كبرى",
    "time": "أمس يوم غد غدا آن صباح مساء ليل ليلة فجر ظهر أسبوع شهر عام سنة ساعة مطلع منتصف",
    "date": "سبت أحد اثنين ثلاثاء أربعاء خميس جمعة يناير فبراير مارس أبريل مايو يونيو يوليو أغسطس"
    " سبتمبر أكتوبر نوفمبر ديسمبر كانون شباط آذار نيسان أيار حزيران تموز آب أيلول تشرين",
    "agent": "رئيس وزير أمير ملك مدير مسؤول متحدث ناطق مصدر مصادر سفير نائب قائد أمين مبعوث خبير"
    " خبراء حكومة وزارة مجلس برلمان لجنة هيئة منظمة شركة مؤسسة بنك مصرف محكمة شرطة جيش قوات سلطات"
    " دولة حزب معارضة وفد فريق منتخب جامعة بلدية صحيفة وكالة إدارة اتحاد رجل رجال امرأة",
    "auxiliary": "كان كانت كانوا يكون تكون يكن تكن ليس ليست أصبح أصبحت صار صارت بات باتت ظل ظلت"
    " زال زالت يزال تزال كاد تم تمت يتم يمكن يجب ينبغي",
}

_GOVERNING_VERBS = {
    "إلى": "أدى أرسل أشار أضاف أعاد أحال اتجه احتاج ارتفع استمع استند اضطر انتقل انتمى انخفض انضم"
    " تحول تراجع تطرق توجه توصل حول دعا ذهب رجع رفع سافر سعى سلم عاد عزا قدم لجأ لفت نظر نقل هاجر"
    " هدف وجه وصل",
    "على": "أثر أجبر أشرف أصر أطلق أكد اتفق احتج احتوى استولى اطلع اعترض اعتمد تعرف تغلب حافظ حث"
    " حرص حصل حكم رد ركز زاد ساعد سيطر شجع شدد صادق صوت عثر عرض عمل فاز فرض قبض قضى نص وافق وزع"
    " وقع",
    "عن": "أسفر أعرب أعلن أفرج ابتعد اختلف اعتذر امتنع بحث تحدث تخلى تراجع تنازل توقف دافع سأل صدر"
    " عبر عجز غاب كشف نتج نقل",
    "في": "أخفق أسهم استثمر استمر بدأ تدخل تسبب حقق دخل رغب ساهم شارك شرع فشل فكر نجح نظر وقع",
    "ب": "أدلى أشاد أصاب أفاد أمر أوصى اتصل اتهم احتفظ احتفل ارتبط اشتهر اصطدم اعترف التحق التزم"
    " اهتم تأثر تبرع تعلق تعهد تمتع تميز حظي رحب زود سمح شعر صرح طالب فاز قام ندد هدد وصف وعد",
    "من": "أخرج أعفى أنقذ استفاد استقال استورد اشترى اقترب انتهى انسحب تألف تخرج تخلص تكون تمكن"
    " حذر حرم خرج سحب طلب عاد عانى فر قلل منع نجا هرب",
    "ل": "أتاح استجاب استعد تأهل تعرض خصص خضع خطط سمح قال قدم وفر",
    "مع": "اتفق اجتمع اشتبك بحث تحدث تزامن تعادل تعامل تعاون تفاوض ناقش وقع",
}

_GOVERNING_NOUNS = {
    "إلى": "إشارة إضافة انتقال انضمام توصل حاجة دعوة رحلة رسالة زيارة سفر طريق عودة لجوء نسبة وصول",
    "على": "إشراف إقبال اتفاق احتجاج اعتداء اعتماد بناء تأثير تأكيد تصويت تعليق حرب حصول حفاظ رد"
    " رقابة سيطرة ضغط ضغوط طلب عثور عقوبات قادر قدرة قضاء قيود موافقة هجوم",
    "عن": "إعلان إفراج بحث بعيد تقرير حديث دفاع فضل كتاب كشف مسؤول مسؤولية معلومات مقال نيابة",
    "في": "ارتفاع استثمار انخفاض تحقيق تدخل تراجع تغير تغيير تقدم حق خبير رغبة زيادة عضو عامل"
    " مساهمة مسؤول مشارك مشاركة مصدر نظر نقص",
    "ب": "إصابة اتصال اعتراف احتفال التزام اهتمام خاص سماح قيام متحدث متعلق مصاب مطالبة مقارنة"
    " ناطق",
    "من": "أقل أكثر استفادة انسحاب بدل تخلص جزء حد خروج رغم سلسلة عدد عديد عشرات قرب قريب قليل"
    " كثير كل مجموعة مزيد مئات آلاف ملايين نوع وقاية",
    "ل": "أمين استعداد تابع دعم رئيس مدير نتيجة وفق",
    "مع": "اتفاق اتفاقية اجتماع تضامن تعامل تعاون تنسيق حوار علاقات علاقة لقاء محادثات مفاوضات"
    " مقابلة",
    "بين": "اتصالات اتفاق اتفاقية اشتباكات تبادل تعاون تنسيق حدود حوار خلاف خلافات علاقات علاقة"
    " فرق",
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


def function_words() -> Iterator[tuple[str, str]]:
    """Yield each function word, in its sound spelling alone, with each of its tags."""
    return ((word, tag) for tag, words in _FUNCTION_WORDS.items() for word in words.split())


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


@cache
def governed_prepositions() -> dict[str, set[str]]:
    """Map the folded dictionary form of a verb or a noun to the prepositions that it takes."""
    found: dict[str, set[str]] = {}
    for preposition, words in (*_GOVERNING_VERBS.items(), *_GOVERNING_NOUNS.items()):
        for word in fold(words).split():
            found.setdefault(word, set()).add(preposition)
    return found

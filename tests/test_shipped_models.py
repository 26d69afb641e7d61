"""Both shipped models on the kinds of text that people report to Arabic tools.

`accurate` runs its real encoder, which the first run downloads. No model learnt from these inputs.
"""

import json
import re
import subprocess
import sys
from collections import Counter
from functools import cache
from pathlib import Path

import pytest
import torch

import arsrl
from arsrl.network import encoder, torch_layers
from arsrl.shipped import MODELS, model_path

pytestmark = pytest.mark.filterwarnings("ignore::arsrl.errors.ArsrlNotice")
load = cache(arsrl.load)
LINES = (Path(__file__).parent / "cases/raw-text.jsonl").read_text("utf-8").splitlines()
CASES = {case["kind"]: case for case in map(json.loads, LINES)}
DROPPED = None

# For each kind: a predicate's word, and for some of its roles the text of every such argument.
ROLES = {
    "duplicate-core": {"قال": {"ARG0": ["رئيس الوزراء د. خالد حسن"]}},
    "first-person": {"نطالب": {"ARG0": [DROPPED]}},
    "vowels-ignored": {"هُزم": {"ARG1": ["الفريق"], "ARG0": []}},
    "final-yeh": {"تبنى": {"ARG0": ["الشركة"], "ARG1": ["الجسر"]}},
    "headline": {"استقبل": {"ARG0": ["الوزير"]}},
    "abbreviation": {"نقلت": {"ARG0": ["وكالة أ.ف.ب"], "ARG1": ["الخبر"]}},
    "abbreviation-split": {"اشترت": {"ARG0": ["شركة Delta Co."]}},
    "name-split": {"وصل": {}},
    "invented-subject": {"زاد": {"ARG1": ["الطلب"]}},
    "imperative": {"اكتب": {"ARG1": ["الدرس"], "ARG0": [DROPPED]}},
    "who-question": {"فتح": {"ARG0": ["من"], "ARG1": ["الباب"]}},
    "coordinated-verb": {"دخل": {}, "جلس": {}},
    "arabic-comma-number": {"بلغ": {"ARG2": ["1،5 مليار دولار"]}},
    "heh-for-teh-marbuta": {"افتتح": {"ARG1": ["المدرسه الجديده"]}},
    "hashtag": {"افتتح": {"ARG0": ["الوزير"], "ARG1": ["#معرض_الكتاب"]}},
    "punctuation-argument": {"غادر": {}},
    "list-number": {"يقدم": {"ARG0": ["الطالب"]}},
    "zero-width-space": {"زار": {"ARG0": ["الوزير"], "ARG1": ["المدرسة"]}},
    "replacement-character": {"زار": {"ARG1": ["المد�سة"], "ARGM-TMP": ["أمس"]}},
    "farasa-tokens": {"كتب": {"ARG0": ["ال+ولد"], "ARG1": ["ها"]}},
    "pdf-lam-alef": {"ناقش": {"ARG0": ["األعضاء"], "ARG1": ["االتفاق"]}},
    "verse-mark": {},
    "predicate-override": {"جلس": {}},
    "personal-name": {
        "اعتقلت": {
            "ARG0": ["الشرطة التونسية"],
            "ARG1": ["الصحفي نزار بوكحيل"],
            "ARGM-TMP": ["مساء الجمعة"],
        }
    },
    "foreign-name": {"زار": {"ARG0": ["بلانكن"], "ARGM-TMP": ["أمس"]}},
    "title-and-name": {"قال": {"ARG0": ["الرئيس ماركو ديلبرغ"], "ARG1": ["إن الوضع خطير"]}},
    "pronoun-after-particle": {"قال": {"ARG1": ["إنها كبيرة"]}},
    "hard-wrapped": {"أعلنت": {}, "دعت": {}},
    "scene-break": {"افتتح": {"ARG0": ["الوزير"]}, "وصل": {"ARGM-TMP": ["أمس"]}},
}
# An argument under any role.
ARGUMENTS = {
    "name-split": {"وصل": "كمال"},
    "coordinated-verb": {"دخل": "المدير", "جلس": "المدير"},
    "predicate-override": {"جلس": "المدير"},
    "foreign-name": {"زار": "الأردن"},
}
# A token, and a pattern for its tag.
TOKENS = {
    "first-person": {"نطالب": "IV1P"},
    "vowels-ignored": {"هُزم": "PV_PASS"},
    "final-yeh": {"التى": "REL_PRON", "فى": "PREP"},
    "abbreviation": {"أ.ف.ب": ""},
    "name-split": {"كمال": ""},
    "arabic-comma-number": {"1،5": ""},
    "heh-for-teh-marbuta": {"المدرسه": "", "الجديده": ""},
    "replacement-character": {"المد�سة": ""},
    "predicate-override": {"جلس": r"PV\+"},
    "foreign-name": {"بلانكن": ""},
    "pronoun-after-particle": {"إن": "", "ها": ""},
}
SENTENCES = {"headline": 2, "verse-mark": 2, "scene-break": 3}
PERSONS = {"first-person": "1", "imperative": "2"}
WITH_A_DROPPED_SUBJECT = {*PERSONS, "punctuation-argument", "pronoun-after-particle"}


def label(model, case):
    labeler, flags = load(model), case.get("flags", "").split()
    if flags == ["--tokens"]:
        return list(labeler.label_tokens([case["text"].split()]))
    return list(labeler.label_text(case["text"], predicates=flags[1:] or None))


def arguments(sentences):
    """Map each predicate's word to its roles and their texts."""
    return {
        s.tokens[p.predicate].word: [(a.role, s.text_of(a.spans)) for a in p.arguments]
        for s in sentences
        for p in s.propositions
    }


def test_every_case_has_its_expectations():
    assert CASES.keys() == ROLES.keys()


@pytest.mark.parametrize("kind", CASES)
@pytest.mark.parametrize("model", MODELS)
def test_a_kind_of_text_gets_its_right_result(model, kind):
    sentences = label(model, CASES[kind])
    assert len(sentences) == SENTENCES.get(kind, 1)
    tags = {token.word: token.tag for sentence in sentences for token in sentence.tokens}
    for word, pattern in TOKENS.get(kind, {}).items():
        assert re.match(pattern, tags[word]), tags

    found = arguments(sentences)
    for predicate, roles in ROLES[kind].items():
        own = {role: [text for name, text in found[predicate] if name == role] for role in roles}
        assert own == roles, found
    for predicate, text in ARGUMENTS.get(kind, {}).items():
        assert text in [own for _, own in found[predicate]], found
    if kind == "abbreviation-split":
        assert dict(found["اشترت"])["ARG1"].startswith("مصنعا")

    for roles in found.values():
        core = Counter(role for role, _ in roles if not role.startswith("ARGM"))
        assert set(core.values()) <= {1}, found
        for text in filter(None, (text for _, text in roles)):
            assert re.search(r"\w", text) and not re.search(r"(\sو|۝\d*)$|۝", text), found
    dropped = [a for s in sentences for p in s.propositions for a in p.arguments if not a.spans]
    if kind != "hard-wrapped":
        persons = [PERSONS.get(kind, "3")] * (kind in WITH_A_DROPPED_SUBJECT)
        assert [argument.agreement.person for argument in dropped] == persons, found


@pytest.mark.parametrize("model", MODELS)
def test_who_is_an_argument_and_from_is_not_who(model):
    for verb, rest in [("كسر", "الزجاج"), ("قتل", "الحارس"), ("دفع", "ثمن الغداء")]:
        found = arguments(load(model).label_text(f"ومن {verb} {rest}؟"))
        assert found == {verb: [("ARG0", "من"), ("ARG1", rest)]}
    assert arguments(load(model).label_text("من أجل السلام؟")) == {}


@pytest.mark.parametrize("model", MODELS)
def test_a_lost_letter_is_restored(model):
    (sentence,) = load(model).label_text("ناقش البرلمان الميز\ufffdنية.")
    assert sentence.tokens[2].morphology.unvocalized == "AlmyzAnyp"


@pytest.mark.parametrize("model", MODELS)
def test_a_verb_is_not_made_passive_by_changing_its_person(model):
    (sentence,) = load(model).label_text("بنت المنظمة مدرستين في ريف حلب العام الماضي.")
    assert "PASS" not in sentence.tokens[0].tag


@pytest.mark.parametrize("model", MODELS)
def test_a_given_passive_tag_stands(model):
    tags = {"ضرب": "VBN", "الولد": "NN", "بقوة": "NN"}
    given = arsrl.Sentence(tuple(map(arsrl.Token, tags, tags.values())), predicates="unmarked")
    (sentence,) = load(model).label([given])
    assert [p.voice for p in sentence.propositions] == ["passive"]


NAMES = (
    "بوريس كالينيتش|فلاديسلاف كوبيكا|لينه ووهان|وانغاري مبوكه|بكاري سيسوكو|كيانوش فرهمندي|"
    "فوزي بلحاجي|لمياء الكعبوري|هيروكي ناكاغاوا|تورغوت أوزدميرلي|سيغفريد هولمكفيست|مبروكة بنعيادة"
)


@pytest.mark.parametrize("model", MODELS)
def test_a_name_that_no_model_has_seen_is_the_speaker(model):
    names = NAMES.split("|")
    texts = [f"قال الرئيس {name} إن الوضع خطير." for name in names]
    found = [dict(arguments([s])["قال"]) for s in load(model).label_text(texts)]
    assert found == [{"ARG0": f"الرئيس {name}", "ARG1": "إن الوضع خطير"} for name in names]


@pytest.mark.parametrize("model", MODELS)
def test_event_nouns_are_predicates_with_their_verbs_lemma(model):
    texts = ["مقتل خمسة جنود في انفجار", "تم اعتقال المتهم من قبل الشرطة."]
    killing, arrest = load(model).label_text(texts)
    assert ("ARG1", "خمسة جنود") in arguments([killing])["مقتل"]
    assert arguments([arrest])["اعتقال"] == [("ARG1", "المتهم"), ("ARG0", "من قبل الشرطة")]
    rows = [(row["lemma"], row["kind"]) for row in arsrl.events([killing, arrest])]
    assert {("قتل", "noun"), ("تم", "verb"), ("اعتقل", "noun")} <= set(rows)
    assert {p.roleset for s in (killing, arrest) for p in s.propositions} == {None}


@pytest.mark.parametrize("model", MODELS)
def test_an_auxiliary_gets_no_dropped_subject_beside_the_real_one(model):
    texts = ["وكانت الشركة تحسب أرباحها كل شهر.", "ربما يكون الرئيس قد أوضح السبب."]
    texts += ["ظل العمال ينتظرون رواتبهم شهرين.", "أصبحت المدينة تستقبل السياح."]
    found = [p for s in load(model).label_text(texts) for p in s.propositions]
    assert sum(p.kind == "verb" for p in found) >= len(texts)
    assert [a for p in found for a in p.arguments if not a.spans] == []


def test_accurate_gives_the_same_roles_on_a_processor_without_bfloat16(monkeypatch):
    texts = [CASES[kind]["text"] for kind in ("personal-name", "duplicate-core", "title-and-name")]
    expected = arguments(load("accurate").label_text(texts))
    for module in (encoder, torch_layers):
        monkeypatch.setattr(module, "precision", lambda device: torch.float32)
    assert arguments(arsrl.load("accurate").label_text(texts)) == expected


@pytest.mark.parametrize("model", MODELS)
def test_the_command_says_nothing_but_its_result(model):
    list(load(model).label_text("وصل الوفد."))  # The first use may announce a download.
    command = [sys.executable, "-m", "arsrl", "label", "--model", model, "--text", "وصل الوفد."]
    done = subprocess.run(command, capture_output=True, check=True)
    assert (done.stderr, len(done.stdout.splitlines())) == (b"", 1)


def test_the_files_stay_small():
    sizes = {model: model_path(model).stat().st_size for model in MODELS}
    assert sizes["starter"] < 20e6 and sum(sizes.values()) < 45e6

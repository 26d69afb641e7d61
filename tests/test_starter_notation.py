"""The starter corpus's notation, on a lexicon small enough to check by eye."""

import pytest

from arsrl.errors import InputError
from arsrl.starter.lexicon import Lexicon
from arsrl.starter.reader import read_document

LEXICON = Lexicon("""
# A comment.
[VERB]
>aEolan announce yuEolin !>uEolin
daEA-u call yadoEuw
>aloqaY deliver yuloqiy 03
kAn-u be yakuwn yakun
[NOUN]
waziyr minister wuzarA'^
wizArap ministry
lajonap committee
muwaZ~af employee
qarAr decision
Ealam flag
Eilom science
>aHad one
>aHad Sunday
[ADJ]
jadiyd new
mu&ak~id affirming
[PREP]
li for
<ilaY to
[CONJ]
wa and
[SUB_CONJ]
>an to
>an~a that
[REL_PRON]
Al~a*iy which
[NEG_PART]
lam did_not
lan will_not
[FUT_PART]
sa will
""")


def read(line):
    (sentence,) = read_document(line, "sample.txt", LEXICON)
    return sentence


def brackets(sentence, node):
    if isinstance(node, int):
        return sentence.tokens[node].morphology.vocalized
    return f"({node.label} {' '.join(brackets(sentence, child) for child in node.children)})"


def roles(sentence):
    return [
        (p.lemma, p.roleset, {a.role: sentence.text_of(a.spans) for a in p.arguments})
        for p in sentence.propositions
    ]


def test_a_line_gives_text_tree_and_roles():
    sentence = read("و <أعلن 0[[وزيرُ / اللجنة] الجديدُ] 1(SBAR أنّ 0:+ه <س يدعو 1{إلى قرار}>)> .")
    assert sentence.text == "وأعلن وزير اللجنة الجديد أنه سيدعو إلى قرار."
    assert brackets(sentence, sentence.tree) == (
        "(TOP (S wa (VP >aEolana (NP (NP waziyru (NP Allajonapi)) (ADJP Aljadiydu))"
        " (SBAR >an~a (S (NP hu) (VP (PRT sa) yadoEuw (PP <ilaY (NP qarArK)))))) .))"
    )
    assert roles(sentence) == [
        (">aEolan", "01", {"ARG0": "وزير اللجنة الجديد", "ARG1": "أنه سيدعو إلى قرار"}),
        ("daEA-u", "01", {"ARG0": "ه", "ARG1": "إلى قرار"}),
    ]
    assert (sentence.document, str(sentence.source)) == ("starter/sample", "sample.txt:1")


@pytest.mark.parametrize(
    ("line", "vocalized", "tag"),
    [
        ("[الوزارةُ]", "AlwizArapu", "DET+NOUN+NSUFF_FEM_SG+CASE_DEF_NOM"),
        ("[وزارة]", "wizArapK", "NOUN+NSUFF_FEM_SG+CASE_INDEF_GEN"),
        ("[وزاراتٍ]", "wizArAtK", "NOUN+NSUFF_FEM_PL+CASE_INDEF_ACC"),
        ("[قرارا]", "qarArAF", "NOUN+CASE_INDEF_ACC"),
        ("[وزراء]", "wuzarA'a", "NOUN+CASE_INDEF_GEN"),
        ("[الموظفين]", "AlmuwaZ~afiyna", "DET+NOUN+NSUFF_MASC_PL_GEN"),
        ("[الموظفَينِ]", "AlmuwaZ~afayoni", "DET+NOUN+NSUFF_MASC_DU_ACC"),
        ("[موظفو / الوزارة]", "muwaZ~afuw", "NOUN+NSUFF_MASC_PL_NOM_POSS"),
        ("[وزيرا / الوزارة]", "waziyrA", "NOUN+NSUFF_MASC_DU_NOM_POSS"),
        ("[العِلم]", "AlEilomi", "DET+NOUN+CASE_DEF_GEN"),
        ("<أُعلن>", ">uEolina", "PV_PASS+PVSUFF_SUBJ:3MS"),
        ("<دعت>", "daEat", "PV+PVSUFF_SUBJ:3FS"),
        ("<دعوا>", "daEawoA", "PV+PVSUFF_SUBJ:3MP"),
        ("<ألقينا>", ">aloqayonA", "PV+PVSUFF_SUBJ:1P"),
        ("<يلقون>", "yuloquwna", "IV3MP+IV+IVSUFF_SUBJ:MP_MOOD:I"),
        ("<لن تلقي>", "tuloqiya", "IV3FS+IV+IVSUFF_MOOD:S"),
        ("<لم يدع>", "yadoEu", "IV3MS+IV+IVSUFF_MOOD:J"),
        ("<لم يكن>", "yakuno", "IV3MS+IV+IVSUFF_MOOD:J"),
        ("<مؤكدا>", "mu&ak~idAF", "ADJ.VN+CASE_INDEF_ACC"),
    ],
)
def test_words_are_inflected(line, vocalized, tag):
    token = next(token for token in read(line).tokens if token.tag != "NEG_PART")
    assert (token.morphology.vocalized, token.tag) == (vocalized, tag)


@pytest.mark.parametrize(
    ("line", "pieces", "pronoun"),
    [
        ("[وزارةُ +ها]", ["وزارت", "ها"], ("hA", "POSS_PRON_3FS")),
        ("[وزراءُ +ه]", ["وزراؤ", "ه"], ("hu", "POSS_PRON_3MS")),
        ("[وزراء +هم]", ["وزرائ", "هم"], ("him", "POSS_PRON_3MP")),
        ("{إلى +ه}", ["إلي", "ه"], ("hi", "PRON_3MS")),
        ("{ل +ه}", ["ل", "ه"], ("hu", "PRON_3MS")),
        ("<ألقى +ها>", ["ألقا", "ها"], ("hA", "PVSUFF_DO:3FS")),
        ("<أعلنوا +ه>", ["أعلنو", "ه"], ("hu", "PVSUFF_DO:3MS")),
        ("{ل الوزير}", ["ل", "لوزير"], ("Alwaziyri", "DET+NOUN+CASE_DEF_GEN")),
        ("{ل اللجنة}", ["ل", "لجنة"], ("Allajonapi", "DET+NOUN+NSUFF_FEM_SG+CASE_DEF_GEN")),
    ],
)
def test_joining_changes_the_spelling(line, pieces, pronoun):
    sentence = read(line)
    assert sentence.text == "".join(pieces)
    assert [sentence.text[slice(*token.offsets)] for token in sentence.tokens] == pieces
    assert (sentence.tokens[1].morphology.vocalized, sentence.tokens[1].tag) == pronoun


def test_roles_pass_over_an_auxiliary_and_can_name_their_predicate():
    line = "<كان.03 0,0@3[الوزيرُ] <يلقي 1[1[القرارَ] (SBAR R1:الذي <أعلن>)]>>"
    assert roles(read(line)) == [
        ("kAn-u", "03", {}),
        (">aloqaY", "03", {"ARG0": "الوزير", "ARG1": "القرار الذي أعلن"}),
        (">aEolan", "01", {"ARG0": "الوزير", "ARG1": "القرار", "R-ARG1": "الذي"}),
    ]


def test_a_gloss_chooses_between_homonyms():
    assert read("[الأحد=Sunday]").tokens[0].morphology.gloss == "Sunday"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("<أعلن [الوزيرُ>", "> in column 15 closes no such bracket"),
        ("<أعلن [الوزيرُ]", "a > is missing"),
        ("<أعلن []>", "a pair of brackets is empty"),
        ("{إلى}", "a preposition or a / has nothing after it"),
        ("[الكتاب]", "no form in the lexicon fits الكتاب"),
        ("[الوزيرٌ]", "no form in the lexicon fits الوزيرٌ"),
        ("[العلم]", r"العلم could be Al\+Ealam\+i \(flag\) or Al\+Eilom\+i \(science\)"),
        ("+ه", r"\+ه is not a pronoun attached to a word"),
        ("<أعلن xyz[الوزيرُ]>", "xyz is not a role"),
        ("<أعلن> 0[الوزيرُ]", "the role 0 has no predicate"),
        ("<أعلن 0@2[الوزيرُ]>", "the role 0@2 has no predicate"),
    ],
)
def test_a_mistake_is_reported_with_its_line(line, message):
    with pytest.raises(InputError, match=f"sample.txt:3: {message}"):
        read_document(f"# A comment.\r\n\r\n{line}\r\n", "sample.txt", LEXICON)


def test_a_lexicon_line_needs_a_gloss():
    with pytest.raises(InputError, match=r"lexicon\.txt:2: expected"):
        Lexicon("[NOUN]\nwaziyr\n")

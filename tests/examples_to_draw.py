"""Sentences that are hard to draw."""

from dataclasses import replace

from arsrl import Argument, Constituent, Morphology, Proposition, Sentence, Token
from arsrl.arabic import analyze


def argument(role, *edges, **fields):
    return Argument(role, tuple(zip(edges[::2], edges[1::2], strict=True)), **fields)


def sentence(words, predicate, lemma, *arguments, **fields):
    """Build a sentence from words that are written `word`, `word/tag` or `word/tag/gloss`."""
    tokens = []
    for cell in words.split():
        word, tag, gloss = [*cell.split("/"), None, None][:3]
        tokens.append(Token(word, tag, analyze(word, tag, gloss=gloss)))
    proposition = Proposition(predicate, lemma, "01", arguments)
    return Sentence(tuple(tokens), propositions=(proposition,), **fields)


NEGATED = sentence(
    "لم/RP يتم/VBP اعتقال/NN المتهم/NN",
    2,
    "{iEotaqal",
    argument("ARG1", 3, 4),
    numbering="arabic-roles",
)
CLITICS = sentence(
    "و/CONJ/and كتب/PV+PVSUFF_SUBJ:3MS/wrote ها/PVSUFF_DO:3FS/it ل/PREP/for"
    " المدرسة/DET+NOUN/school ./PUNC",
    1,
    "katab-u",
    argument("ARG0", agreement=Morphology(person="3", gender="MASC", number="S")),
    argument("ARG1", 2, 3, score=1.25, probability=0.95),
    argument("ARG2", 3, 5, score=-0.5, probability=0.4),
    tree=Constituent(
        "TOP",
        0,
        6,
        (0, Constituent("VP", 1, 5, (1, 2, Constituent("PP", 3, 5, (3, 4)))), 5),
    ),
)
MIXED = sentence(
    "باعت شركة New/NNP York/NNP Times/NNP ( نيويورك تايمز ) 250 نسخة عام 2008 ب سعر 3.5 دولار .",
    0,
    "bAE-i",
    argument("ARG0", 1, 9, probability=0.9),
    argument("ARG1", 9, 11, probability=0.8),
    argument("ARGM-TMP", 11, 13, probability=0.7),
    argument("ARG3", 13, 17, probability=0.6),
)
SPLIT = sentence(
    "الاتفاق الجديد بين البلدين ، قال وزير الخارجية أمس ، سيفتح الطريق أمام تعاون أوسع في"
    " التجارة والتعليم والنقل خلال السنوات الخمس المقبلة .",
    5,
    "qAl-u",
    argument("ARG1", 0, 4, 10, 23),
    argument("ARG0", 6, 8),
    argument("ARGM-TMP", 8, 9),
    argument("ARGM-LOC", 15, 19),
)
BUCKWALTER = sentence(
    "wa-/CONJ ->akal+a/PV Al+ra}iys+u/DET+NOUN <ifoTAr+a-/NOUN -hu/POSS_PRON_3MS mu&ax~ar+AF/ADJ",
    1,
    ">akal-u",
    argument("ARG0", 2, 3),
    argument("ARG1", 3, 5),
    argument("ARGM-TMP", 5, 6),
)
ENGLISH = sentence(
    "We gave it to the committee .",
    1,
    "give",
    argument("ARG0", 0, 1),
    argument("ARG1", 2, 3),
    argument("ARG2", 3, 6),
    language="en",
)
MASKED = replace(CLITICS, tokens=tuple(Token(None, token.tag) for token in CLITICS.tokens))
BARE = replace(CLITICS, tokens=(Token(None),) * 6, tree=None)
NO_VERB = replace(sentence("صباح الخير", 0, None), propositions=())

ALL = [CLITICS, MIXED, SPLIT, BUCKWALTER, ENGLISH, MASKED, BARE, NO_VERB]

MARKUP = ["<b>", "</script><img/src=x>", "[red]", "&amp;", "\"'", "{{7*7}}"]
LITERAL = Sentence(
    tuple(Token(word, word, Morphology(lemma=word, gloss=word)) for word in MARKUP),
    Constituent("<b>", 0, 6, tuple(range(6))),
    (Proposition(0, '"><u>', "<u>", (argument('"><u>', 1, 6), argument("<u>"))),),
    language="en",
    document="<u>",
)

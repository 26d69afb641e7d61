import pytest

import slow_kernels as slow
from arsrl import Constituent, Proposition, Sentence, Token, starter
from arsrl.arabic import analyze, to_arabic
from arsrl.arabic.derivation import derivation
from arsrl.corpus import brackets
from arsrl.errors import InputError
from arsrl.features.batch import Batch
from arsrl.features.candidates import every_node, pruned
from arsrl.features.extraction import Extractor
from arsrl.features.frame import Frame
from arsrl.features.parse import Parse
from arsrl.features.templates import TEMPLATES
from arsrl.features.trees import TREES, trees
from arsrl.labeling.recipe import load_recipe
from arsrl.sentence import Place

# The example of Diab, Moschitti and Pighin (2008), Figure 1: "Chinese Prime Minister Zhu Rongji
# started an official visit to India last Sunday."
WORDS = [
    ("bada>a", "PV+PVSUFF_SUBJ:3MS", "bada>-a", "start/begin + he/it"),
    ("ra}iysu", "NOUN+CASE_DEF_NOM", "ra}iys", "president/head/chairman"),
    ("AlwuzarA'i", "DET+NOUN+CASE_DEF_GEN", "waziyr", "ministers"),
    ("AlS~iyniy~u", "DET+ADJ+CASE_DEF_NOM", "Siyniy~", "Chinese"),
    ("zuw", "NOUN_PROP", "zuw", "Zhu"),
    ("ruwnogojiy", "NOUN_PROP", "ruwnogojiy", "Rongji"),
    ("ziyArapF", "NOUN+NSUFF_FEM_SG+CASE_INDEF_ACC", "ziyArap", "visit"),
    ("rasomiy~apF", "ADJ+NSUFF_FEM_SG+CASE_INDEF_ACC", "rasomiy~", "official"),
    ("<ilaY", "PREP", "<ilaY", "to"),
    ("Alhinodi", "DET+NOUN_PROP+CASE_DEF_GEN", "hinod", "India"),
    ("Al>aHada", "DET+NOUN_PROP+CASE_DEF_ACC", ">aHad", "Sunday"),
    ("AlmADiy", "DET+ADJ", "mADiy", "past"),
]
SHAPE = "(S (VP {} (NP (NP {} (NP {}) {}) (NP {} {})) (NP (NP {} {}) (PP {} (NP {}))) (NP {} {})))"
ARG0, ARG1, TIME, PP = (1, 6), (6, 10), (10, 12), (8, 10)


def paper_frame(*spans, spell=str):
    tokens = [
        Token(spell(word), tag, analyze(spell(word), tag, lemma=spell(lemma), gloss=gloss))
        for word, tag, lemma, gloss in WORDS
    ]
    tree = brackets.parse(SHAPE.format(*["(X x)"] * len(WORDS))).tree
    parse = Parse(Sentence(tuple(tokens), tree))
    return Frame(parse, 0, parse.lemma(0, None), [parse.highest[span] for span in spans])


def frame_of(text, predicate, *spans):
    parse = Parse(brackets.parse(text))
    return Frame(parse, predicate, None, [parse.highest[span] for span in spans])


def test_a_token_whose_tag_is_also_a_phrases_label_has_that_phrases_kind():
    tokens = (Token("he", "PP"), Token("left", "VBD"))
    parse = Parse(Sentence(tokens, Constituent("TOP", 0, 2, (0, 1)), language="en"))
    assert parse.kinds == ["TOP", "PP:he", "VBD"]


def values_of(name, frame):
    return TEMPLATES[name](Batch([frame])).tolist()


def tree_of(frame, name, row=0):
    return slow.parse(trees([frame], TREES[name])().tree(0, row))


def test_table_1_on_the_papers_sentence():
    frame = paper_frame(ARG0, ARG1, PP)
    values = {name: values_of(name, frame) for name in load_recipe("diab2008").roles.features}
    assert values == {
        "lemma": ["bada>-a"] * 3,
        "path": ["NP↑VP↓VBD", "NP↑VP↓VBD", "PP↑NP↑VP↓VBD"],
        "partial_path": ["NP↑VP", "NP↑VP", "PP↑NP↑VP"],
        "no_direction_path": ["NP,VP,VBD", "NP,VP,VBD", "PP,NP,VP,VBD"],
        "phrase_type": ["NP", "NP", "PP"],
        "position": ["after"] * 3,
        "subcategorization": ["VP→VBD,NP,NP,NP"] * 3,
        "syntactic_frame": ["v,NP,np,np", "v,np,NP,np", "v,np,np,PP,np"],
        "first_word": ["r}ys", "zyArp", "<lY"],
        "first_tag": ["NN", "NN", "IN"],
        "last_word": ["rwngjy", "Alhnd", "Alhnd"],
        "last_tag": ["NNP", "NNP", "NNP"],
    }


def test_the_ast_of_figure_3():
    assert tree_of(paper_frame(ARG0), "ast") == slow.parse(
        "(VP (VBD bd>) (NP (NP (NN r}ys) (NP (NN AlwzrA')) (JJ AlSyny))"
        " (NP (NNP zw) (NNP rwngjy))))"
    )


def test_the_east_of_figure_4():
    _, (verb, subject) = tree_of(paper_frame(ARG0), "east")
    assert verb == slow.parse(
        "(VBD (FEAT (Gender MASC)) (FEAT (Number S)) (FEAT (Person 3)) (FEAT (Lemma bada>-a))"
        " (FEAT (Gloss start/begin_+_he/it)) (FEAT (Vocal bada>a)) (FEAT (UnVocal bd>)))"
    )
    assert subject[1][0][1][0] == slow.parse(
        "(NN (FEAT (Definite DEF)) (FEAT (Gender MASC)) (FEAT (Number S)) (FEAT (Case NOM))"
        " (FEAT (Lemma ra}iys)) (FEAT (Gloss president/head/chairman)) (FEAT (Vocal ra}iysu))"
        " (FEAT (UnVocal r}ys)))"
    )


def test_the_other_trees():
    frame = paper_frame(ARG1, TIME)
    assert tree_of(frame, "scf") == tree_of(frame, "scf", 1)
    assert tree_of(frame, "scf") == slow.parse("(S (VP (VBD bd>) (NP) (NP) (NP)))")
    assert tree_of(frame, "marked") == slow.parse(
        "(VP (VBD-PRED bd>) (NP-ARG (NP (NN zyArp) (JJ rsmyp)) (PP (IN <lY) (NP))))"
    )


def test_arabic_script_and_buckwalter_give_the_same_examples():
    extractor = Extractor("ast+east+poly3", list(TEMPLATES), 0.4)
    frames = [paper_frame(ARG0, ARG1, TIME, spell=spell) for spell in (str, to_arabic)]
    one, other = (extractor.examples([f]).to_svmlight(["1"] * 3, hashed=True) for f in frames)
    assert one == other


def test_a_masked_word_is_absent_but_the_predicate_has_its_lemma():
    tree = Constituent("TOP", 0, 2, (Constituent("VP", 0, 2, (0, Constituent("NP", 1, 2, (1,)))),))
    tokens = tuple(Token(None, tag, analyze(None, tag)) for tag in ("PV", "NOUN_PROP"))
    parse = Parse(Sentence(tokens, tree, (Proposition(0, "nAm-a"),)))
    frame = Frame(parse, 0, "nAm-a", [parse.highest[1, 2]])
    assert tree_of(frame, "ast") == slow.parse("(VP (VBD) (NP (NNP)))")
    assert tree_of(frame, "east") == slow.parse("(VP (VBD (FEAT (Lemma nAm-a))) (NP (NNP)))")
    examples = Extractor("poly1", ["first_word", "2*lemma", "lemma+last_word"], 0.4).examples(
        [frame]
    )
    assert examples.features(0, 0) == [b"lemma=nAm-a", b"lemma'=nAm-a"]


def test_argument_trees_are_the_parse_cut_down_to_two_sets_of_words():
    def cut(parse, node, keep):
        start = parse.span(node)[0]
        if not parse.children[node]:
            return parse.labels[node], ((parse.words[start], ()),)
        below = [n for n in parse.children[node] if keep & set(range(*parse.span(n)))]
        return parse.labels[node], tuple(cut(parse, child, keep) for child in below)

    for sentence in starter.sentences("test")[::8]:
        parse = Parse(sentence)
        for proposition in sentence.propositions:
            frame = Frame(parse, proposition.predicate, None)
            frame.candidates = every_node(frame)
            made = trees([frame], TREES["ast"])()
            for row, node in enumerate(frame.candidates):
                expected = cut(parse, 0, {frame.predicate, *range(*parse.span(node))})
                while len(expected[1]) == 1:
                    expected = expected[1][0]
                assert slow.parse(made.tree(0, row)) == expected


def test_candidates_are_the_highest_nodes_that_leave_out_the_predicate():
    frame = frame_of("(S (NP (NP (NN a))) (VP (VBD b) (PP (IN c) (NP (NN d)))) (PUNC .))", 1)
    labels = frame.parse.labels
    assert [labels[node] for node in every_node(frame)] == ["NP", "PP", "IN", "NP", "PUNC"]
    assert [labels[node] for node in pruned(frame)] == ["NP", "PP"]


def test_the_2005_features_in_english():
    frame = frame_of(
        "(S (NP (DT The) (JJ old) (NN bridge)) (VP (VBZ has) (VP (VBN been) (VP (VBN closed)"
        " (PP (IN by) (NP (DT the) (NN city)))))))",
        5,
        (0, 3),
        (6, 9),
    )
    expected = {
        "predicate_word": ["closed", "closed"],
        "head_word": ["bridge", "by"],
        "head_tag": ["NN", "IN"],
        "governing_category": ["S", None],
        "voice": ["passive", "passive"],
        "compressed_path": ["NP↑S↓VP↓VBN", "PP↑VP↓VBN"],
        "tree_distance": ["5", "2"],
        "prepositional_head": [None, "city"],
        "syntactic_frame": ["NP,v", "np,v,PP"],
    }
    assert {name: values_of(name, frame) for name in expected} == expected


@pytest.mark.parametrize(
    ("text", "predicate", "passive"),
    [
        ("(S (NP (PRP She)) (VP (VBZ has) (VP (VBN left))))", 2, False),
        ("(S (NP (PRP It)) (VP (VBD got) (VP (VP (VBN hit)) (CC and) (VP (VBN sunk)))))", 4, True),
        ("(NP (NP (DT the) (NN book)) (VP (VBN written) (NP (NN today))))", 2, True),
        ("(S (VP (PV_PASS+PVSUFF_SUBJ:3MS كتب) (NP (DET+NOUN+CASE_DEF_NOM الدرس))))", 0, True),
        ("(S (VP (PV+PVSUFF_SUBJ:3MS كتب) (NP (DET+NOUN+CASE_DEF_ACC الدرس))))", 0, False),
    ],
)
def test_voice(text, predicate, passive):
    assert frame_of(text, predicate).is_passive is passive


def test_case_and_agreement_tell_subject_from_object():
    frame = paper_frame(ARG0, ARG1)
    assert values_of("kind", frame) == ["NP:NOM", "NP:ACC"]
    assert values_of("agreement", frame) == ["===", "=≠="]
    assert values_of("rank", frame) == ["1/3", "2/3"]
    assert frame.subject == frame.candidates[0]


@pytest.mark.parametrize(
    ("lemma", "form"),
    [
        *[("katab-u", "I"), ("kat~ab", "II"), ("kAtab", "III"), (">akotab", "IV")],
        *[("takat~ab", "V"), ("takAtab", "VI"), ("{inokatab", "VII"), ("{ikotatab", "VIII")],
        ("{isotakotab", "X"),
    ],
)
def test_every_derived_form_shows_its_root(lemma, form):
    assert derivation(lemma) == (form, "ktb")


def test_brackets_and_markers_in_words_cannot_break_an_example_file():
    tree = Constituent("TOP", 0, 2, (0, 1))
    parse = Parse(Sentence((Token("a", "VB"), Token(":-) (x", "|ET|")), tree, language="en"))
    assert trees([Frame(parse, 0, None, [2])], TREES["ast"])().tree(0, 0) == (
        "(TOP (VB (a))(¦ET¦ (:--RRB-_-LRB-x)))"
    )


def test_a_tree_that_does_not_fit_its_tokens_is_refused():
    for children in [(0,), (1, 0), (0, 1, 2)]:
        with pytest.raises(InputError, match="f:3: the tree does not cover"):
            Parse(
                Sentence(
                    (Token("a"), Token("b")),
                    Constituent("TOP", 0, 2, children),
                    source=Place("f", 3),
                )
            )

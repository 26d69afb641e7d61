"""`--morphology` and `--trees`."""

import pytest

import arsrl
from arsrl import Morphology
from arsrl.errors import ArsrlWarning, InputError
from corpus_samples import EXAMPLES, MORPHOLOGY, read_text, saved

TREE = EXAMPLES["brackets"]
PARSED = "(ROOT (S (CC w) (VBD ktb) (NP (PRP hA) (DTNN Alwld))))\n"


@pytest.mark.parametrize("tree", [TREE, PARSED])
@pytest.mark.parametrize("kind", MORPHOLOGY)
def test_each_kind_of_morphology_gives_all_features(tmp_path, kind, tree):
    [sentence] = read_text(tmp_path, tree, morphology=saved(tmp_path, "m", MORPHOLOGY[kind]))
    _, verb, pronoun, noun = (token.morphology for token in sentence.tokens)
    assert verb._replace(lemma=verb.lemma[:5], gloss=verb.gloss[:5]) == Morphology(
        None, "S", "MASC", None, None, "3", "katab", "write", "kataba", "ktb"
    )
    assert (pronoun.gender, pronoun.person) == ("FEM", "3")
    assert (noun.case, noun.lemma, noun.vocalized) == ("NOM", "walad", "Alwaladu")
    assert "boy" in noun.gloss


def mada(word, morphemes, more=""):
    return f";;WORD {word}\n*1.0 lex:x_1 bw:{morphemes} {more}\n"


@pytest.mark.parametrize(
    ("word", "morphemes", "tokens", "host"),
    [
        ("llktAb", "li/PREP+Al/DET+kitAb/NOUN", "l AlktAb", 1),
        ("mdrsth", "madoras/NOUN+at/NSUFF_FEM_SG+hu/POSS_PRON_3MS", "mdrsp h", 0),
        ("Elyh", "Ealay/PREP+hi/PRON_3MS", "ElY h", 0),
        ("ktbwh", "katab/PV+uw/PVSUFF_SUBJ:3MP+hu/PVSUFF_DO:3MS", "ktbwA h", 0),
        ("wsyktb", "wa/CONJ+sa/FUT_PART+ya/IV3MS+kotub/IV", "w syktb", 1),
        ("mmA", "mim~A/SUB_CONJ", "mn mA", 0),
        ("ktAby", "kitAb/NOUN+iy/POSS_PRON_1S", "ktAby", 0),
    ],
)
def test_whole_words_align_with_split_clitics(tmp_path, word, morphemes, tokens, host):
    tree = "(S {} (PUNC .))".format(" ".join(f"(XX {token})" for token in tokens.split()))
    analyses = saved(tmp_path, "m", mada(word, morphemes) + ";;WORD .\n;;NO-ANALYSIS\n")
    [sentence] = read_text(tmp_path, tree, morphology=analyses)
    assert [i for i, token in enumerate(sentence.tokens) if token.morphology.lemma] == [host]


def test_words_without_analyses_align_by_their_spelling(tmp_path):
    tokens = ["dqn", "nA", "3.5", "qAl", "l", "h"]
    tree = "(S {})".format(" ".join(f"(NOUN {token})" for token in tokens))
    words = "".join(
        f"#WORD: {word}\nNO_ANALYSIS\n" for word in ("dqnnA", "3", ".", "5", "qAl", "lh")
    )
    assert read_text(tmp_path, tree, morphology=saved(tmp_path, "m", words)) == read_text(
        tmp_path, tree
    )


@pytest.mark.parametrize(
    ("tokens", "words"),
    [
        ("قال كارون أن", "قال كارون:ka/PREP+Arwn/NOUN_PROP أن"),
        ("كتبوا و قرأوا", "كتبوا:ka/PREP+tbwA/NOUN وقرأوا"),
        ("زاد ب 2,5 و 3", "زاد ب2 , 5 و3"),
        ("ماري - كلير", "ماري:mAr/NOUN+iy/POSS_PRON_1S - كلير"),
        ("جان- بول", "جان - بول"),
        ("فكر في ي", "فكر في:fiy/PREP+ya/PRON_1S"),
    ],
)
def test_a_word_takes_no_more_tokens_than_it_spells(tmp_path, tokens, words):
    tree = "(S {} (PUNC .))".format(" ".join(f"(XX {token})" for token in tokens.split()))
    pairs = (word.partition(":")[::2] for word in [*words.split(), "."])
    analyses = "".join(mada(w, bw) if bw else f";;WORD {w}\n;;NO-ANALYSIS\n" for w, bw in pairs)
    [sentence] = read_text(tmp_path, tree, morphology=saved(tmp_path, "m", analyses))
    assert [token.word for token in sentence.tokens] == [*tokens.split(), "."]


def test_an_analysis_corrects_a_broken_plural_but_not_the_tag(tmp_path):
    analyses = saved(tmp_path, "m", mada("ktb", "kutub/NOUN", "num:p cas:n"))
    [sentence] = read_text(tmp_path, "(NP (NOUN+CASE_DEF_GEN ktb))", morphology=analyses)
    assert sentence.tokens[0].morphology[:4] == ("DEF", "P", "MASC", "GEN")


def test_masked_words_are_filled_from_a_folder(tmp_path):
    masked = TREE
    for word in ("wa-", "-katab+a-", "-hA", "Al+walad+u"):
        masked = masked.replace(word, "[WORD]")
    saved(tmp_path, "one.parse", masked)
    saved(tmp_path, "one.lemma", MORPHOLOGY["lemma"])
    [sentence] = arsrl.read(tmp_path, morphology=tmp_path)
    assert [token.word for token in sentence.tokens] == ["wa", "kataba", "hA", "الولد"]
    assert sentence.tokens[1].morphology.gloss == "write+he/it"


@pytest.mark.parametrize(
    ("analyses", "message"),
    [
        (
            MORPHOLOGY["mada"].replace("wld", "bnt").replace("walad", "bint"),
            r"token 3.\n.*Al\+walad\+u\n.*m:5 has: Albnt",
        ),
        (MORPHOLOGY["mada"].partition(";;WORD Alwld")[0], "no more words"),
        (MORPHOLOGY["mada"] * 2, "m:10: the morphology goes on with wktbhA"),
        (TREE, "m:1: this is not a file of morphology"),
    ],
)
def test_a_misalignment_shows_both_sides(tmp_path, analyses, message):
    with pytest.raises(InputError, match=message):
        read_text(tmp_path, TREE, morphology=saved(tmp_path, "m", analyses))


def test_layers_stay_in_step_after_a_skipped_sentence(tmp_path):
    good = EXAMPLES["conll2005"] + "\n"
    with pytest.warns(ArsrlWarning) as caught:
        sentences = read_text(
            tmp_path,
            good + "nAm PV (S* * 01 nAm (V*)\n\n" + good,
            morphology=saved(
                tmp_path, "m", MORPHOLOGY["mada"] + mada("nAm", "nAm/PV") + MORPHOLOGY["mada"]
            ),
            trees=saved(tmp_path, "t", PARSED + "(S (VBD nAm))" + PARSED),
            skip_bad=True,
        )
    assert "skipped 1 sentence;" in str(caught[0].message)
    assert [s.tokens[3].morphology.gloss for s in sentences] == ["boy", "boy"]


@pytest.mark.parametrize("damaged", [[0], [1], [1, 2], [3]])
@pytest.mark.parametrize("word", ["write", "boy"])
@pytest.mark.parametrize("kind", MORPHOLOGY)
def test_a_bad_byte_in_the_morphology_costs_its_sentence(tmp_path, kind, word, damaged):
    parts = [f"{MORPHOLOGY[kind]}\n".replace("boy", f"boy{n}").encode() for n in range(4)]
    for n in damaged:
        parts[n] = parts[n].replace(word.encode(), b"\xff")
    analyses = saved(tmp_path, "m", b"".join(parts))
    with pytest.raises(InputError, match=r"m:\d+: this is not utf-8 text"):
        read_text(tmp_path, TREE * 4, morphology=analyses)
    with pytest.warns(ArsrlWarning, match=f"skipped {len(damaged)} sentences?;"):
        sentences = read_text(tmp_path, TREE * 4, morphology=analyses, skip_bad=True)
    numbers = [int(s.tokens[3].morphology.gloss.partition("boy")[2][0]) for s in sentences]
    assert numbers == [n for n in range(4) if n not in damaged]


def test_masked_words_get_no_morphology_from_beyond_a_bad_byte(tmp_path):
    good = mada("nAm", "nAm/PV").encode()
    analyses = saved(tmp_path, "m", good + good.replace(b"x_1", b"\xff") + good * 2)
    with pytest.warns(ArsrlWarning, match="skipped 3 sentences;"):
        sentences = read_text(tmp_path, "(S (PV [WORD]))\n" * 4, morphology=analyses, skip_bad=True)
    assert len(sentences) == 1


def test_a_parsers_tags_leave_no_gold_morphology(tmp_path):
    gold = EXAMPLES["conll2012"].replace("(ARG1*)", "(ARG1*").replace("(ARG0*)", "*)")
    saved(tmp_path, "auto/demo.parse", PARSED.replace("(NP (PRP hA)", "(PRP hA) (NP"))
    with pytest.warns(ArsrlWarning, match=r"1 of 1 arguments \(100.0%\) match no node"):
        [sentence] = read_text(tmp_path, gold, trees=tmp_path / "auto")
    assert [token.tag for token in sentence.tokens] == ["CC", "VBD", "PRP", "DTNN"]
    assert sentence.tokens[3].morphology == Morphology(
        "DEF", lemma="walad", vocalized="Alwaladu", unvocalized="Alwld"
    )
    assert sentence.propositions == read_text(tmp_path, gold)[0].propositions


@pytest.mark.parametrize(
    ("trees", "message"),
    [
        (PARSED.replace("(CC w)", ""), r"has 4 tokens: wa- .*\n.*t:1 has 3: ktb"),
        (PARSED.replace("Alwld", "Albnt"), r"Al\+walad\+u\n.*Albnt"),
        (PARSED * 2, "t:2: the corpus has no sentence for this tree"),
    ],
)
def test_trees_for_other_sentences_are_refused(tmp_path, trees, message):
    with pytest.raises(InputError, match=message):
        read_text(tmp_path, TREE, trees=saved(tmp_path, "t", trees))

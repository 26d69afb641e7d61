"""CamelParser's output keeps its tags, its inflection and its places in the text."""

import pytest

import arsrl

TEXT = "فأُغلقت مدرستي، وسيبنون للحي غيرها."
ROWS = [
    "ف+ ف+ PRT CCONJ pos=conj",
    "أغلقت أغلق VRB-PASS VERB pos=verb|per=3|asp=p|vox=p|mod=i|gen=f|num=s",
    "مدرسة مدرسة NOM NOUN pos=noun|gen=f|num=s|stt=c|cas=n",
    "+ي +ي NOM PRON pos=pron|per=1|num=s|cas=g",
    ", , PNX PUNCT pos=punc",
    "و+ و+ PRT CCONJ pos=conj",
    "س+ س+ PRT AUX pos=part_fut",
    "يبنون بنى VRB VERB pos=verb|per=3|asp=i|vox=a|mod=i|gen=m|num=p",
    "ل+ ل+ PRT ADP pos=prep",
    "الحي حي NOM NOUN pos=noun|gen=m|num=s|stt=d|cas=g",
    "غير غير NOM NOUN pos=noun|stt=c|cas=a",
    "+ها +ها NOM PRON pos=pron|per=3|gen=f|num=s|cas=g",
    ". . PNX PUNCT pos=punc",
]


def parsed(tmp_path, tagset):
    lines = [f"# text = {TEXT}", "# treeTokens = " + " ".join(row.split()[0] for row in ROWS)]
    for number, row in enumerate(ROWS, 1):
        form, lemma, catib, universal, features = row.split()
        features += "" if "per=" in features else "|per=na"
        tag, features = {
            "catib6": (catib, f"ud={universal}|{features}"),
            "ud": (universal, f"catib6={catib}|{features}"),
            "no features": (catib, "_"),
        }[tagset]
        lines.append(
            "\t".join([str(number), form, lemma, tag, "_", features, "0", "MOD", "_", "_"])
        )
    path = tmp_path / "parsed.conllx"
    path.write_text("\n".join(lines) + "\n\n", "utf-8")
    (sentence,) = arsrl.read(path)
    return sentence


@pytest.mark.parametrize("tagset", ["catib6", "ud"])
def test_tags_and_inflection_are_kept(tmp_path, tagset):
    tokens = parsed(tmp_path, tagset).tokens
    assert " ".join(t.tag for t in tokens) == "CC VBN NN PRP PUNC CC RP VBP IN NN NN PRP PUNC"
    assert tokens[1].morphology.inflection == (None, "S", "FEM", None, None, "3")
    assert tokens[2].morphology.inflection == ("DEF", "S", "FEM", "NOM", None, None)
    assert tokens[7].morphology.inflection == (None, "P", "MASC", None, "I", "3")
    assert tokens[7].morphology.lemma == "bnY"


def test_respelled_tokens_are_found_in_the_text(tmp_path):
    typed = [TEXT[slice(*token.offsets)] for token in parsed(tmp_path, "catib6").tokens]
    assert " ".join(typed) == "ف أُغلقت مدرست ي ، و س يبنون ل لحي غير ها ."


@pytest.mark.parametrize("tagset", ["catib6", "no features"])
def test_its_verbs_are_labelled(tmp_path, tagset):
    (sentence,) = arsrl.load("starter").label([parsed(tmp_path, tagset)])
    assert [proposition.predicate for proposition in sentence.propositions] == [1, 7]

"""The pages, as Chromium lays them out."""

import io
import itertools
import shutil
from dataclasses import replace
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect, sync_playwright

import arsrl
import examples_to_draw as examples
from arsrl import Constituent, Sentence, Token, starter
from arsrl.errors import InputError
from arsrl.render import analysis, pages
from arsrl.sentence import MAX_DEPTH
from arsrl.words import Script
from examples_to_draw import argument

BOXES = "elements => elements.map(element => element.getBoundingClientRect().toJSON())"


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("Chromium is not installed; on Debian, run `apt-get install chromium`.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, tmp_path):
    """Open some HTML, and fail on a script error or on a request for anything else."""
    page, faults, path = browser.new_page(), [], tmp_path / "page.html"
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: request.url == path.as_uri() or faults.append(request))

    def open_page(html, width=1100):
        path.write_text(html, "utf-8-sig")
        page.set_viewport_size({"width": width, "height": 2000})
        page.goto(path.as_uri())
        return page

    yield open_page
    page.close()
    assert not faults


def corpus_page(*sentences, title="corpus", **options):
    stream = io.StringIO()
    pages.write_page(sentences, stream, title=title, **options)
    return stream.getvalue()


def analysis_page(gold, predicted):
    stream = io.StringIO()
    analysis.write_analysis(gold, predicted, stream, title="<u>")
    return stream.getvalue()


def relabeled(sentence, *arguments):
    return replace(sentence, propositions=(replace(sentence.propositions[0], arguments=arguments),))


def from_the_left(page, selector):
    words = page.locator(selector)
    lefts = [box["left"] for box in words.evaluate_all(BOXES)]
    return [text for _, text in sorted(zip(lefts, words.all_inner_texts(), strict=True))]


def numbers(page):
    return [
        int(number) for number in page.locator(".sentence:visible .place a").all_text_contents()
    ]


def test_arabic_runs_right_to_left_and_latin_names_left_to_right(visit):
    page = visit(corpus_page(examples.MIXED), width=1400)
    page.add_style_tag(content=".words { white-space: nowrap }")
    expected = "باعت شركة Times York New ( نيويورك تايمز ) 250 نسخة عام 2008 ب سعر 3.5 دولار ."
    for line in (".whole", ".roles"):
        words = from_the_left(page, f"{line} [data-word]")
        assert [word.strip("\u200d") for word in reversed(words)] == expected.split()


def test_english_and_buckwalter_run_left_to_right(visit):
    page = visit(corpus_page(examples.ENGLISH, examples.CLITICS, script=Script.BUCKWALTER))
    assert " ".join(from_the_left(page, "#s1 .whole span")) == "We gave it to the committee ."
    assert " ".join(from_the_left(page, "#s2 .whole span")) == "w ktb hA l lmdrsp ."


def test_a_clitic_with_a_role_of_its_own_stays_joined(visit):
    page = visit(corpus_page(examples.CLITICS))
    assert page.inner_text(".whole") == "وكتبها للمدرسة."
    words = page.locator(".roles [data-word]")
    _, verb, clitic, *_ = words.evaluate_all(BOXES)
    assert clitic["right"] == pytest.approx(verb["left"], abs=0.5)
    assert words.all_inner_texts()[1:3] == ["كتب\u200d", "\u200dها"]


def test_no_line_breaks_inside_a_written_word(visit):
    page = visit(corpus_page(examples.CLITICS, examples.BUCKWALTER))
    page.add_style_tag(content=".roles { width: min-content; overflow-wrap: normal !important }")
    _, verb, clitic, *_ = page.locator(".roles [data-word]").evaluate_all(BOXES)
    assert clitic["top"] == pytest.approx(verb["top"], abs=10)


@pytest.mark.parametrize("width", [340, 1100])
def test_labels_neither_collide_nor_leave_the_screen(visit, width):
    page = visit(corpus_page(*examples.ALL, *starter.sentences("test")), width)
    page.add_style_tag(content=".sentence { content-visibility: visible }")
    labels = page.locator(".argument small").evaluate_all(BOXES)
    assert all(label["left"] >= 0 and label["right"] <= width for label in labels)
    for a, b in itertools.combinations(labels, 2):
        shared = min(a["right"], b["right"]) - max(a["left"], b["left"])
        assert shared < 0.5 or abs(a["top"] - b["top"]) >= 14
    assert page.evaluate("document.documentElement.scrollWidth") == width


def test_every_argument_is_named_in_words(visit):
    page = visit(corpus_page(examples.SPLIT, examples.CLITICS))
    labels = ["ARG1 (1/2)", "ARG0", "ARGM-TMP", "ARG1 (2/2)", "ARGM-LOC", "ARG1 95%", "ARG2 40%"]
    assert page.locator(".argument small").all_text_contents() == labels
    expect(page.locator(".nested")).to_contain_text("والتعليم")
    expect(page.locator(".implicit")).to_contain_text("ARG0 dropped subject, 3rd person masculine")


def test_morphology_shows_on_hover_and_on_focus(visit):
    page = visit(corpus_page(examples.CLITICS))
    verb = page.locator(".whole span").nth(1)
    shown = "word => getComputedStyle(word, '::after').content"
    assert verb.evaluate(shown) == "none"
    page.focus(".whole span")
    page.keyboard.press("Tab")
    assert "3rd person masculine singular" in verb.evaluate(shown)
    page.keyboard.press("Escape")
    assert verb.evaluate(shown) == "none"
    verb.hover()
    assert "gloss: wrote" in verb.evaluate(shown)


def test_the_tree_opens_on_request(visit):
    page = visit(corpus_page(examples.CLITICS, examples.BARE))
    expect(page.locator(".tree")).to_be_hidden()
    page.get_by_text("Tree").click()
    assert from_the_left(page, ".leaf bdi") == [".", "المدرسة", "ل", "ها", "كتب", "و"]


def test_the_deepest_tree_is_drawn_whole(visit):
    tree = 0
    for _ in range(MAX_DEPTH):
        tree = Constituent("NP", 0, 1, (tree,))
    page = visit(corpus_page(Sentence((Token("كتاب"),), tree)))
    parents = "leaf => leaf.closest('.tree').querySelectorAll('div:has(.leaf) > b').length"
    assert page.locator(".leaf").evaluate(parents) == MAX_DEPTH


def test_the_filters_combine(visit):
    page = visit(corpus_page(*examples.ALL))
    assert numbers(page) == [1, 2, 3, 4, 5, 6, 7, 8]
    page.get_by_label("Role").select_option("ARGM-TMP")
    assert numbers(page) == [2, 3, 4]
    expect(page.get_by_role("status")).to_have_text("3 of 7 propositions")
    expect(page.locator("#s2 .argument:not(.faded)")).to_have_count(1)
    page.get_by_label("Least percent").fill("70")
    assert numbers(page) == [2]
    page.get_by_label("Least percent").fill("71")
    expect(page.get_by_text("No proposition matches.")).to_be_visible()
    page.get_by_label("Role").select_option("")
    page.get_by_label("Least percent").fill("")
    page.get_by_label("Most percent").fill("50")
    assert numbers(page) == [1, 6, 7]


def test_negation_kind_and_meanings_are_shown(visit):
    page = visit(corpus_page(examples.NEGATED, examples.CLITICS))
    expect(page.locator(".name").first).to_contain_text("negated event noun, past")
    assert page.locator(".negated").count() == 1
    assert page.locator(".meanings").all_inner_texts() == ["ARG1 who is arrested (model-written)"]


def test_a_lemma_is_found_in_either_script(visit):
    page = visit(corpus_page(*examples.ALL[:5]))
    for query in (">akal", ">kl", "أَكَل", "اكل", " akal-u.01 "):
        page.get_by_label("Lemma").fill(query)
        assert numbers(page) == [4]


@pytest.mark.parametrize(
    "html",
    [
        lambda: corpus_page(examples.LITERAL, title="<u>"),
        lambda: analysis_page([examples.LITERAL], [relabeled(examples.LITERAL)]),
        examples.LITERAL._repr_html_,
    ],
    ids=["corpus", "analysis", "notebook"],
)
def test_words_show_as_typed(visit, html):
    page = visit(html())
    assert page.inner_text(".whole") == " ".join(examples.MARKUP)
    assert page.locator(".argument").first.get_attribute("data-role") == '"><u>'
    assert page.locator("u, img, .words > span > b").count() == 0


def test_buckwalter_shows_as_typed_under_its_arabic(visit):
    page = visit(corpus_page(examples.BUCKWALTER))
    assert page.inner_text(".typed").split() == [t.word for t in examples.BUCKWALTER.tokens]
    assert page.inner_text(".whole").startswith("وَأَكَلَ ")


def test_a_notebook_gets_the_same_drawing_and_keeps_its_own_styles(visit):
    html = examples.CLITICS._repr_html_()
    page = visit(f"<p class='words blue'>Notes</p>{html}")
    assert "<script" not in html
    assert from_the_left(page, ".whole span")[-1] == "و"
    assert page.get_by_text("Notes").evaluate("p => getComputedStyle(p).fontSize") == "16px"


def test_counts_lead_to_their_sentences(visit):
    gold = [examples.ENGLISH, examples.CLITICS, examples.BUCKWALTER]
    predicted = [
        examples.ENGLISH,
        relabeled(examples.CLITICS, argument("ARG0", 2, 3), argument("ARG2", 3, 5)),
        relabeled(examples.BUCKWALTER, argument("ARG0", 2, 3), argument("ARG1", 3, 4)),
    ]
    page = visit(analysis_page(gold, predicted))
    assert numbers(page) == [2, 3]
    # 5 correct of 8 gold and 7 predicted. One more correct makes 12/15 of 10/15.
    expect(page.locator("#kinds tr", has_text="Wrong role")).to_contain_text("+13.33")
    expect(page.locator("#roles tr", has_text="Overall")).to_contain_text("66.67")
    for cell, sentences in {
        "Gold ARG1, predicted ARG0: 1": [2],
        "Gold ARG0, predicted ARG0: 2": [1, 3],
        "Gold none, predicted ARG1: 1": [3],
        "Missed: 1": [3],
        "Wrong role: 1": [2],
    }.items():
        page.get_by_role("button", name=cell).click()
        assert numbers(page) == sentences
    left, right = page.locator("#s2 .side").evaluate_all(BOXES)
    assert left["top"] == right["top"]
    assert page.locator("#s2 small").all_text_contents() == [
        *("✗ ARG1 95%", "ARG2 40%"),
        *("✗ ARG0", "ARG2"),
    ]


class Outline(HTMLParser):
    """Checks that elements nest, and counts the labels."""

    def __init__(self, html):
        super().__init__()
        self.open, self.labels = [], 0
        self.feed(html)

    def handle_starttag(self, tag, _):
        self.open.append(tag)
        self.labels += tag == "small"

    def handle_endtag(self, tag):
        assert self.open.pop() == tag


WORDS = st.none() | st.text("ولاهةىءَـ-+<b>&w1 \n\u202e", max_size=3)
TOKENS = st.builds(Token, WORDS, st.sampled_from([None, "PREP", "PRON_3MP", "<u>"]))
SPANS = st.lists(st.integers(0, 6), min_size=2, max_size=2, unique=True).map(sorted)


@given(st.tuples(*[TOKENS] * 6), st.lists(SPANS, max_size=5))
def test_any_words_and_any_overlaps_are_drawn(tokens, spans):
    sentence = replace(examples.CLITICS, tokens=tokens)
    sentence = relabeled(sentence, *(argument("ARG1", *span) for span in spans))
    outline = Outline(sentence._repr_html_())
    assert (outline.open, outline.labels) == ([], len(spans))


def test_a_long_analysis_keeps_examples_of_rare_errors(monkeypatch):
    monkeypatch.setattr(pages, "MAX_SENTENCES", 5)
    gold = [examples.ENGLISH] * 20
    html = analysis_page(gold, [*gold[1:], relabeled(examples.ENGLISH)])
    assert html.count("<article") == 6
    assert 'id="s20"' in html
    assert "leaves out 14 later sentences" in html


def test_an_endless_corpus_is_refused_with_a_way_out():
    with pytest.raises(InputError, match="--sentences 1-1000"):
        pages.write_page(itertools.repeat(examples.ENGLISH), io.StringIO(), title="endless")


def test_an_oversized_page_is_refused(monkeypatch):
    monkeypatch.setattr(pages, "MAX_CHARACTERS", 30_000)
    with pytest.raises(InputError, match="--sentences"):
        corpus_page(*examples.ALL * 9)


def test_the_commands_write_the_pages(cli, tmp_path):
    corpus, page = tmp_path / "أخبار.jsonl", tmp_path / "page.html"
    arsrl.write(examples.ALL, corpus)
    assert cli("show", corpus, "--html", page, "--sentences", "3-").stdout == ""
    assert page.read_text("utf-8").count("<article") == 6
    assert "100.00" in cli("evaluate", corpus, corpus, "--html", page).stdout
    assert "Confusion matrix" in page.read_text("utf-8")


def test_no_output_replaces_its_own_corpus(cli, tmp_path):
    corpus = tmp_path / "corpus.jsonl"
    arsrl.write(examples.ALL, corpus)
    before = corpus.read_bytes()
    for command in (["show", "--html"], ["evaluate", corpus, "--html"], ["evaluate", corpus, "-o"]):
        assert "is an input" in cli(*command, corpus, corpus, status=2).stderr
    assert corpus.read_bytes() == before


@pytest.mark.parametrize(("verb", "tag"), [("باع", "NOUN_PROP"), ("bAE", "FOREIGN")])
def test_a_foreign_words_lemma_is_not_spelled_in_arabic(verb, tag):
    tokens = (Token(verb), Token("Sony", tag, arsrl.Morphology(lemma="Sony")))
    assert 'lemma: Sony"' in pages.notebook_html(Sentence(tokens))

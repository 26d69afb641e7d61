// The filters of both pages. Each page has only some of the fields.
const form = document.getElementById("filters");
const value = (name) => form.elements[name]?.value ?? "";

// Readers type Arabic without vowels, and with any alif.
const folded = (text) =>
  text.replace(/[\u064b-\u0652\u0670\u0640]/g, "").replace(/[أإآٱ]/g, "ا").toLowerCase();

const sentences = Array.from(document.querySelectorAll(".sentence"), (element) => ({
  element,
  propositions: Array.from(element.querySelectorAll(".proposition"), (element) => ({
    element,
    lemma: folded(element.dataset.lemma),
    keys: element.dataset.keys?.split(" "),
    arguments: element.querySelectorAll(".argument"),
  })),
}));

function filter() {
  const [role, key, least, most] = ["byRole", "key", "least", "most"].map(value);
  const lemma = folded(value("lemma").trim());
  const fits = ({ dataset }) =>
    (!role || dataset.role === role) &&
    (!least || +dataset.percent >= +least) &&
    (!most || +dataset.percent <= +most);
  const byArgument = Boolean(role || least || most);
  let shown = 0;
  let total = 0;
  for (const sentence of sentences) {
    const before = shown;
    for (const proposition of sentence.propositions) {
      let matches = !byArgument;
      for (const argument of proposition.arguments) {
        const fit = fits(argument);
        argument.classList.toggle("faded", !fit);
        matches ||= fit;
      }
      matches &&= proposition.lemma.includes(lemma) && (!key || proposition.keys.includes(key));
      proposition.element.toggleAttribute("hidden", !matches);
      shown += matches;
      total += 1;
    }
    const filtered = byArgument || Boolean(lemma || key);
    sentence.element.toggleAttribute("hidden", filtered && shown === before);
  }
  form.elements.count.value = `${shown.toLocaleString("en")} of ${total.toLocaleString("en")} propositions`;
  document.getElementById("nothing").hidden = shown > 0 || total === 0;
}

form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
// Also when the browser has restored the fields of an earlier visit.
addEventListener("pageshow", filter);

document.addEventListener("click", ({ target }) => {
  const { key, label } = target.dataset;
  if (!key) return;
  const choices = form.elements.key;
  if (![...choices.options].some((option) => option.value === key)) {
    choices.add(new Option(label, key));
  }
  choices.value = key;
  filter();
  const heading = document.getElementById("sentences");
  heading.focus();
  heading.scrollIntoView();
});

document.addEventListener("keydown", ({ key, target }) => {
  if (key === "Escape" && target.dataset.word) target.blur();
});
